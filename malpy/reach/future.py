"""Goes through the states that can follow the start. If none fits, they are a certificate's closure."""

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass

from malpy.board.tokens import Token
from malpy.checker.certificate import Closure
from malpy.model.move import Jump
from malpy.model.traits import Trait
from malpy.reach.cases import demands, is_anywhere
from malpy.reach.inquiry import Inquiry, Proof
from malpy.reach.target import Target
from malpy.search.orbits import Orbits
from malpy.search.states import Packed
from malpy.search.tree import Tree
from malpy.support.errors import Reason
from malpy.support.messages import Message, message

MOST_STATES = 2_000_000  # about 500 MB
COST = 5  # of a new state: most successors have been met before


def tried_in_turn(
    inquiry: Inquiry,
    met: Iterable[tuple[int, Packed]],
    tree: Tree[Packed],
    passed: Callable[[int], None] | None = None,
) -> Generator[int, None, bool]:
    """Offers a game to the first state that fits. It ends with True if it is sure that none does.

    `passed` is told each depth before which no state fits.
    """
    target, in_doubt = inquiry.target, False
    for depth, state in met:
        if passed and not in_doubt:
            passed(depth)
        tested = target.test(state, True)
        if tested.fits:
            inquiry.offer(target.game(tree.path_to(state), tested))
        if tested.fits or len(tree) > MOST_STATES:
            return False
        in_doubt |= tested.fits is None
        yield tested.cost + COST
    return not in_doubt


def may_ignore_the_ban(target: Target) -> bool:
    """The exact ban only bars the way back to a board that a search has just left."""
    space, rules = target.space, target.space.rules
    is_exact = rules.has(Trait.PRINTED_BAN | Trait.NO_CHAINS) and not rules.bans_jumper
    return is_exact and not (target.reads_ban or space.keeps_turn or rules.reads("stuck"))


@dataclass(frozen=True)
class Future:
    """All that can follow the start. With `orbits`, the tree has one of each set of mirror images."""

    target: Target
    tree: Tree[Packed]
    ignores_ban: bool = False
    orbits: Orbits | None = None

    def proof(self) -> Proof:
        target, space = self.target, self.target.space
        lasts: dict[Packed, set[str]] = {}
        for state in self._playing():
            listed = lasts.setdefault(space.without_ban(state), set())
            if not self.ignores_ban:
                listed.add(str(last) if isinstance(last := space.last(state), Jump) else "none")
        closure = Closure(
            (len(space.seats),),
            (),
            tuple(self._entry(state, listed) for state, listed in lasts.items()),
            colours="".join(target.listed_colours),
            direction="forwards",
            least=tuple((str(kind), fewest) for kind, fewest in target.least.items()),
            seats="".join(space.seats) if space.is_coloured else "",
        )
        return Proof(closure, tuple(self._reasons(set(map(space.only_board, lasts)))))

    def _playing(self) -> Iterator[Packed]:
        """The states in which the round goes on, with the listed colours known."""
        target, space = self.target, self.target.space
        for kept in self.tree.states():
            if kept >= space.won or target.is_below_least(kept):
                continue
            for state in self.orbits.images(kept) if self.orbits else [kept]:
                if target.listed_colours and space.of(Token.FACE_DOWN, state):
                    yield from space.painted(state, colours=target.listed_colours)
                else:
                    yield state

    def _entry(self, state: Packed, lasts: set[str]) -> str:
        space = self.target.space
        words = [space.text(state)] + [f"turn={space.turn(state)}"] * space.keeps_turn
        return " ".join(words + ["last=" + ",".join(sorted(lasts))] * bool(lasts))

    def _reasons(self, boards: set[Packed]) -> Iterator[Reason]:
        target, space = self.target, self.target.space
        origin = message("reasons.from_here" if target.case.start else "reasons.from_set_ups")
        playing = [root for root in target.roots() if root < space.won]
        if not playing:
            yield Reason("round-win", message("reasons.over_already"))
        elif not any(map(space.has_a_move, playing)):
            yield Reason("turn", message("reasons.stuck_already"))
        elif said := self._why_no_win(boards):
            yield Reason("round-win", said)
        else:
            key = "reasons.future_so_far" if target.least else "reasons.future"
            yield Reason("jump", message(key, origin=origin, boards=len(boards)))

    def _why_no_win(self, boards: Iterable[Packed]) -> Message | None:
        target, space, winner = self.target, self.target.space, self.target.winner
        if not target.needs_win or target.least:
            return None
        is_all_it_asks = len(demands(target.case)) == 1 and is_anywhere(target.case)
        if winner and winner in set(target.listed_colours) & set(space.seats) and is_all_it_asks:
            if not space.rules.has(Trait.PRINTED_WIN):
                return message("reasons.never_wins", colour=winner.label)
            fewest = min(space.of(winner, board).bit_count() for board in boards)
            return message("reasons.stay_behind", colour=winner.label, fewest=fewest)
        if winner and winner not in space.seats:
            return message("reasons.has_no_seat", colour=winner.label)
        return (
            message("reasons.nobody_wins") if all(each < space.won for each in self.tree.states()) else None
        )
