"""Colours are hidden: a player learns none by looking, and a referee needs none."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, product
from random import Random

from malpy.board.tokens import COLOURS
from malpy.claims import Context, Outcome, guarantee, refuted, skipped, tested
from malpy.deduction.counting import faults
from malpy.deduction.face_down_round import FaceDownRound
from malpy.model.game import Game, set_up
from malpy.model.match import Match
from malpy.model.move import Escape, Move, Place
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.model.view import View, view
from malpy.search.playouts import Trail, playout, random_set_up
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

_MOST_MOVES = 30


def _in_sampled_games(
    context: Context, rule_sets: list[Rules], count: int, flaws: Callable[[Game], Iterator[Message]]
) -> Outcome:
    """`count` games for each rule set and player count."""
    chance, cases = Random(0), list(product(dict.fromkeys(rule_sets), context.players, range(count)))

    def fails(trail: Trail) -> bool:
        return any(flaws(trail.game()))

    for rules, players, _number in cases:
        context.check_time()
        *_, trail = playout(random_set_up(rules, players, chance), chance, chance.randint(1, _MOST_MOVES))
        if fails(trail):
            game = next(filter(fails, trail.history())).game()
            return refuted(game, detail=next(flaws(game)))
    return tested(context.scope(samples=len(cases)))


def _twin(placed: list[Place], players: int, troop: int, observer: int) -> list[Place]:
    """The same fields in the same order, but each other player takes their hand in another order."""
    twin = list(placed)
    for seat in set(range(players)) - {observer - 1}:
        turns = range(seat, players * troop, players)
        for turn, other in zip(turns, [*turns[1:], turns[0]], strict=True):
            twin[turn] = replace(placed[turn], colour=placed[other].colour)
    return twin


def _leaks(game: Game) -> Iterator[Message]:
    """Non-interference: two matches that differ only in what a seat never saw must give it one view."""
    begun = Match.begin(game.rules, game.start.seats)
    placed = set_up(begun, game.start)[1]
    steps: list[Place | Move] = [*placed, *game.moves]
    history = list(accumulate(steps, Match.play, initial=begun))
    troop = game.rules.troop(game.players)
    for seat in range(1, game.players + 1):
        twin_steps = [*_twin(placed, game.players, troop, seat), *game.moves]
        twin = begun
        for match, step in zip(history, [*twin_steps, None], strict=True):
            mine, other = view(match, seat), view(twin, seat)
            yield from _slips(mine, match)
            # A view's text is compared too, since equality may pass over a part of it.
            if mine != other or repr(mine) != repr(other):
                yield message("model_claims.leak", seat=seat, one=match.position, other=twin.position)
            if step is None or not _stay_alike(match, twin, step):
                break
            twin = twin.play(step)


def _stay_alike(match: Match, twin: Match, step: Place | Move) -> bool:
    """An escape shows a colour, and so may the end of a round by repetition."""
    if isinstance(twin.stage, Round) and twin.stage.is_repeated():
        return False
    board, other = match.position.board, twin.position.board
    return not isinstance(step, Escape) or board[step.origin] is other[step.origin]


def _slips(seen: View, match: Match) -> Iterator[Message]:
    """A view that showed nothing would leak nothing, so it must also show what is known."""
    seat, board = seen.seat, match.position.board
    if any(token in COLOURS for token in seen.table.board.values()):
        yield message("model_claims.face_up", seat=seat, table=seen.table)
    known = [f for f, placer in seen.placed_by if placer in (seat, None) or not match.rules.crazy]
    stage = match.stage
    hand, escaped = ((), stage.escaped) if isinstance(stage, Round) else (stage.hands[seat - 1], ())
    truths = (
        seen.table.pattern().matches(match.position),
        seen.remembered.pattern().matches(match.position),
        all(seen.remembered.board.get(field) is board.get(field) for field in known),
        [field for field, _ in seen.placed_by] == board.monkeys(),
        (seen.hand, seen.escaped) == (hand, escaped),
    )
    if not all(truths):
        yield message("model_claims.forgets", seat=seat, remembered=seen.remembered, position=match.position)


@guarantee(
    "No player's view reveals a colour that they could not know.",
    pl="To, co widzi gracz, nie zdradza żadnego koloru, którego nie mógłby on znać.",
    rules=["face-down", "crazy", "escape"],
    method="sampling",
    cost=2,
)
def no_view_reveals_a_hidden_colour(context: Context) -> Outcome:
    if context.rules.faces_up:
        return skipped(message("guarantees.faces_up"))
    # Only the crazy variant has secrets from a perfect memory, so it is tried whatever the rules say.
    return _in_sampled_games(context, [context.rules, context.rules.changed(crazy=True)], 4, _leaks)


def _face_down_faults(game: Game) -> Iterator[Message]:
    rules = game.rules.changed(repetition=0)  # face-down boards recur sooner than coloured ones
    hidden = FaceDownRound.resume(rules, replace(game.start, board=game.start.board.face_down()))
    for position, move in zip(game.positions(), [*game.moves, None], strict=True):
        truth = Round(rules, position)
        for shown in (position, hidden.position):
            for fault in faults(shown.pattern(), shown.seats, rules):
                yield message("model_claims.miscounts", position=shown, cause=fault.message)
        for guess in (hidden, FaceDownRound.resume(rules, hidden.position)):
            wrongly_over = guess.state is not State.PLAYING and truth.state is State.PLAYING
            if truth.winner not in guess.possible_winners or wrongly_over:
                yield message("model_claims.misjudges", position=guess.position)
        try:
            hidden = hidden.play(move) if move else hidden
        except IllegalMoveError as error:
            yield message("model_claims.refuses_face_down", step=move, cause=error.message)


@guarantee(
    "A legal game stays legal face-down, and counting finds no fault in any of its positions.",
    pl="Poprawna rozgrywka jest też poprawna z zakrytymi małpami, a liczenie nie podważa jej pozycji.",
    rules=["face-down", "grey-enters", "round-win"],
    method="sampling",
    cost=2,
)
def a_legal_game_is_legal_face_down(context: Context) -> Outcome:
    if context.rules.needs_colours:
        return skipped(message("guarantees.needs_colours"))
    return _in_sampled_games(context, [context.rules], 12, _face_down_faults)
