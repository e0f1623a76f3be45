"""`always_can`: from every position that can arise, some play meets the condition.

It fails at a trap: a position from which no play does. Likely traps are tried first, and then every position.
"""

from collections.abc import Iterable
from dataclasses import replace
from math import comb

from malpy.claims.context import Context
from malpy.claims.outcome import Outcome, exhausted, refuted, unknown
from malpy.claims.stated.questions import ask, without_a_game
from malpy.claims.stated.unmet import MOST_STATES, SEARCH_TIES, Rounds, UnmetGraph, all_seatings
from malpy.conditions.condition import Condition
from malpy.model.move import Move
from malpy.model.position import Position, Seats
from malpy.reach.answer import Verdict
from malpy.reach.goals.find import find
from malpy.records.game import Game
from malpy.search.breadth_first import breadth_first
from malpy.search.colouring import without_repeats
from malpy.search.playouts import set_ups
from malpy.search.states import Packed, Path
from malpy.search.tree import Tree
from malpy.support.messages import Message, message
from malpy.support.work_units import seeded

_STATES_FOR_A_GUESS = 50_000
_CRAMPED_POSITIONS = 40


def can_always_be_met(context: Context, condition: Condition) -> Outcome:
    unmet = ask(context, f"not ({condition})", share=1 / 4)
    if unmet.verdict is Verdict.IMPOSSIBLE:
        return without_a_game(context, unmet)
    ended = ask(context, f"(won or stuck) and not ({condition})", share=1 / 4)
    if ended.game:
        return _trapped(context, condition, ended.game)
    if not _is_small(context, context.players[0]) and (game := _guessed_trap(context, condition)):
        return _trapped(context, condition, game)
    return _by_enumeration(context, condition)


def _is_small(context: Context, players: int) -> bool:
    rules = context.rules
    return comb(len(rules.layout.monkey_fields), rules.monkeys_placed(players)) <= MOST_STATES


def _by_enumeration(context: Context, condition: Condition) -> Outcome:
    cases, open_counts = 0, set()
    for seats in all_seatings(context, condition):
        players = len(seats)
        if (most_escapes := _most_escapes_unmet(context, condition, seats)) is None:
            continue
        starts = (trail.position for trail in set_ups(context.rules, players, seats))
        first = next(set_ups(context.rules, players, seats)).position
        limit = MOST_STATES if _is_small(context, players) else _STATES_FOR_A_GUESS
        search = _TrapSearch(context, Rounds(first, context.rules, condition), limit, most_escapes)
        if found := search.run(starts):
            return _trapped(context, condition, Game(context.rules, *found))
        cases += len(search.tree)
        if len(search.tree) > limit:
            open_counts.add(players)
    if open_counts:
        return unknown(message("stated.too_many_states", counts=tuple(sorted(open_counts))))
    context.rely_on(*SEARCH_TIES)
    return exhausted(context.scope(cases=cases, note=_history_note(context)))


def _history_note(context: Context) -> Message | None:
    return message("stated.repeats_counted_afresh") if context.rules.repetition else None


def _most_escapes_unmet(context: Context, condition: Condition, seats: Seats) -> int | None:
    """After more escapes than this, the condition is proved to hold. None if it always does."""
    for escapes in reversed(range(context.rules.monkeys_placed(len(seats)) + 1)):
        answer = ask(context, f"escapes == {escapes} and not ({condition})", players=len(seats), share=1 / 20)
        if answer.verdict is not Verdict.IMPOSSIBLE:
            return escapes
    return None


def _guessed_trap(context: Context, condition: Condition) -> Game | None:
    """Few positions can follow a dead one, or one with hardly a jump, so those are the likely traps."""
    rules = context.rules
    if dead := find("dead", rules, budget=context.budget.share(1 / 8)).game:
        search = _TrapSearch(context, Rounds(dead.end, rules, condition), _STATES_FOR_A_GUESS)
        if found := search.run([dead.end]):
            return Game(rules, dead.start, without_repeats(dead.start, dead.moves + found[1], rules))
    chance = seeded(0)
    for attempt in range(_CRAMPED_POSITIONS):
        variety = " | ".join(map(str, chance.sample(rules.layout.monkey_fields, 2)))
        cramped = f"count(jumpers) <= {1 + attempt % 2} and count(leavers) == 0 and {variety} in taken"
        game = ask(context, f"{cramped} and not ({condition})", share=1 / 40).game
        if game and ask(context, condition.text, start=game.end, share=1 / 40).verdict is Verdict.IMPOSSIBLE:
            return game
    return None


class _TrapSearch:
    """Goes through the states up to symmetry, and no further than `most_escapes`."""

    def __init__(self, context: Context, rounds: Rounds, limit: int, most_escapes: int | None = None) -> None:
        self.context, self.rounds, self.limit = context, rounds, limit
        placed = context.rules.monkeys_placed(len(rounds.space.seats))
        self._fewest_monkeys = 0 if most_escapes is None else placed - most_escapes
        self._graph = UnmetGraph()
        self._starts: dict[Packed, Position] = {}
        self.tree: Tree[Packed] = Tree()

    def run(self, starts: Iterable[Position]) -> tuple[Position, tuple[Move, ...]] | None:
        """A start, and the moves from it to a trap. None if there is none among the first `limit` states."""
        for _ in breadth_first(map(self._root, starts), self._following, self.tree):
            self.context.check_time()
            if len(self.tree) > self.limit:
                break
        traps = self._graph.traps()
        nearest = next((state for state in self.tree.states() if state in traps), None)
        return None if nearest is None else self._played(self.tree.path_to(nearest))

    def _root(self, start: Position) -> Packed:
        self.context.check_time()
        root = self.rounds.representative(self.rounds.state_of(start))
        self._starts.setdefault(root, start)
        return root

    def _following(self, state: Packed) -> list[Packed]:
        rounds = self.rounds
        afterwards = list(map(rounds.representative, rounds.following(state)))
        if not rounds.meets(state):
            self._graph.following[state] = afterwards
        return [each for each in afterwards if rounds.space.monkeys(each).bit_count() >= self._fewest_monkeys]

    def _played(self, representatives: Path) -> tuple[Position, tuple[Move, ...]]:
        rounds, start = self.rounds, self._starts[representatives[0]]
        path = [rounds.state_of(start)]
        for wanted in representatives[1:]:
            path.append(next(s for s in rounds.following(path[-1]) if rounds.representative(s) == wanted))
        return start, rounds.space.moves(path)


def _trapped(context: Context, condition: Condition, game: Game) -> Outcome:
    """The refutation, with the certificate that nothing after the game's end meets the condition."""
    onwards = ask(context, condition.text, start=game.end)
    if onwards.verdict is not Verdict.IMPOSSIBLE:
        return unknown(message("stated.trap_unconfirmed", position=game.end))
    outcome = refuted(game, scope=context.scope(players=[game.players]), detail=message("stated.trapped"))
    return replace(outcome, certificate=onwards.certificate)
