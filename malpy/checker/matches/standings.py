"""The walk over the score: every way in which a match can stand as a round begins."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import permutations

from malpy.board.tokens import COLOURS, Token
from malpy.checker.matches.residuals import Facts, LanguageWord
from malpy.conditions.logic import FALSE, truth
from malpy.model.match import champion_of, seats_after
from malpy.model.placement import leader_tokens
from malpy.model.position import Seats
from malpy.model.rules import Rules

Renaming = Mapping[Token, Token]
AS_IS: Renaming = {colour: colour for colour in COLOURS}


@dataclass(frozen=True)
class Standing:
    """As round `number` begins. `wins` has the winner of each earlier round that was won."""

    seats: Seats
    wins: tuple[Token, ...] = ()
    number: int = 1
    before: "Standing | None" = field(default=None, compare=False, repr=False)

    def after(self, winner: Token | None, rules: Rules) -> "Standing | None":
        """None if that win ends the match."""
        wins = (*self.wins, winner) if winner else self.wins
        if champion_of(wins, rules):
            return None
        return Standing(seats_after(self.seats, winner, rules), wins, self.number + 1, self)

    def history(self) -> list[tuple["Standing", Token | None]]:
        """Each earlier round, with its winner."""
        rounds, later = [], self
        while earlier := later.before:
            rounds.append((earlier, later.wins[-1] if later.wins != earlier.wins else None))
            later = earlier
        return rounds[::-1]

    def renamed(self, renaming: Renaming) -> "Standing":
        """Without its history."""
        seats, wins = (tuple(renaming[colour] for colour in colours) for colours in (self.seats, self.wins))
        return Standing(seats, wins, self.number)

    def likeness(
        self, named: Collection[Token], *, in_order: bool, with_score: bool = True
    ) -> tuple[object, ...]:
        """The same for standings that differ only in what nothing names, and perhaps in the seats' order."""
        players = [(c if c in named else "", with_score and self.wins.count(c)) for c in self.seats]
        return tuple(players if in_order else sorted(players))

    def facts(self, rules: Rules, winner: Token | None = None, *, has_ended_so: bool = False) -> Facts:
        """Of a position of the round. The score is known if it `has_ended_so`: with this winner, or none."""
        wins = (*self.wins, winner) if winner else self.wins

        def value(word: LanguageWord) -> object:
            name, colour = word
            match name:
                case "round":
                    return self.number
                case "players":
                    return len(self.seats)
                case "seat_of":
                    return self.seats.index(colour) + 1 if colour in self.seats else 0
                case "placing":
                    return FALSE
                case "stuck" if winner:
                    return FALSE
                case "held":
                    return ()
                case "bananas" if has_ended_so:
                    return wins.count(colour)
                case "won" | "champion" if has_ended_so:
                    holder = winner if name == "won" else champion_of(wins, rules)
                    return truth(holder is not None and colour in (None, holder))
            return None

        return value


@cache
def renamings(players: int, moved: frozenset[Token], fixed: frozenset[Token]) -> list[Renaming]:
    """One way to swap colours for each choice of whose the `moved` ones become, the identity first.

    The `fixed` ones stay.
    """
    leaders, found = leader_tokens(players), dict[object, Renaming]()
    for images in permutations(leaders):
        renaming = dict(zip(leaders, images, strict=True))
        if all(renaming.get(colour, colour) is colour for colour in fixed):
            found.setdefault(tuple(colour if colour in moved else None for colour in images), renaming)
    return list(found.values())


def first_standings(players: int, named: frozenset[Token]) -> list[Standing]:
    """One draw of the leaders for each way in which the `named` colours can be seated."""
    usual = Standing(leader_tokens(players)[:players])
    return [usual.renamed(renaming) for renaming in renamings(players, named, frozenset())]


def standings(
    first: list[Standing],
    rules: Rules,
    likeness: Callable[[Standing], object],
    can_end: Callable[[Standing, Token | None], bool],
) -> Iterator[Standing]:
    """Round by round, one of each likeness. A round is won, or else void, wherever it `can_end` so."""
    found = list({likeness(standing): standing for standing in reversed(first)}.values())[::-1]
    seen = set(map(likeness, found))
    for standing in found:  # grows as it is read
        yield standing
        for winner in (*standing.seats, None):
            following = standing.after(winner, rules)
            if following and (like := likeness(following)) not in seen and can_end(standing, winner):
                seen.add(like)
                found.append(following)
