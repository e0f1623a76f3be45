"""Candidate scenes about placements, rounds and matches, the best first."""

from collections.abc import Iterator
from dataclasses import replace

from malpy.model.board import Token
from malpy.model.jumping import offered_jumps
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Move, Place
from malpy.model.moving import after, greys_in_box, winner
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.notation.wording import colours_used
from malpy.publish.examples.jumps import Scenes, escapes, played, two_jumps
from malpy.publish.examples.positions import placement
from malpy.publish.examples.scenes import Scene, round_from, scene
from malpy.records.record import RecordedRound
from malpy.support.messages import message

_TWO = usual_seats(2)
_MOST_ROUNDS = 10
_MOST_REPEATS = 6


def placed(rules: Rules, seats: Seats, steps: list[Place], key: str, **facts: object) -> Scene:
    return scene(rules, message(f"example.{key}", **facts), round_from(seats, steps))


def troops_of(rules: Rules, players: int) -> Scene:
    seats = usual_seats(players)
    facts = {"players": players, "troop": rules.troop(players)}
    return placed(rules, seats, placement(rules, seats), "troops_of", **facts)


def troops(rules: Rules) -> Scenes:
    yield troops_of(rules, min(3, max(rules.player_counts)))


def most_players(rules: Rules) -> Scenes:
    yield troops_of(rules, max(rules.player_counts))


def stray_colour(rules: Rules) -> Scenes:
    if Token.BLUE in colours_used(rules):
        yield placed(rules, _TWO, [Place(Token.BLUE, rules.start_fields[0])], "stray_colour")


def ownerless_last(rules: Rules) -> Scenes:
    yield placed(rules, usual_seats(5), placement(rules, usual_seats(5)), "ownerless_last")


def ownerless_first(rules: Rules) -> Scenes:
    yield placed(rules, usual_seats(5), [Place(Token.WHITE, rules.start_fields[0])], "ownerless_first")


def ownerless_escapes(rules: Rules) -> Scenes:
    for position, escape in escapes(rules, players=5):
        if position.board[escape.origin] is Token.WHITE:
            yield played(rules, position, [escape], "ownerless_escapes")


def yellow_first(rules: Rules) -> Scenes:
    yield placed(rules, _TWO[::-1], placement(rules, _TWO[::-1])[:1], "yellow_first")


def stray_leader(rules: Rules) -> Scenes:
    if Token.BLUE in colours_used(rules):
        yield placed(rules, (Token.RED, Token.BLUE), [], "stray_leader")


def by_turns(rules: Rules) -> Scenes:
    yield placed(rules, _TWO, placement(rules, _TWO), "by_turns", monkeys=rules.monkeys_placed(2))


def placed_unseen(rules: Rules) -> Scenes:
    yield replace(placed(rules, _TWO, placement(rules, _TWO), "placed_unseen"), face_down=True)


def off_start(rules: Rules) -> Scenes:
    first = placement(rules, _TWO)[0]
    for field in rules.layout.monkey_fields:
        if field not in rules.start_fields:
            yield placed(rules, _TWO, [replace(first, field=field)], "placed_on", field=field)


def on_a_taken_field(rules: Rules) -> Scenes:
    first, second, *_ = placement(rules, _TWO)
    yield placed(
        rules, _TWO, [first, replace(second, field=first.field)], "on_a_taken_field", field=first.field
    )


def received_monkey(rules: Rules) -> Scenes:
    yield placed(rules, _TWO, [Place(Token.YELLOW, rules.start_fields[0])], "received_monkey")


def crazy_pass(rules: Rules) -> Scenes:
    return received_monkey(rules.changed(crazy=True))


def crazy_hand_overdrawn(rules: Rules) -> Scenes:
    """Red holds one yellow monkey and yellow one red, so the second of either is one too many."""
    variant = rules.changed(crazy=True)
    colours = (Token.YELLOW, Token.RED, Token.YELLOW) if rules.troop(2) > 1 else (Token.RED,)
    steps = [Place(colour, field) for colour, field in zip(colours, rules.start_fields, strict=False)]
    yield placed(variant, _TWO, steps, "second_received" if len(steps) > 1 else "given_away")


def _has_a_last_monkey(position: Position, _: Rules) -> bool:
    return any(position.board.count(colour) == 1 for colour in position.seats)


