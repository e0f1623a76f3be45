"""Questions that a designer asks. Each yes has a game, and each no has a proof."""

from collections.abc import Iterable
from contextlib import suppress

from malpy.checker.certificate import anywhere
from malpy.claims import Context, Outcome, exhausted, finding, proved, skipped, unknown, witnessed
from malpy.claims.reaching import CHECKED
from malpy.deduction.counting import allowed_totals
from malpy.model.position import Pattern, usual_seats
from malpy.model.rules import Rules
from malpy.reach.goals import targets
from malpy.reach.goals.find import loop_start
from malpy.reach.goals.hunt import Hunt
from malpy.reach.goals.targets import Aim
from malpy.reach.seating import Seating
from malpy.records.game import Game
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

SEARCHED = ["searched_moves_equal_the_models", "the_rules_respect_the_symmetries"]
SOLVED = [*SEARCHED, "the_solvers_hints_follow_from_the_rules"]
COUNTED = "counting_rules_out_no_real_position"
MOVING = ["placement", "turn", "jump", "escape", "grey-enters", "grey-stays", "no-undo"]
WINNING = [*MOVING, "troops", "round-win"]

_SECONDS_FOR_A_LOOP = 10.0
_MOST_LAPS = 1000


def _seating(rules: Rules, players: int) -> Seating:
    return Seating(anywhere(rules), usual_seats(players), rules)


def _hunt(
    context: Context, aim: Aim | None, players: int, *, share: float = 1, longest: int | None = None
) -> Hunt:
    """`share` is of the time left. A little is kept back, to report what was found."""
    hunt = Hunt(_seating(context.rules, players), aim, ledger=context.solver, longest=longest)
    return hunt.run(context.budget.share(0.9 * share))


def _hunt_each_count(context: Context, aim: Aim | None) -> list[Hunt]:
    """Until one finds a game. With the same monkeys on the board, more players have no game that two lack."""
    counts = context.players if context.rules.monkeys else context.players[:1]
    hunts: list[Hunt] = []
    for players in counts:
        hunts.append(_hunt(context, aim, players, share=1 if players == counts[-1] else 1 / 2))
        if hunts[-1].found:
            break
    return hunts


def _yes(context: Context, hunt: Hunt, game: Game, *, detail: Message | None = None) -> Outcome:
    return witnessed(game, scope=context.scope(players=[hunt.players], depth=len(game.moves)), detail=detail)


def _no(context: Context, hunts: list[Hunt], players: Iterable[int] | None = None) -> Outcome:
    """No hunt found a game: that is a no only if each of them ruled one out."""
    if open_counts := tuple(hunt.players for hunt in hunts if not hunt.is_ruled_out):
        return unknown(message("findings.undecided", players=open_counts))
    conclude = proved if any(hunt.standing.by_solver for hunt in hunts) else exhausted
    if conclude is proved:  # the solver is told what counting and the checker's formula say
        context.rely_on(*CHECKED)
    scope, by_hand = context.scope(players=players), message("findings.face_down")
    if len(scope.players) > len(hunts) and not context.rules.monkeys:
        by_hand = message("findings.two_for_all", face_down=by_hand)
    return conclude(scope, by_hand=by_hand)


def _answer(context: Context, hunts: list[Hunt]) -> Outcome:
    last = hunts[-1]
    if last.found:
        return _yes(context, last, last.found.game(context.rules, last.players))
    return _no(context, hunts, [hunt.players for hunt in hunts] if context.rules.monkeys else None)


@finding(
    "Can the undo ban alone leave a round stuck?",
    pl="Czy sam zakaz cofania może doprowadzić do pata?",
    rules=MOVING,
    method="search",
    needs=SOLVED,
)
def the_ban_alone_can_leave_a_round_stuck(context: Context) -> Outcome:
    return _answer(context, _hunt_each_count(context, targets.StalemateByBan))


@finding(
    "Can a round become dead, with moves left but no way for anybody to win?",
    pl="Czy partia może stać się martwa: są jeszcze ruchy, ale nikt już nie wygra?",
    rules=WINNING,
    method="search",
    needs=SEARCHED,
)
def a_round_can_become_dead(context: Context) -> Outcome:
    return _answer(context, _hunt_each_count(context, targets.Dead))


