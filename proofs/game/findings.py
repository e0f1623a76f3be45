"""Questions that a designer asks, and that no condition can put. Each yes has a game, and each no a proof."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from malpy.checker.games import loop_start
from malpy.checker.matches.rounds import round_question
from malpy.checker.matches.standings import first_standings
from malpy.checker.statements import Statement
from malpy.claims import Context, Outcome, exhausted, finding, proved, skipped, unknown, witnessed
from malpy.claims.properties import ever
from malpy.claims.reaching import HINTS, LISTER
from malpy.claims.stated.deciding import decide
from malpy.conditions.logic import Truth, any_of, has_any
from malpy.model.game import Game
from malpy.model.moment import Action
from malpy.model.referee import Referee
from malpy.reach.answer import Verdict
from malpy.reach.asking import answer
from malpy.reach.find import find
from malpy.reach.matches import recoloured
from malpy.reach.properties import Property
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

from .jumps import barred_by_the_ban_alone

_SECONDS_FOR_A_LOOP = 10.0
_MOST_LAPS = 1000


def _can_end(context: Context, goal: str) -> Game | Outcome:
    """The game of the first player count that has one."""
    noes = {}
    for players in context.players:
        found = find(goal, context.rules, players=players, budget=context.budget.share(1 / 2))
        if found.game:
            return found.game
        noes[players] = found.verdict is Verdict.IMPOSSIBLE
    return _by_search(context, [players for players, is_no in noes.items() if not is_no])


def _by_search(context: Context, open_counts: Iterable[int]) -> Outcome:
    if open_counts := tuple(sorted(set(open_counts))):
        return unknown(message("findings.undecided", players=open_counts))
    context.rely_on(LISTER, HINTS)
    return exhausted()


@finding(
    "Can the undo ban alone leave a round stuck?",
    pl="Czy sam zakaz cofania może doprowadzić do pata?",
    rules=["turn", "no-undo"],
    method="search",
)
def the_ban_alone_can_leave_a_round_stuck(context: Context) -> Outcome:
    def is_stuck_by_the_ban(referee: Referee, _: Action) -> Truth:
        return referee.is_stuck & any_of(is_barred for _, is_barred in barred_by_the_ban_alone(referee))

    says = "the round is stuck, and only the ban bars some jump"
    return ever(
        context, Property(says, is_stuck_by_the_ban, leads=lambda _: ["stuck and last_landing != {}"])
    )


@finding(
    "Can a round become dead, with moves left but no way for anybody to win?",
    pl="Czy partia może stać się martwa: są jeszcze ruchy, ale nikt już nie wygra?",
    rules=["jump", "escape", "grey-enters", "grey-stays", "no-undo", "round-win"],
    method="search",
)
def a_round_can_become_dead(context: Context) -> Outcome:
    found = _can_end(context, "dead")
    return witnessed(found) if isinstance(found, Game) else found


@finding(
    "Can a round go on for ever?",
    pl="Czy partia może trwać bez końca?",
    rules=["turn", "jump", "no-undo", "round-win"],
    method="search",
)
def a_round_can_go_on_for_ever(context: Context) -> Outcome:
    if context.rules.repetition:
        return _repetition_ends_every_round(context)
    if not isinstance(game := _can_end(context, "loop"), Game):
        return game
    start = loop_start(game)
    return witnessed(
        game,
        detail=message("find.loop" if start else "find.loop_to_set_up", count=len(game.moves), start=start),
    )


def _repetition_ends_every_round(context: Context) -> Outcome:
    """A loop of the same game without the limit is played round and round, to see the model stop it."""
    rules, limit = context.rules, context.rules.repetition
    game = find(
        "loop", rules.changed(repetition=0), players=context.players[0], timeout=_SECONDS_FOR_A_LOOP
    ).game
    if game and limit <= _MOST_LAPS:
        moves = (*game.moves, *game.moves[loop_start(game) :] * limit)
        with suppress(IllegalMoveError):
            return witnessed(
                Game(rules, game.start, moves), detail=message("findings.not_voided", times=limit)
            )
    return proved(context.scope(every_radius=True), by_hand=message("findings.finitely_many", times=limit))


@finding(
    "Is the last grey in the box (the tenth, as printed) ever needed?",
    pl="Czy ostatnia siwa z pudełka (według instrukcji dziesiąta) bywa potrzebna?",
    rules=["box", "troops", "grey-enters", "round-win"],
    method="search",
)
def the_last_grey_can_be_needed(context: Context) -> Outcome:
    if not context.rules.greys:
        return skipped(message("findings.no_greys"))
    return replace(
        decide(Statement("ever", f"count(grey) == {context.rules.greys}"), context), certificate=None
    )


@finding(
    "Can a player win without having moved?",
    pl="Czy gracz może wygrać, nie wykonawszy żadnego ruchu?",
    rules=["turn", "any-monkey", "troops", "round-win"],
    method="bounded",
)
def a_player_can_win_without_moving(context: Context) -> Outcome:
    """That is a win of seat N within N - 1 moves. The last seat waits longest, so it is asked about first."""
    rules, longest_waits = context.rules, {}
    for players in context.players:
        for draw in first_standings(players, rules.named_colours):
            for waited, colour in enumerate(draw.seats):
                # Seats that the rules treat alike get one question, and the longest wait covers all.
                asked = round_question(rules, draw.seats, (), winner=colour)
                longest_waits[asked.question] = waited, asked.colours, draw.seats
    open_counts = []
    for question, (waited, colours, seats) in reversed(longest_waits.items()):
        found = answer(replace(question, within=waited), context.budget.share(1 / 2))
        if found.game:
            game = Game(rules, recoloured(found.game.start, colours, seats), found.game.moves)
            return witnessed(game, detail=_who_won(game))
        open_counts += [len(seats)] * (found.verdict is Verdict.UNKNOWN)
    return _by_search(context, open_counts)


@finding(
    "Can a rival's jump make you win?",
    pl="Czy skok rywala może dać ci wygraną?",
    rules=["any-monkey", "escape", "round-win"],
    method="search",
)
def a_rivals_jump_can_make_you_win(context: Context) -> Outcome:
    def wins_for_another(referee: Referee, action: Action) -> Truth:
        winners = Referee(referee.rules, referee.moment.after(action)).winners
        seats = zip(winners, referee.moment.turns, strict=True)
        return has_any(action.rows[0].origin) & any_of(has_won & ~has_moved for has_won, has_moved in seats)

    outcome = ever(
        context,
        Property("a jump wins for another seat than the one to move", wins_for_another, of_moves=True),
    )
    return replace(outcome, detail=_who_won(outcome.game)) if outcome.game else outcome


def _who_won(game: Game) -> Message | None:
    winner = game.match.winner
    assert winner
    seat, mover = game.start.seats.index(winner) + 1, game.positions()[-2:][0].turn
    return message("findings.who_won", seat=seat, mover=mover, move=len(game.moves)) if game.moves else None
