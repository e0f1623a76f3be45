"""Turns a search that ran to its end into a certificate's closure, and into sentences for a player."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from malpy.checker.certificate import Closure
from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.move import Jump
from malpy.model.position import Last
from malpy.reach.backwards import A_JUMP, NOTHING, Demand, Node
from malpy.reach.search import BackwardSearch, Key
from malpy.reach.seating import Seating
from malpy.reach.standing import Proof
from malpy.support.errors import Reason
from malpy.support.messages import message

_CLOSED_SETS_NAMED = 3


def proof_from(search: BackwardSearch, seating: Seating) -> Proof:
    closure = _closure(search, (seating.players,))
    return Proof(
        (closure,), tuple(_reasons(search, seating)), tuple(_fields_at_stake(search)), search.players > 1
    )


def _closure(search: BackwardSearch, players: tuple[int, ...]) -> Closure:
    geometry = search.backwards.geometry
    sets = filter(None, [*search.closed_fields.sets, search.closed_fields.home])
    closed = (geometry.unpack(inside & ~geometry.stones) for inside in sets)
    boards = tuple(_entry(search, key, demand) for key, demand in search.met.items())
    return Closure(players, tuple(tuple(map(str, inside)) for inside in closed), boards)


def _entry(search: BackwardSearch, key: Key, demand: Demand) -> str:
    tokens, greys, moves_to_come = key
    shape = search.backwards.geometry
    words = [shape.text({Token.FACE_DOWN: tokens & ~shape.stones, Token.GREY: greys})]
    if search.players > 1:
        words.append(f"turn={(search.turn - 1 - moves_to_come) % search.players + 1}")
    if unexplored := _unexplored(search, key, demand):
        words.append("but=" + ",".join(unexplored))
    return " ".join(words)


def _unexplored(search: BackwardSearch, key: Key, demand: Demand) -> list[str]:
    """The last moves that the search had no need to take back, since the ban rules out what followed."""
    if demand == NOTHING:
        return []
    back, (tokens, greys, _) = search.backwards, key
    escapes = back.placed - (tokens & ~greys & ~back.geometry.stones).bit_count()
    moves = (node.move for node in back.earlier(Node(tokens, greys, escapes, None, None)))
    lasts = {str(back.last(move)) for move in moves if move and not back.meets(move, demand)}
    return sorted(lasts | {str(Last.NONE)} if demand == A_JUMP else lasts)


def _fields_at_stake(search: BackwardSearch) -> list[Field]:
    """The fields that the reasons name: outside the closed sets, or start fields never stood on."""
    back = search.backwards
    if sets := search.closed_fields.sets[:_CLOSED_SETS_NAMED]:
        return back.geometry.unpack(back.geometry.everything & ~reduce(int.__and__, sets))
    if home := search.closed_fields.home:
        return back.geometry.unpack(back.geometry.everything & ~home)
    visited = reduce(or_, (tokens for tokens, _, _ in search.met), 0)
    return back.geometry.unpack(back.start & ~visited) if len(search.met) > 1 and not back.origin else []


def _reasons(search: BackwardSearch, seating: Seating) -> Iterator[Reason]:
    back, pattern = search.backwards, seating.pattern
    boards, sets = len({key[:2] for key in search.met}), search.closed_fields.sets
    home = search.closed_fields.home
    if region := search.region_never_full:
        yield Reason(
            "grey-enters", message("possible.region_never_full", fields=tuple(sorted(region.fields)))
        )
        if not boards and not sets and not home:
            return
    if seating.start:
        yield from _reasons_since(search, seating, boards)
        return
    if search.players > 1:
        yield Reason("turn", message("possible.wrong_turn", turn=search.turn, players=search.players))
    elif not boards and not sets and not home:
        yield _no_last_move(seating)
    elif boards:
        if isinstance(pattern.last, Jump) and any(
            _unexplored(search, *entry) for entry in search.met.items()
        ):
            yield Reason("no-undo", message("possible.only_by_undoing", last=pattern.last))
        if boards == 1 and not sets and not home and pattern.last is None and not pattern.open_fields:
            yield Reason("jump", message("possible.no_way_here"))
        else:
            yield Reason(
                "jump",
                message("possible.island_and_sets" if sets or home else "possible.island", boards=boards),
            )
        if not sets and not home and (never := _fields_at_stake(search)):
            yield Reason("placement", message("possible.never_stood", fields=tuple(never)))
    if (
        (sets or home)
        and not boards
        and any(totals.monkeys < back.placed for totals, _ in seating.completions())
    ):
        yield Reason("grey-enters", message("possible.escape_leads_to_sets"))
    for inside in sets[:_CLOSED_SETS_NAMED]:
        outside = tuple(back.geometry.unpack(back.geometry.everything & ~inside))
        facts = {"fields": outside, "starts": (inside & back.start).bit_count(), "placed": back.placed}
        yield Reason("jump", message("possible.closed_fields", **facts))
    if home:
        outside = tuple(back.geometry.unpack(back.geometry.everything & ~home))
        yield Reason("jump", message("possible.never_entered", fields=outside))
    if len(sets) > _CLOSED_SETS_NAMED:
        yield Reason("jump", message("possible.more_sets", count=len(sets) - _CLOSED_SETS_NAMED))


def _reasons_since(search: BackwardSearch, seating: Seating, boards: int) -> Iterator[Reason]:
    """The same for a search that went back towards a given start."""
    shape, closed = search.backwards.geometry, search.closed_fields
    if boards:
        key = "possible.island_and_sets_since" if closed.sets or closed.home else "possible.island_since"
        yield Reason("jump", message(key, boards=boards))
    elif not closed.sets and not closed.home:
        is_start = seating.pattern.last is Last.NONE
        yield Reason("turn", message("faults.not_the_start")) if is_start else _no_last_move(seating)
    for inside in closed.sets[:_CLOSED_SETS_NAMED]:
        outside = tuple(shape.unpack(shape.everything & ~inside))
        yield Reason("jump", message("possible.never_left_since", fields=outside))
    if closed.home:
        outside = tuple(shape.unpack(shape.everything & ~closed.home))
        yield Reason("jump", message("possible.never_entered_since", fields=outside))


def _no_last_move(seating: Seating) -> Reason:
    last = seating.pattern.last
    if last is Last.PASS:
        return Reason("turn", message("possible.no_pass"))
    if last is Last.NONE:
        return Reason("placement", message("possible.no_set_up"))
    if isinstance(last, Jump):
        return Reason("jump", message("possible.no_such_jump", last=last))
    return Reason("escape", message("possible.no_escape"))
