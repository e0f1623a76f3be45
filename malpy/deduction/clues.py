"""What a table can know of the colours of its face-down monkeys.

Each monkey comes from a stock, such as a player's hand, and its colour matters only to how the round ends.
So the colourings that are still possible fall into a few cases, each of which fixes a few monkeys and an
ending. Whether a case has a colouring is a small matching problem, and no colourings are ever listed.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from malpy.board.tokens import COLOURS, Token
from malpy.model.position import Seats

MOST_CASES = 2000

Colouring = tuple[Token, ...]


class EndingClue(NamedTuple):
    winner: Token | None = None
    is_repeated: bool = False


GOES_ON = EndingClue()


class ColourCase(NamedTuple):
    """`fixed` has each monkey's colour, or None where this case leaves it open."""

    fixed: tuple[Token | None, ...]
    ending: EndingClue = GOES_ON


@dataclass(frozen=True)
class Clues:
    """Face-down monkeys are numbered from 0. Monkey `n` took its colour from `stocks[stock_of[n]]`.

    `standing` are those still on the board, and `face_up` the colours of the other monkeys on it.
    """

    seats: Seats
    stocks: tuple[tuple[Token, ...], ...]
    stock_of: tuple[int, ...]
    standing: frozenset[int]
    face_up: frozenset[Token]
    cases: tuple[ColourCase, ...] = ()

    def keeping(self, cases: Iterable[ColourCase]) -> "Clues":
        """With those of these cases that some colouring meets."""
        return replace(self, cases=tuple(case for case in cases if self.colouring(case) is not None))

    @property
    def endings(self) -> frozenset[EndingClue]:
        return frozenset(case.ending for case in self.cases)

    def knowing(self, monkey: int, colour: Token) -> "Clues":
        return replace(self, cases=tuple(self._allowing(self.cases, monkey, colour)))

    def _allowing(self, cases: Iterable[ColourCase], monkey: int, colour: Token) -> Iterator[ColourCase]:
        """Those of the cases in which the monkey can have this colour, with it fixed."""
        for case in cases if colour in self.stocks[self.stock_of[monkey]] else ():
            finer = case._replace(fixed=(*case.fixed[:monkey], colour, *case.fixed[monkey + 1 :]))
            if case.fixed[monkey] in (None, colour) and self.colouring(finer) is not None:
                yield finer

    def colours_of(self, monkeys: Iterable[int]) -> dict[int, tuple[Token, ...]]:
        # Monkeys that no clue tells apart have the same answer.
        answers: dict[object, tuple[Token, ...]] = {}
        colours = {}
        for n in monkeys:
            kind = (self.stock_of[n], n in self.standing, *(case.fixed[n] for case in self.cases))
            if kind not in answers:
                answers[kind] = tuple(
                    colour for colour in COLOURS if any(self._allowing(self.cases, n, colour))
                )
            colours[n] = answers[kind]
        return colours

    def split(self, monkeys: Iterable[int]) -> list[ColourCase] | None:
        """The same knowledge, as cases that fix these monkeys. None if they would be too many."""
        cases = list(self.cases)
        for monkey in monkeys:
            finer = (case for colour in COLOURS for case in self._allowing(cases, monkey, colour))
            if len(cases := list(islice(finer, MOST_CASES + 1))) > MOST_CASES:
                return None
        return cases

    def colouring(self, case: ColourCase) -> Colouring | None:
        """One that the stocks allow, in which every player but the case's winner has a monkey standing."""
        left = [Counter(stock) for stock in self.stocks]
        unfixed: list[list[int]] = [[] for _ in self.stocks]  # standing, by stock
        present = set(self.face_up)
        for n, colour in enumerate(case.fixed):
            if colour:
                left[self.stock_of[n]][colour] -= 1
                present.update([colour] if n in self.standing else [])
            elif n in self.standing:
                unfixed[self.stock_of[n]].append(n)
        winner = case.ending.winner
        if winner in present or any(count < 0 for stock in left for count in stock.values()):
            return None
        missing = [colour for colour in self.seats if colour not in present and colour is not winner]
        chosen = _one_monkey_for_each(missing, unfixed, left)
        if chosen is None:
            return None
        for n, colour in chosen.items():
            left[self.stock_of[n]][colour] -= 1
        colours = {n: colour for n, colour in enumerate(case.fixed) if colour} | chosen
        # The standing monkeys choose first, since only those that have escaped may be the winner's.
        for n in sorted(set(range(len(case.fixed))) - colours.keys(), key=lambda n: n not in self.standing):
            stock, barred = left[self.stock_of[n]], winner if n in self.standing else None
            free = next((colour for colour, count in stock.items() if count and colour is not barred), None)
            if free is None:
                return None
            colours[n] = free
            stock[free] -= 1
        return tuple(colours[n] for n in range(len(colours)))


def _one_monkey_for_each(
    colours: Sequence[Token], monkeys: list[list[int]], stocks: list[Counter[Token]]
) -> dict[int, Token] | None:
    """A different monkey for each colour, from a stock that has that colour. Tries every way."""
    if not colours:
        return {}
    for stock, candidates in zip(stocks, monkeys, strict=True):
        if candidates and stock[colours[0]]:
            monkey = candidates.pop()
            others = _one_monkey_for_each(colours[1:], monkeys, stocks)
            candidates.append(monkey)
            if others is not None:
                return others | {monkey: colours[0]}
    return None
