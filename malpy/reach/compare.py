"""Do two rule sets play alike?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from malpy.board.tokens import Token
from malpy.checker.games import loop_start
from malpy.checker.matches.standings import first_standings
from malpy.model.game import Game
from malpy.model.move import Move
from malpy.model.round import Round
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.reach.answer import Verdict
from malpy.reach.find import find
from malpy.reach.parting import count_repeats_otherwise, game_to_a_parting, under_both, ways_to_part
from malpy.reach.properties import PropertySearch
from malpy.smt.obligations import Ledger
from malpy.smt.unrolling import Unrolling
from malpy.support.arguments import as_seconds
from malpy.support.budget import Budget
from malpy.support.errors import InputError, UndecidedError
from malpy.support.messages import Language, Message, message

TIMEOUT = 60.0

_OUTSIDE_PLAY = ("crazy", "next_starter", "bananas")
_LONGEST_GAME = 100_000


@dataclass(frozen=True)
class Comparison:
    """`same` is None if it is not known, and `why_unknown` then says why.

    If the rules differ, `game` is legal under both. At its end `only_a` and `only_b` are the moves that one
    alone allows. `other_settings` names those that differ, but matter only to placement or between rounds.
    """

    rules_a: Rules
    rules_b: Rules
    same: bool | None
    other_settings: tuple[str, ...]
    game: Game | None = None
    shortest: bool = False
    only_a: tuple[Move, ...] = ()
    only_b: tuple[Move, ...] = ()
    winner_a: Token | None = None
    winner_b: Token | None = None
    why_unknown: Message | None = None

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "same": self.same,
            "game": self.game and self.game.to_json(),
            "shortest": self.shortest,
            "only_a": list(map(str, self.only_a)),
            "only_b": list(map(str, self.only_b)),
            "winner_a": self.winner_a,
            "winner_b": self.winner_b,
            "other_settings": list(self.other_settings),
            "why_unknown": self.why_unknown and self.why_unknown.text(lang),
            "rules_a": self.rules_a.to_json(),
            "rules_b": self.rules_b.to_json(),
        }


def compare(a: RulesLike, b: RulesLike, *, timeout: float = TIMEOUT) -> Comparison:
    """Whether every round goes alike under two rule sets with the same board and troops.

    If not, the result has a game after which they part, as short as could be found in `timeout` seconds.
    """
    budget, a, b = Budget(as_seconds(timeout)), load_rules(a), load_rules(b)
    _require_same_pieces(a, b)
    apart = ["start"] * (a.start_fields != b.start_fields)
    apart += [name for name in _OUTSIDE_PLAY if getattr(a, name) != getattr(b, name)]
    alike, doubt = Comparison(a, b, same=True, other_settings=tuple(apart)), None
    pairs = list(_on_each_start(a, b))
    for done, (ours, theirs) in enumerate(pairs):
        try:
            game = _game_to_a_difference(ours, theirs, budget.share(1 / (len(pairs) - done)))
        except UndecidedError as error:
            doubt = error.message
            continue
        if game:
            game, is_shortest = _shortened(game, theirs, budget.share(1 / 2))
            return _at_the_end(alike, game, theirs, is_shortest)
    return replace(alike, same=None, why_unknown=doubt) if doubt else alike


def _require_same_pieces(a: Rules, b: Rules) -> None:
    if (a.layout.outline, a.layout.stones) != (b.layout.outline, b.layout.stones):
        raise InputError(message("compare.other_board"))
    if any((a.troop(n), a.has_ownerless(n)) != (b.troop(n), b.has_ownerless(n)) for n in PLAYER_COUNTS):
        raise InputError(message("compare.other_troops"))
    if a.start_fields != b.start_fields and (a.reads("start") or b.reads("start")):
        raise InputError(message("compare.other_start"))


def _on_each_start(a: Rules, b: Rules) -> Iterator[tuple[Rules, Rules]]:
    """Both rule sets on the start fields of the one, and then of the other. The fewer fields come first,
    since a set-up on them is likelier to be one under both.
    """
    if a.start_fields == b.start_fields:
        yield a, b
        return
    for each in sorted((a, b), key=lambda rules: len(rules.start_fields)):
        layout = {name: getattr(each, name) for name in ("radius", "start", "board")}
        yield replace(a, **layout), replace(b, **layout)


def _game_to_a_difference(ours: Rules, theirs: Rules, budget: Budget) -> Game | None:
    """None is a proof that there is none."""
    # Up to the lower limit on repetitions, the higher one changes nothing.
    one, other = (replace(rules, repetition=_lower_limit(ours, theirs)) for rules in (ours, theirs))
    search = PropertySearch(Ledger(budget.share(4 / 5)))
    try:
        if not _say_the_same_of_a_position(ours, theirs) and (found := game_to_a_parting(one, other, search)):
            return under_both(ours, theirs, found.start, found.moves)
    except UndecidedError:
        if count_repeats_otherwise(ours, theirs) and (game := _game_to_a_void(ours, theirs, budget)):
            return game
        raise
    return _game_to_a_void(ours, theirs, budget) if ours.repetition != theirs.repetition else None


def _say_the_same_of_a_position(ours: Rules, theirs: Rules) -> bool:
    """Word for word, so that no solver need be asked."""
    return ours == replace(theirs, **{name: getattr(ours, name) for name in (*_OUTSIDE_PLAY, "repetition")})


def _lower_limit(ours: Rules, theirs: Rules) -> int:
    return min(filter(None, (ours.repetition, theirs.repetition)), default=0)


def _game_to_a_void(ours: Rules, theirs: Rules, budget: Budget) -> Game | None:
    """A loop, played until the round is void under one rule set alone. None if no game has a loop."""
    is_decided = True
    for players in ours.player_counts:
        found = find("loop", replace(ours, repetition=0), players=players, budget=budget.share(1 / 2))
        is_decided &= found.verdict is Verdict.IMPOSSIBLE
        if not found.game:
            continue
        loop, limit = found.game.moves[loop_start(found.game) :], _lower_limit(ours, theirs)
        if len(loop) * limit > _LONGEST_GAME:
            raise UndecidedError(message("compare.too_long", most=_LONGEST_GAME))
        game = under_both(ours, theirs, found.game.start, found.game.moves + loop * limit)
        if _end(game, ours).is_repeated() != _end(game, theirs).is_repeated():
            return game
    if not is_decided:
        raise UndecidedError(message("compare.repeats_unknown"))
    return None


def _end(game: Game, rules: Rules) -> Round:
    stage = Game(rules, game.start, game.moves).match.stage
    assert isinstance(stage, Round)
    return stage


def _shortened(game: Game, theirs: Rules, budget: Budget) -> tuple[Game, bool]:
    """And whether none is shorter. The solver is asked for each length in turn, from 0."""
    ours = game.rules
    ways = [] if _say_the_same_of_a_position(ours, theirs) else list(ways_to_part(ours, theirs))
    named = ours.named_colours | theirs.named_colours
    draws = [each.seats for players in ours.player_counts for each in first_standings(players, named)]
    unrolling = cache(Unrolling)
    with suppress(UndecidedError):
        for length, seats, (rules, wanted) in product(range(len(game.moves)), draws, ways):
            if played := unrolling(rules, seats).game_to(None, wanted.as_condition(), length, budget):
                shorter = under_both(ours, theirs, *played)
                return shorter, _no_void_comes_sooner(shorter, theirs)
        return game, _no_void_comes_sooner(game, theirs)
    return game, False


def _no_void_comes_sooner(game: Game, theirs: Rules) -> bool:
    """The solver knows no history. A position takes two moves at least to come back."""
    soonest = 2 * (_lower_limit(game.rules, theirs) - 1)
    return len(game.moves) <= soonest or not count_repeats_otherwise(game.rules, theirs)


def _at_the_end(alike: Comparison, game: Game, theirs: Rules, is_shortest: bool) -> Comparison:
    """The model plays the game under both rule sets, and says how they differ."""
    a, b = _end(game, game.rules), _end(game, theirs)
    moves_a, moves_b = dict.fromkeys(a.legal_moves()), dict.fromkeys(b.legal_moves())
    if (moves_a, a.winner) == (moves_b, b.winner):
        return replace(alike, same=None, why_unknown=message("compare.repeats_unknown"))
    only_a = tuple(move for move in moves_a if move not in moves_b)
    only_b = tuple(move for move in moves_b if move not in moves_a)
    differing = replace(alike, same=False, game=game, shortest=is_shortest, only_a=only_a, only_b=only_b)
    return replace(differing, winner_a=a.winner, winner_b=b.winner)
