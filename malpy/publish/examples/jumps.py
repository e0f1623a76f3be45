"""Candidate scenes about single moves, the best first. The model then decides which are shown."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import chain

from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Field, fields_between
from malpy.model.jumping import is_grey_leaving, jumps_from, landing, offered_jumps
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.moving import after, greys_in_box, legal_jumps
from malpy.model.position import Position
from malpy.model.rules import Rules, named_rules
from malpy.notation import wording
from malpy.notation.given import as_position
from malpy.publish.examples.positions import completed, is_sound, lone_jumps, stock
from malpy.publish.examples.scenes import Scene, round_from, scene
from malpy.support.messages import message

Scenes = Iterator[Scene]

# With ten greys the 37-field board is too full for `lone_jumps`.
_CROWDED_LONE_JUMP = "x.xx/.x.../..x.../x..@.../.x.x.y/...x./.r.x players=2 last=a2-a4"


def played(rules: Rules, position: Position, moves: list[Move], key: str, **facts: object) -> Scene:
    return scene(rules, message(f"example.{key}", **facts), round_from(position, moves))


def landings(rules: Rules) -> Iterator[tuple[Position, Jump, tuple[Field, ...]]]:
    """Each legal jump that lands on the board, with the row that it clears."""
    for position, jumps in stock(rules):
        for jump in jumps:
            if isinstance(jump, Jump):
                yield position, jump, fields_between(jump.origin, jump.landing) or ()


def escapes(
    rules: Rules, where: Callable[[Position, Rules], bool] = lambda *_: True, players: int = 2
) -> Iterator[tuple[Position, Escape]]:
    """Each legal escape from such positions, with its grey if one comes."""
    for position, jumps in stock(rules, players):
        for jump in jumps if where(position, rules) else ():
            if isinstance(jump, Escape) and isinstance(whole := completed(position, jump, rules), Escape):
                yield position, whole


def over_a_row(rules: Rules) -> Scenes:
    for shortest in (2, 1):
        for position, jump, row in landings(rules):
            if len(row) >= shortest:
                yield played(rules, position, [jump], "over_a_row", row=len(row))


def over_the_stone(rules: Rules) -> Scenes:
    for position, jump, row in landings(rules):
        if set(rules.layout.stones) & set(row):
            yield played(rules, position, [jump], "over_the_stone")


def stone_jumps(rules: Rules) -> Scenes:
    for position, _ in stock(rules):
        for stone in rules.layout.stones:
            for jump in jumps_from(position, stone):
                yield played(rules, position, [jump], "stone_jumps")


def into_the_row(rules: Rules) -> Scenes:
    for position, jump, row in landings(rules):
        if len(row) > 1:
            yield played(rules, position, [Jump(jump.origin, row[1])], "into_the_row", origin=jump.origin)


def _next_to_a_free_field(rules: Rules) -> Iterator[tuple[Position, Field, tuple[Field, ...]]]:
    """Each monkey with a free neighbour, and the three fields that way."""
    for position, _ in stock(rules):
        for origin in position.board.monkeys():
            for way in DIRECTIONS:
                line = (free := origin.step(way), beyond := free.step(way), beyond.step(way))
                if not free.in_forest and free not in position.board:
                    yield position, origin, line


def a_step(rules: Rules) -> Scenes:
    for position, origin, (free, *_) in _next_to_a_free_field(rules):
        yield played(rules, position, [Jump(origin, free)], "a_step", origin=origin, field=free)


def over_a_free_field(rules: Rules) -> Scenes:
    for position, origin, (_, token, end) in _next_to_a_free_field(rules):
        if token in position.board and not end.in_forest and end not in position.board:
            yield played(
                rules, position, [Jump(origin, end)], "over_a_free_field", origin=origin, field=token
            )


def unseen(rules: Rules) -> Scenes:
    return (replace(each, face_down=True) for each in _recaptioned(over_a_row(rules), "unseen"))


def grey_among_unseen(rules: Rules) -> Scenes:
    return (replace(each, face_down=True) for each in _recaptioned(grey_jumps(rules), "grey_among_unseen"))


def _recaptioned(scenes: Scenes, key: str) -> Scenes:
    return (scene(each.rules, message(f"example.{key}"), *each.record.rounds) for each in scenes)


def a_rivals_monkey(rules: Rules) -> Scenes:
    for position, jump, _ in landings(rules):
        mover, owner = position.seats[position.turn - 1], position.board[jump.origin]
        if owner in position.seats and owner is not mover:
            yield played(rules, position, [jump], "a_rivals_monkey", mover=mover.label, owner=owner.label)


def two_jumps(rules: Rules) -> Iterator[tuple[Position, Jump, Jump | Escape]]:
    for position, jump, _ in landings(rules):
        following = after(position, jump)
        for reply in legal_jumps(following, rules):
            yield position, jump, completed(following, reply, rules)


def in_turn(rules: Rules) -> Scenes:
    for position, jump, reply in two_jumps(rules):
        if isinstance(reply, Jump):
            yield played(rules, position, [jump, reply], "in_turn")


def needless_pass(rules: Rules) -> Scenes:
    for position, _, _ in landings(rules):
        yield played(rules, position, [Pass()], "needless_pass")


def only_the_banned_jump(rules: Rules) -> Scenes:
    is_usual_board = rules.layout.bare_board() == named_rules().layout.bare_board()
    known = [as_position(_CROWDED_LONE_JUMP, rules)] if is_usual_board else []
    for position in chain(known, lone_jumps(rules)):
        offered = [jump for jump in offered_jumps(position) if not is_grey_leaving(position, jump)]
        if len(offered) == 1 and is_sound(position, rules):
            yield played(rules, position, [Pass()], "only_the_banned_jump", last=position.last)


def straight_back(rules: Rules) -> Scenes:
    for position, jump, _ in landings(rules):
        yield played(rules, position, [jump, jump.reversed()], "straight_back", jump=jump)


def same_monkey_again(rules: Rules) -> Scenes:
    for position, jump, _ in landings(rules):
        following = after(position, jump)
        for again in jumps_from(following, jump.landing):
            if again != jump.reversed():
                moves: list[Move] = [jump, completed(following, again, rules)]
                yield played(rules, position, moves, "same_monkey_again", jump=jump)


def back_after_a_jump(rules: Rules) -> Scenes:
    return _back_after(rules, Jump, "back_after_a_jump")


def back_after_an_escape(rules: Rules) -> Scenes:
    return _back_after(rules, Escape, "back_after_an_escape")


def _back_after(rules: Rules, kind: type, key: str) -> Scenes:
    for position, jump, reply in two_jumps(rules):
        if not isinstance(reply, kind) or reply.origin == jump.landing:
            continue
        if jump.reversed() in jumps_from(after(after(position, jump), reply), jump.landing):
            yield played(rules, position, [jump, reply, jump.reversed()], key, jump=jump)


def to_the_forest(rules: Rules) -> Scenes:
    for position, escape in escapes(rules):
        yield played(rules, position, [escape], "to_the_forest", origin=escape.origin)


def into_a_gap(rules: Rules) -> Scenes:
    """An escape along a line that goes on beyond the forest."""
    for position, escape in escapes(rules) if wording.facts(rules)["has_gaps"] else ():
        for way in DIRECTIONS:
            end = landing(position, escape.origin, way)
            if end and end.in_forest and not end.step(way).in_forest:
                yield played(rules, position, [escape], "into_a_gap", origin=escape.origin)


def short_of_the_forest(rules: Rules) -> Scenes:
    for position, jump, _ in landings(rules):
        if Escape(jump.origin) not in jumps_from(position, jump.origin):
            yield played(rules, position, [Escape(jump.origin)], "short_of_the_forest", origin=jump.origin)


def with_a_grey(rules: Rules) -> Iterator[tuple[Position, Escape]]:
    return ((position, escape) for position, escape in escapes(rules) if escape.grey)


def grey_enters(rules: Rules) -> Scenes:
    for position, escape in with_a_grey(rules):
        yield played(rules, position, [escape], "grey_enters", origin=escape.origin, field=escape.grey)


def grey_left_out(rules: Rules) -> Scenes:
    for position, escape in with_a_grey(rules):
        yield played(rules, position, [Escape(escape.origin)], "grey_left_out", origin=escape.origin)


def grey_on_vacated(rules: Rules) -> Scenes:
    for position, escape in with_a_grey(rules):
        move = Escape(escape.origin, escape.origin)
        yield played(rules, position, [move], "grey_on_vacated", field=escape.origin)


def grey_on_one_of(rules: Rules, fields: Collection[Field]) -> Scenes:
    for position, escape in with_a_grey(rules):
        for field in [free for free in position.board.free_fields() if free in fields][-1:]:
            yield played(rules, position, [Escape(escape.origin, field)], "grey_on", field=field)


def grey_off_its_fields(rules: Rules) -> Scenes:
    return grey_on_one_of(rules, set(rules.layout.monkey_fields) - set(rules.grey_targets))


def grey_from_the_box(rules: Rules) -> Scenes:
    for position, escape in with_a_grey(rules):
        left = greys_in_box(position.board, rules) - 1
        yield played(rules, position, [escape], "grey_from_the_box", left=left)


def _box_is_empty(position: Position, rules: Rules) -> bool:
    return not greys_in_box(position.board, rules)


def no_grey_in_the_box(rules: Rules) -> Scenes:
    for position, escape in escapes(rules, _box_is_empty):
        yield played(rules, position, [escape], "no_grey_in_the_box")


def no_grey_follows(rules: Rules) -> Scenes:
    return _recaptioned(no_grey_in_the_box(rules), "no_grey_follows")


def grey_from_an_empty_box(rules: Rules) -> Scenes:
    """Where this box cannot run out, the scene is played with a smaller one."""
    for supply in (rules, rules.changed(greys=0)):
        for position, escape in escapes(supply, _box_is_empty):
            move = Escape(escape.origin, escape.origin)
            yield played(supply, position, [move], "grey_from_an_empty_box")


def grey_jumps(rules: Rules) -> Scenes:
    for position, jump, _ in landings(rules):
        if position.board[jump.origin] is Token.GREY:
            yield played(rules, position, [jump], "grey_jumps", origin=jump.origin, landing=jump.landing)


def grey_leaves(rules: Rules) -> Scenes:
    for position, _ in stock(rules):
        for grey in position.board.fields_of(Token.GREY):
            if Escape(grey) in jumps_from(position, grey):
                yield played(rules, position, [Escape(grey)], "grey_leaves", origin=grey)
