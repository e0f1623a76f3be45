"""Turns a search that ran to its end into a certificate's closure, and into sentences for a player."""

from collections.abc import Collection, Iterator
from functools import reduce
from operator import or_

from malpy.checker.certificate import BOARDS_LIMIT, CLOSED_SETS_LIMIT, Closure
from malpy.model.field import Field
from malpy.model.move import Jump
from malpy.model.position import Last
from malpy.reach.backwards import A_JUMP, NOTHING, Demand, Node
from malpy.reach.search import BackwardSearch, Key
from malpy.reach.seating import Seating
from malpy.search.bitboard import Geometry
from malpy.support.errors import Reason
from malpy.support.messages import message

_CLOSED_SETS_NAMED = 3


def fits_a_certificate(searches: Collection[BackwardSearch]) -> bool:
    boards = sum(len(search.met) for search in searches)
    return boards <= BOARDS_LIMIT and sum(len(s.closed_fields.sets) for s in searches) <= CLOSED_SETS_LIMIT


def closure(search: BackwardSearch, players: tuple[int, ...]) -> Closure:
    geometry = search.backwards.geometry
    sets = filter(None, [*search.closed_fields.sets, search.closed_fields.home])
    closed = (geometry.unpack(inside & ~geometry.stones) for inside in sets)
    boards = tuple(_entry(search, key, demand) for key, demand in search.met.items())
    return Closure(players, tuple(tuple(map(str, inside)) for inside in closed), boards)


def _entry(search: BackwardSearch, key: Key, demand: Demand) -> str:
    tokens, greys, moves_to_come = key
    words = [_board_text(search.backwards.geometry, tokens, greys)]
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


def _board_text(geometry: Geometry, tokens: int, greys: int) -> str:
    signs = ["."] * len(geometry.bit)
    while tokens:
        index = tokens.bit_length() - 1
        bit = 1 << index
        signs[index] = "x" if greys & bit else "@" if bit & geometry.stones else "m"
        tokens ^= bit
    text, at = [], 0
    for row in geometry.layout.rows:
        text.append("".join(signs[at : at + len(row)]))
        at += len(row)
    return "/".join(text)


def fields_at_stake(search: BackwardSearch) -> list[Field]:
    """The fields that the reasons name: outside the closed sets, or start fields never stood on."""
    back = search.backwards
    if sets := search.closed_fields.sets[:_CLOSED_SETS_NAMED]:
        return back.geometry.unpack(back.geometry.everything & ~reduce(int.__and__, sets))
    if home := search.closed_fields.home:
        return back.geometry.unpack(back.geometry.everything & ~home)
    visited = reduce(or_, (tokens for tokens, _, _ in search.met), 0)
    return back.geometry.unpack(back.start & ~visited) if len(search.met) > 1 else []


def reasons(search: BackwardSearch, seating: Seating) -> Iterator[Reason]:
    back, pattern = search.backwards, seating.pattern
    boards, sets = len({key[:2] for key in search.met}), search.closed_fields.sets
    home = search.closed_fields.home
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
        if not sets and not home and (never := fields_at_stake(search)):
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


def _no_last_move(seating: Seating) -> Reason:
    last = seating.pattern.last
    if last is Last.PASS:
        return Reason("turn", message("possible.no_pass"))
    if last is Last.NONE:
        return Reason("placement", message("possible.no_set_up"))
    if isinstance(last, Jump):
        return Reason("jump", message("possible.no_such_jump", last=last))
    return Reason("escape", message("possible.no_escape"))