@finding(
    "Can a round go on for ever?",
    pl="Czy partia może trwać bez końca?",
    rules=["turn", "jump", "no-undo", "round-win"],
    method="search",
    needs=SEARCHED,
)
def a_round_can_go_on_for_ever(context: Context) -> Outcome:
    if context.rules.repetition:
        return _repetition_ends_every_round(context)
    hunts = _hunt_each_count(context, None)
    if not (line := hunts[-1].found):
        return _answer(context, hunts)
    game = line.game(context.rules, hunts[-1].players)
    start = loop_start(game)
    detail = message("find.loop" if start else "find.loop_to_set_up", count=len(game.moves), start=start)
    return _yes(context, hunts[-1], game, detail=detail)


def _repetition_ends_every_round(context: Context) -> Outcome:
    """The tie proves that the model counts each position that it leaves, and plays no move past the limit.

    A loop of the same game without the limit is also played round and round, to see the model stop it.
    """
    rules, limit = context.rules, context.rules.repetition
    context.rely_on("z3_steps_equal_the_models")
    unlimited = rules.changed(repetition=0)
    hunt = Hunt(_seating(unlimited, context.players[0]), None).run(
        context.budget.at_most(_SECONDS_FOR_A_LOOP)
    )
    if hunt.found and limit <= _MOST_LAPS:
        game = hunt.found.game(unlimited, hunt.players)
        moves = (*game.moves, *game.moves[loop_start(game) :] * limit)
        with suppress(IllegalMoveError):
            detail = message("findings.not_voided", times=limit)
            return witnessed(Game(rules, game.start, moves), detail=detail)
    return proved(context.scope(every_radius=True), by_hand=message("findings.finitely_many", times=limit))


@finding(
    "Is the last grey in the box (the tenth, as printed) ever needed?",
    pl="Czy ostatnia siwa z pudełka (według instrukcji dziesiąta) bywa potrzebna?",
    rules=["box", "troops", "grey-enters", "round-win"],
    method="search",
    needs=[*SEARCHED, "greys_equal_the_escapes_that_brought_one"],
)
def the_last_grey_can_be_needed(context: Context) -> Outcome:
    rules = context.rules
    if not rules.greys:
        return skipped(message("findings.no_greys"))
    board = rules.layout.bare_board()
    anything = Pattern(board, open_fields=frozenset(board.free_fields()))
    totals = {players: allowed_totals(anything, usual_seats(players), rules) for players in context.players}
    most = {players: max(total.greys for total in each) for players, each in totals.items()}
    hunts = []
    for players in (players for players in context.players if most[players] == rules.greys):
        hunts.append(_hunt(context, targets.empty_box, players, share=1 / 2))
        if hunts[-1].found:
            return _answer(context, hunts)
    if hunts:
        return _no(context, hunts)
    context.rely_on(COUNTED)
    detail = message("findings.most_greys", most=max(most.values()), greys=rules.greys)
    return exhausted(context.scope(cases=sum(map(len, totals.values()))), detail=detail)


@finding(
    "Can a player win without having moved?",
    pl="Czy gracz może wygrać, nie wykonawszy żadnego ruchu?",
    rules=[*WINNING, "any-monkey"],
    method="bounded",
    needs=SOLVED,
)
def a_player_can_win_without_moving(context: Context) -> Outcome:
    """The last seat waits longest, and can be given any monkeys: so, is there a win before its turn?"""
    hunts = []
    for players in reversed(context.players):
        hunts.append(hunt := _hunt(context, targets.win, players, share=1 / 2, longest=players - 1))
        if hunt.found:
            game = hunt.found.game(context.rules, players, winning_seat=players)
            return _yes(context, hunt, game, detail=_who_won(game))
    return _no(context, hunts)


@finding(
    "Can a rival's jump make you win?",
    pl="Czy skok rywala może dać ci wygraną?",
    rules=["any-monkey", "escape", "round-win"],
    method="search",
    needs=SOLVED,
)
def a_rivals_jump_can_make_you_win(context: Context) -> Outcome:
    hunts = []
    for players in context.players:
        hunts.append(hunt := _hunt(context, targets.win, players, share=1 / 2))
        if hunt.found:
            next_to_move = len(hunt.found.moves) % players + 1
            game = hunt.found.game(context.rules, players, winning_seat=next_to_move)
            return _yes(context, hunt, game, detail=_who_won(game))
    return _no(context, hunts)


def _who_won(game: Game) -> Message:
    winner = game.match.winner
    assert winner
    seat, mover = game.start.seats.index(winner) + 1, game.positions()[-2].turn
    return message("findings.who_won", seat=seat, mover=mover, move=len(game.moves))
