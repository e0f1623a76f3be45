"""The skeleton judges every move that the checker proposes. One that it did not propose would slip by."""

import random
from itertools import chain, pairwise

from malpy.board.tokens import COLOURS
from malpy.checker.entries import ends_of
from malpy.checker.judge import Judge
from malpy.checker.links import turned
from malpy.checker.objections import InvalidError
from malpy.checker.question import Case, anywhere
from malpy.claims import Context, Outcome, guarantee, refuted, tested
from malpy.model import moving
from malpy.model.position import Position
from malpy.model.rules import Rules
from malpy.search.playouts import playout, random_set_up
from malpy.support.messages import message

from ._trials import RULES_OF_A_MOVE

_GAMES, _MOVES = 3, 40


@guarantee(
    "The certificate checker finds each move of a game, forwards and backwards, whatever colours it sees.",
    pl="Weryfikator certyfikatów znajduje każdy ruch rozgrywki, naprzód i wstecz, bez względu na to, "
    "które kolory widzi.",
    rules=RULES_OF_A_MOVE,
    method="sampling",
    needs=["counting_rules_out_no_real_position"],
)
def the_checker_misses_no_move(context: Context) -> Outcome:
    rules, chance, samples = context.rules, random.Random(0), 0
    for players in context.players * _GAMES:
        for before, after in pairwise(playout(random_set_up(rules, players, chance), chance, _MOVES)):
            context.check_time()
            shown = "".join(chance.sample(COLOURS, chance.choice((0, 1, len(COLOURS)))))
            if not _is_found(rules, before.position, after.position, shown):
                return refuted(after.game(), detail=message("ties.checker_misses", move=after.moves[-1]))
            samples += 1
    return tested(context.scope(samples=samples))


def _is_found(rules: Rules, before: Position, after: Position, shown: str) -> bool:
    case = Case(anywhere(rules), before.seats, rules)
    try:
        judge = Judge(case, shown)
    except InvalidError:  # these rules let no colour be hidden
        judge = Judge(case, "".join(COLOURS))
    links, old, new = judge.links, judge.palette.number(before.board), judge.palette.number(after.board)
    won = moving.winner(after, rules) is not None
    backwards = (
        turned(rows) for board, rows in chain(links.escapes_back(new), links.jumps_back(new)) if board == old
    )
    forwards = (
        rows for board, rows in links.departures(old) if board == new or (rows and not rows[-1].landing)
    )
    return (won or judge.palette.may_go_on(new)) and all(
        any(
            links.last(rows) == after.last and (new, won) in judge.results(old, before.turn, lasts, rows)
            for rows in proposed
        )
        for proposed, lasts in ((backwards, None), (forwards, [ends_of(before.last)]))
    )
