"""Turns a search that ran out of boards into a certificate's closure, and into sentences for a player."""

from collections.abc import Iterator
from functools import reduce
from operator import and_, or_

from malpy.board.field import Field
from malpy.checker.certificate import Closure
from malpy.checker.completions import completions
from malpy.checker.question import Case
from malpy.model.move import Jump
from malpy.model.position import Last
from malpy.model.referee import BAN
from malpy.model.traits import Trait
from malpy.reach.cases import plays_alike_for_all
from malpy.reach.inquiry import Proof
from malpy.reach.way_back.search import BackwardSearch
from malpy.search.states import Packed
from malpy.support.errors import Reason
from malpy.support.messages import message

_CLOSED_SETS_NAMED = 3


def proof_from(search: BackwardSearch, case: Case, *, turn_is_at_fault: bool = False) -> Proof:
    space, closed = search.back.space, search.cut_offs.closed_fields
    sets = (space.outline.fields_in(each & ~space.stones) for each in [*closed.sets, closed.home] if each)
    closure = Closure(
        (case.players,),
        tuple(tuple(map(str, fields)) for fields in sets),
        tuple(_entry(search, state) for state in search.past),
        colours="".join(space.colours) if space.is_coloured else "",
        seats="".join(case.seats) if space.is_coloured else "",
    )
    if turn_is_at_fault:
        said = message("reasons.wrong_turn", turn=case.pattern.turn, players=case.players)
        return Proof(closure, (Reason("turn", said),))
    is_general = plays_alike_for_all(case) and not space.is_coloured
    return Proof(closure, tuple(_reasons(search, case)), tuple(_fields_at_stake(search)), is_general)


def _entry(search: BackwardSearch, state: Packed) -> str:
    """`but` has the last moves that were not taken back, since no way on from here may follow them."""
    back, space = search.back, search.back.space
    words = [space.text(state)] + [f"turn={space.turn(state)}"] * space.keeps_turn
    if state in search.past.left:
        lasts = {
            back.last(move) for move, before in search.past.left[state] if before not in search.past.done
        }
        lasts |= {space.origin.last} if back.is_start(state) else set()
        words += ["but=" + ",".join(sorted(map(str, lasts)))] * bool(lasts)
    return " ".join(words)


def _outside(search: BackwardSearch, inside: int) -> tuple[Field, ...]:
    return tuple(search.back.shape.outline.fields_in(search.back.shape.outline.everywhere & ~inside))


def _fields_at_stake(search: BackwardSearch) -> tuple[Field, ...]:
    """The fields that the reasons name: outside the closed sets, or start fields never stood on."""
    back, closed = search.back, search.cut_offs.closed_fields
    if sets := closed.sets[:_CLOSED_SETS_NAMED] or ([closed.home] if closed.home else []):
        return _outside(search, reduce(and_, sets))
    stood_on = reduce(or_, search.past, 0)
    is_telling = len(search.past) > 1 and not back.start
    return tuple(back.shape.outline.fields_in(back.start_fields & ~stood_on)) if is_telling else ()


def _reasons(search: BackwardSearch, case: Case) -> Iterator[Reason]:
    back, pattern, closed = search.back, case.pattern, search.cut_offs.closed_fields
    boards, has_sets = len(set(map(back.space.only_board, search.past))), bool(closed.sets or closed.home)
    since = "_since" if case.start else ""
    if region := search.cut_offs.region_never_full:
        yield Reason("grey-enters", message("reasons.region_never_full", fields=tuple(sorted(region.fields))))
    elif not boards and not has_sets:
        yield _no_last_move(case)
    if boards:
        is_barred = isinstance(pattern.last, Jump) and any(search.past.left.values())
        if is_barred and case.rules.has(Trait.PRINTED_BAN):
            yield Reason(BAN, message("reasons.only_by_undoing", last=pattern.last))
        is_the_only_one = boards == 1 and not (has_sets or pattern.last or pattern.open_fields)
        if (
            is_the_only_one
            and pattern.board.face_down() == back.space.board(next(iter(search.past))).face_down()
        ):
            yield Reason("jump", message(f"reasons.no_way_here{since}"))
        else:
            yield Reason("jump", message(f"reasons.few_ways_here{since}", boards=boards, has_sets=has_sets))
        if not has_sets and (never := _fields_at_stake(search)):
            yield Reason("placement", message("reasons.never_stood", fields=never))
    elif has_sets and any(totals.monkeys < back.first.monkeys for totals, _ in completions(case)):
        yield Reason("grey-enters", message("reasons.escape_leads_to_sets"))
    for inside in closed.sets[:_CLOSED_SETS_NAMED]:
        facts = {"starts": (inside & back.start_fields).bit_count(), "placed": back.first.monkeys}
        yield Reason("jump", message(f"reasons.never_left{since}", fields=_outside(search, inside), **facts))
    if closed.home:
        yield Reason("jump", message(f"reasons.never_entered{since}", fields=_outside(search, closed.home)))
    if len(closed.sets) > _CLOSED_SETS_NAMED:
        yield Reason("jump", message("reasons.more_sets", count=len(closed.sets) - _CLOSED_SETS_NAMED))


def _no_last_move(case: Case) -> Reason:
    last = case.pattern.last
    if last is Last.NONE and case.start:
        return Reason("turn", message("faults.not_the_start"))
    if last is Last.NONE:
        return Reason("placement", message("reasons.no_set_up"))
    if last is Last.PASS:
        return Reason("turn", message("reasons.no_pass"))
    if isinstance(last, Jump):
        return Reason("jump", message("reasons.no_such_jump", last=last))
    if last is Last.OUT or all(totals.won for totals, _ in completions(case)):
        return Reason("escape", message("reasons.no_escape"))
    return Reason("jump", message("reasons.no_way_here_since" if case.start else "reasons.no_way_here"))