def wins(rules: Rules, players: int = 2) -> Iterator[tuple[Position, Escape, Token]]:
    for position, escape in escapes(rules, _has_a_last_monkey, players):
        if colour := winner(position.board.lift(escape.origin), position.seats):
            yield position, escape, colour


def won_by_a_rival(rules: Rules) -> Scenes:
    for position, escape, colour in wins(rules):
        rival = next(seat for seat in position.seats if seat is not colour)
        start = replace(position, turn=position.seats.index(rival) + 1)
        yield played(rules, start, [escape], "won_by_a_rival", mover=rival.label, owner=colour.label)


def won_without_a_grey(rules: Rules) -> Scenes:
    """With a grey still in the box. More players have smaller troops, and so win before it is empty."""
    for players in sorted({2, max(rules.player_counts)}):
        for position, escape, _ in wins(rules, players):
            if greys_in_box(position.board, rules):
                yield played(rules, position, [Escape(escape.origin)], "won_without_a_grey")


def jump_after_the_win(rules: Rules) -> Scenes:
    for position, escape, _ in wins(rules):
        won = after(position, escape)
        for jump in [*offered_jumps(won), Escape(won.board.monkeys()[0])]:
            yield played(rules, position, [escape, jump], "jump_after_the_win")


def _won_rounds(rules: Rules, count: int) -> Iterator[list[RecordedRound]]:
    """The same ending so many times over, each with the seats that are then due."""
    for position, escape, _ in wins(rules) if count <= _MOST_ROUNDS else ():
        rounds = []
        for _ in range(count):
            rounds.append(round_from(position, [escape]))
            following = Match(rules, Round(rules, after(position, escape))).next_seats()
            position = replace(position, seats=following)
        yield rounds


def one_round_won(rules: Rules) -> Scenes:
    for rounds in _won_rounds(rules, 1):
        yield scene(rules, message("example.one_round_won"), *rounds)


def match_won(rules: Rules) -> Scenes:
    for rounds in _won_rounds(rules, rules.bananas):
        yield scene(rules, message("example.match_won", bananas=rules.bananas), *rounds)
    yield from one_round_won(rules)


def round_after_the_match(rules: Rules) -> Scenes:
    """A match too long to show is played for one banana."""
    short = rules if rules.bananas <= _MOST_ROUNDS else rules.changed(bananas=1)
    for rounds in _won_rounds(short, short.bananas):
        yield scene(short, message("example.round_after_the_match"), *rounds, round_from(None))


def second_round(rules: Rules) -> Scenes:
    for position, escape, colour in wins(rules):
        for seats in (_TWO, _TWO[::-1]):
            caption = message("example.second_round", starter=seats[0].label, winner=colour.label)
            first = round_from(replace(position, seats=seats), [escape])
            yield scene(rules, caption, first, round_from(None))


def colours_changed(rules: Rules) -> Scenes:
    for rounds in _won_rounds(rules, 1) if Token.BLUE in colours_used(rules) else ():
        yield scene(rules, message("example.colours_changed"), *rounds, round_from((Token.RED, Token.BLUE)))


def crazy_second_round(rules: Rules) -> Scenes:
    """With three players, so that left and right differ: the starter's new monkey comes from the left."""
    variant = rules.changed(crazy=True, bananas=max(2, rules.bananas))
    for position, escape, _ in wins(variant, 3):
        first, second, _ = Match(variant, Round(variant, after(position, escape))).next_seats()
        caption = message("example.crazy_second_round", starter=first.label, giver=second.label)
        opening = round_from(None, [Place(second, rules.start_fields[0])])
        yield scene(variant, caption, round_from(position, [escape]), opening)


def round_in_circles(rules: Rules) -> Scenes:
    """Two monkeys go to and fro until the limit on repetition is reached, or else the lowest limit."""
    limited = rules.changed(repetition=rules.repetition or 2)
    for start, jump, reply in two_jumps(rules) if limited.repetition <= _MOST_REPEATS else ():
        if isinstance(reply, Jump) and reply.origin != jump.landing:
            moves: list[Move] = [jump, reply, jump.reversed(), reply.reversed()]
            moves *= limited.repetition
            *before, last = played(limited, start, moves, "round_in_circles").frames()
            if last.match.state is State.REPEATED:
                yield played(rules, start, moves[: len(before)], "round_in_circles")
