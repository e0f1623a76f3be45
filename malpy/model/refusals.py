"""Puts into words why the referee does not allow a move. Nothing here decides whether it is legal."""

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.conditions.condition import Clause
from malpy.conditions.logic import TRUE
from malpy.model.moment import Row
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.referee import BAN, Referee
from malpy.model.rows import rows_of
from malpy.model.rules import Rules
from malpy.model.traits import is_as_printed
from malpy.support.errors import Reason
from malpy.support.messages import Message, message


def why_illegal(referee: Referee, move: Move) -> Reason:
    if referee.is_won:
        colour = referee.moment.seats[referee.winners.index(TRUE)]
        return Reason("round-win", message("illegal.after_win", colour=colour.label))
    if isinstance(move, Pass):
        return Reason("turn", _why_no_pass(referee))
    jumps, most = move.jumps(), referee.rules.chain
    if len(jumps) > most:
        return Reason(
            "turn", message("illegal.chain_too_long" if most > 1 else "illegal.no_chain", most=most)
        )
    for jump in jumps:
        offered = [row for row in rows_of(jump) if referee.offers(row)]
        if not offered:
            return _why_not_offered(referee, jump)
        if not any(map(referee.may_jump, offered)):
            return why_barred(referee, offered[0])
        if len(jumps) > 1 and not offered[0].over:
            return Reason("turn", message("illegal.step_in_chain", step=jump))
        if isinstance(jump, Escape):
            return _why_not_that_grey(referee, jump, Escape(move.origin, None, move.via))
        referee = referee.after_jump(offered[0])
    return Reason("turn", message("illegal.not_allowed", move=move))


def why_barred(referee: Referee, row: Row) -> Reason:
    """For a row that is offered, and that some clause bars."""
    rules, now = referee.rules, referee.moment
    clause = next(clause for clause in rules.forbid if referee.bars(row, [clause]))
    if not is_as_printed(clause, rules):
        return _in_its_own_words(clause, rules)
    field = now.outline.field_at(row.origin)
    if clause.rule != BAN:
        return Reason(clause.rule, message("illegal.grey_leaves", field=field))
    last = Jump(now.outline.field_at(now.last_origin), field)
    key = "illegal.same_monkey" if rules.bans_jumper else "illegal.undo"
    return Reason(BAN, message(key, field=field, last=last))


def _in_its_own_words(clause: Clause, rules: Rules) -> Reason:
    if own := rules.own_rule(clause.rule):
        return Reason(own.id, message("illegal.own_rule", rule=own.id, sentence=own.said))
    return Reason(clause.rule, message("illegal.by_clause", key=clause.decides, clause=clause.text))


def _why_no_pass(referee: Referee) -> Message:
    if referee.has_no_move:
        return message("illegal.pass_when_stuck")
    return message("illegal.pass_not_forced" if referee.rules.has_passing else "illegal.no_passing")


def _why_not_offered(referee: Referee, jump: Jump | Escape) -> Reason:
    now, origin = referee.moment, jump.origin
    if not origin.bit & now.taken:
        return Reason("jump", message("illegal.no_monkey", field=origin))
    if origin.bit & now.holding(Token.STONE):
        return Reason("stone", message("illegal.stone_moves"))
    if isinstance(jump, Escape):
        return Reason("escape", message("illegal.no_way_out", field=origin))
    if not rows_of(jump):
        return Reason("jump", message("illegal.not_in_line", origin=origin, landing=jump.landing))
    (row,) = rows_of(jump)
    if gaps := now.outline.fields_in(row.over & now.free):
        return Reason("jump", message("illegal.gap", field=min(gaps, key=origin.steps_to)))
    if row.landing & now.taken:
        return Reason("jump", message("illegal.lands_in_row", field=jump.landing))
    return Reason("jump", message("illegal.step"))


def _why_not_that_grey(referee: Referee, escape: Escape, bare: Escape) -> Reason:
    """`escape` is the move's last jump, and `bare` the whole move without its grey."""
    origin, rules = escape.origin.bit, referee.rules
    if escape.grey is None:
        return Reason("grey-enters", message("illegal.grey_missing", escape=bare))
    if not referee.calls_for_grey(origin):
        return Reason("grey-enters", message("illegal.grey_after_win", escape=bare))
    if not referee.box_has_grey(origin):
        return Reason("box", message("illegal.box_empty", greys=rules.greys))
    if not escape.grey.bit & referee.fields_for_grey(origin, []):
        return Reason("grey-enters", message("illegal.grey_on_token", field=escape.grey))
    barring = (
        each for each in rules.grey_on if not escape.grey.bit & referee.fields_for_grey(origin, [each])
    )
    clause = next(barring, None)
    if clause and not is_as_printed(clause, rules):
        return _in_its_own_words(clause, rules)
    return Reason("grey-enters", _why_not_a_grey_field(escape.grey, rules))


def _why_not_a_grey_field(field: Field, rules: Rules) -> Message:
    keys = {"not-vacated": "illegal.grey_on_vacated", "start": "illegal.grey_off_start"}
    return message(keys.get(str(rules.grey_fields), "illegal.grey_off_targets"), field=field)
