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
from malpy.reach.inquiry import Proof, closure_entry
from malpy.reach.way_back.search import BackwardSearch
from malpy.search.states import Packed
from malpy.support.errors import Reason
from malpy.support.messages import message

_CLOSED_SETS_NAMED = 3


def backward_proof(search: BackwardSearch, case: Case, *, is_wrong_turn: bool = False) -> Proof:
    space, sets = search.back.space, filter(None, [*search.cut_offs.closed_sets, search.cut_offs.home])
    closure = Closure(
        (case.players,),
        tuple(tuple(map(str, space.outline.fields_in(inside & ~space.stones))) for inside in sets),
        tuple(closure_entry(space, state, "but", _not_taken_back(search, state)) for state in search.past),
        colours="".join(space.colours) if space.is_coloured else "",
        seats="".join(case.seats) if space.is_coloured else "",
    )
    if is_wrong_turn:
        said = message("reasons.wrong_turn", turn=case.pattern.turn, players=case.players)
        return Proof(closure, (Reason("turn", said),))
    is_general = plays_alike_for_all(case) and not space.is_coloured
    return Proof(closure, tuple(_reasons(search, case)), _fields_at_stake(search), is_general)


def _not_taken_back(search: BackwardSearch, state: Packed) -> list[str]:
    """The last moves after which no way on from this state is legal."""
    back, past = search.back, search.past
    if state not in past.left:
        return []
    lasts = {back.last(move) for move, before in past.left[state] if before not in past.done}
    return list(map(str, lasts | {back.space.origin.last} if back.is_start(state) else lasts))


def _outside(search: BackwardSearch, inside: int) -> tuple[Field, ...]:
    return tuple(search.back.space.outline.fields_in(search.back.space.everything & ~inside))


def _fields_at_stake(search: BackwardSearch) -> tuple[Field, ...]:
    """The fields that the reasons name: outside the closed sets, or start fields never stood on."""
    back, cut_offs = search.back, search.cut_offs
    if sets := cut_offs.closed_sets[:_CLOSED_SETS_NAMED] or ([cut_offs.home] if cut_offs.home else []):
        return _outside(search, reduce(and_, sets))
    is_telling = len(search.past) > 1 and not back.start
    return _outside(search, reduce(or_, search.past, ~back.start_fields)) if is_telling else ()


def _reasons(search: BackwardSearch, case: Case) -> Iterator[Reason]:
    back, pattern, sets, home = search.back, case.pattern, search.cut_offs.closed_sets, search.cut_offs.home
    boards, has_sets = set(map(back.space.only_board, search.past)), bool(sets or home)
    since = "_since" if case.start else ""
    if region := search.cut_offs.region_never_full:
        yield Reason("grey-enters", message("reasons.region_never_full", fields=tuple(sorted(region.fields))))
    elif not boards and not has_sets:
        yield _no_last_move(case)
    if boards:
        is_barred = isinstance(pattern.last, Jump) and any(search.past.left.values())
        if is_barred and case.rules.has(Trait.PRINTED_BAN):
            yield Reason(BAN, message("reasons.only_by_undoing", last=pattern.last))
        is_the_only_one = len(boards) == 1 and not (has_sets or pattern.last or pattern.open_fields)
        if is_the_only_one and pattern.board.face_down() == back.space.board(*boards).face_down():
            yield Reason("jump", message(f"reasons.no_way_here{since}"))
        else:
            yield Reason(
                "jump", message(f"reasons.few_ways_here{since}", boards=len(boards), has_sets=has_sets)
            )
        if not has_sets and (never := _fields_at_stake(search)):
            yield Reason("placement", message("reasons.never_stood", fields=never))
    elif has_sets and any(totals.monkeys < back.first.monkeys for totals, _ in completions(case)):
        yield Reason("grey-enters", message("reasons.escape_leads_to_sets"))
    for inside in sets[:_CLOSED_SETS_NAMED]:
        facts = {"starts": (inside & back.start_fields).bit_count(), "placed": back.first.monkeys}
        yield Reason("jump", message(f"reasons.never_left{since}", fields=_outside(search, inside), **facts))
    if home:
        yield Reason("jump", message(f"reasons.never_entered{since}", fields=_outside(search, home)))
    if len(sets) > _CLOSED_SETS_NAMED:
        yield Reason("jump", message("reasons.more_sets", count=len(sets) - _CLOSED_SETS_NAMED))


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
