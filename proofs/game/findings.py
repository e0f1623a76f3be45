"""Questions that a designer asks, and that no condition can put. Each yes has a game, and each no a proof."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from malpy.checker.games import loop_start
from malpy.checker.question import Question, anywhere
from malpy.checker.statements import Statement
from malpy.claims import Context, Outcome, exhausted, finding, proved, skipped, unknown, witnessed
from malpy.claims.reaching import HINTS, LISTER, ever
from malpy.claims.stated.deciding import decide
from malpy.conditions.logic import Truth, any_of, has_any
from malpy.conditions.reading import read_condition
from malpy.model.game import Game
from malpy.model.moment import Action
from malpy.model.referee import Referee
from malpy.model.traits import Trait
from malpy.reach.answer import Answer, Verdict
from malpy.reach.asking import answer
from malpy.reach.find import Found, find
from malpy.reach.properties import Property
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import message

from .jumps import barred_by_the_ban_alone

_SECONDS_FOR_A_LOOP = 10.0
_MOST_LAPS = 1000


def _first_game(context: Context, searches: Iterable[tuple[int, Answer | Found]]) -> Outcome:
    """Each search comes with its player count."""
    open_counts = set()
    for players, found in searches:
        if found.game:
            return witnessed(found.game)
        if found.verdict is Verdict.UNKNOWN:
            open_counts.add(players)
    if open_counts:
        return unknown(message("findings.undecided", players=tuple(sorted(open_counts))))
    context.rely_on(LISTER, HINTS)
    return exhausted()


def _can_end(context: Context, goal: str) -> Outcome:
    rules, budget = context.rules, context.budget
    searches = ((n, find(goal, rules, players=n, budget=budget.share(1 / 2))) for n in context.players)
    return _first_game(context, searches)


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
    wanted = Property(says, is_stuck_by_the_ban, leads=lambda _: ["stuck and last_landing != {}"])
    return ever(context, wanted)


@finding(
    "Can a round become dead, with moves left but no way for anybody to win?",
    pl="Czy partia może stać się martwa: są jeszcze ruchy, ale nikt już nie wygra?",
    rules=["jump", "escape", "grey-enters", "grey-stays", "no-undo", "round-win"],
    method="search",
)
def a_round_can_become_dead(context: Context) -> Outcome:
    return _can_end(context, "dead")


@finding(
    "Can a round go on for ever?",
    pl="Czy partia może trwać bez końca?",
    rules=["turn", "jump", "no-undo", "round-win"],
    method="search",
)
def a_round_can_go_on_for_ever(context: Context) -> Outcome:
    if context.rules.repetition:
        return _repetition_ends_every_round(context)
    if not (game := (outcome := _can_end(context, "loop")).game):
        return outcome
    key = "find.loop" if loop_start(game) else "find.loop_to_set_up"
    return witnessed(game, detail=message(key, count=len(game.moves), start=loop_start(game)))


def _repetition_ends_every_round(context: Context) -> Outcome:
    """A loop of the same game without the limit is played round and round, to see the model stop it."""
    rules, limit = context.rules, context.rules.repetition
    endless = find(
        "loop", rules.changed(repetition=0), players=context.players[0], timeout=_SECONDS_FOR_A_LOOP
    )
    if (loop := endless.game) and limit <= _MOST_LAPS:
        with suppress(IllegalMoveError):
            game = Game(rules, loop.start, (*loop.moves, *loop.moves[loop_start(loop) :] * limit))
            return witnessed(game, detail=message("findings.not_voided", times=limit))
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
    outcome = decide(Statement("ever", f"count(grey) == {context.rules.greys}"), context)
    return replace(outcome, certificate=None)  # `check` has no condition to hold it against


@finding(
    "Can a player win without having moved?",
    pl="Czy gracz może wygrać, nie wykonawszy żadnego ruchu?",
    rules=["turn", "any-monkey", "troops", "round-win"],
    method="bounded",
)
def a_player_can_win_without_moving(context: Context) -> Outcome:
    """That is a win of seat N within N - 1 moves."""
    rules = context.rules

    def searches() -> Iterator[tuple[int, Answer]]:
        for seats in reversed(context.seatings()):
            # Where the rules treat the seats alike, the last one, which waits longest, stands for all.
            for waited in reversed(range(len(seats) - 1 if rules.has(Trait.FACE_DOWN) else 0, len(seats))):
                wins = read_condition(f"won({seats[waited].name.lower()})", rules)
                question = Question(rules, anywhere(rules).seated(seats), wins, within=waited)
                yield len(seats), answer(question, context.budget.share(1 / 2))

    return _with_the_winner(_first_game(context, searches()))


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

    wanted = Property("a jump wins for another seat than the one to move", wins_for_another, of_moves=True)
    return _with_the_winner(ever(context, wanted))


def _with_the_winner(outcome: Outcome) -> Outcome:
    if not ((game := outcome.game) and game.moves and game.match.winner):
        return outcome
    seat, mover = game.start.seats.index(game.match.winner) + 1, game.positions()[-2].turn
    return replace(outcome, detail=message("findings.who_won", seat=seat, mover=mover, move=len(game.moves)))
