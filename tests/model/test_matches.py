import random
import re
from collections import Counter

import pytest

from malpy.board.tokens import Token
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.move import Escape, Pass, Place
from malpy.model.moving import is_stuck
from malpy.model.placement import Placement, deal, draw_leaders
from malpy.model.position import usual_seats
from malpy.model.round import State
from malpy.model.rules import named_rules
from malpy.model.view import view
from malpy.notation.given import as_move
from malpy.notation.records import read_record
from malpy.refereeing.records import referee
from malpy.support.errors import IllegalMoveError, InputError
from support import START, STUCK_BY_BAN, position

STANDARD = named_rules()
BLUE_WINS = "round players=6\n..../.wyr./.g..p./.b.@.y./.r..g./.bpw./....\nf4-f1 f2-out+d1 d2-out\n"
RING = "b2 b3 b4 c2 c5 d2 d6 e2 e5 f2 f3 f4".split()  # noqa: SIM905


def placing(colours):
    return " ".join(f"{colour}@{field}" for colour, field in zip(colours, RING, strict=False))


def played(text):
    ruling = referee(read_record(text))
    assert ruling.refusal is None
    return ruling.match


def game(start, moves, rules=STANDARD, earlier=()):
    return Game(rules, position(start, rules), [as_move(move, rules) for move in moves.split()], earlier)


@pytest.mark.parametrize("crazy", [False, True])
@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
def test_a_whole_match(players, crazy):
    chance = random.Random(players)
    seats = draw_leaders(players, seed=players)
    match, winners = Match.begin(STANDARD.changed(crazy=crazy), seats), []
    while True:
        steps = 0
        while isinstance(match.stage, Placement):
            match, steps = match.play(chance.choice(match.legal_steps())), steps + 1
        assert steps == 12
        assert {str(field) for field in match.position.board.monkeys()} == set(RING)
        while moves := match.legal_steps():
            match = match.play(chance.choice([move for move in moves if isinstance(move, Escape)] or moves))
        assert match.state is State.WON
        assert match.stage.escaped.count(match.winner) == 12 // players
        assert match.position.board.count(Token.GREY) == len(match.stage.escaped) - 1
        winners.append(match.winner)
        if winners.count(match.winner) == 2:
            break
        assert match.champion() is None
        match = match.next_round()
    assert (match.champion(), match.seats, match.round_number) == (winners[-1], seats, len(winners))
    assert Counter(match.bananas()) == Counter(winners)
    assert match.bananas_in_box() == 10 - len(winners)
    with pytest.raises(IllegalMoveError) as refusal:
        match.next_round()
    assert refusal.value.rule == "match-win"


def test_wins_count_when_the_box_has_no_banana_left():
    match = played("rules standard bananas=11\n" + BLUE_WINS * 11)
    assert (match.bananas()[Token.BLUE], match.bananas_in_box(), match.champion()) == (11, 0, Token.BLUE)


@pytest.mark.parametrize(("starter", "seats"), [("youngest", "ry"), ("rotate", "yr"), ("winner", "ry")])
def test_who_starts_after_a_void_round(starter, seats):
    stuck = "..../.ryy./.r..y./.r.@.y./.r..y./.rry./....\nf4-f1 f2-out+d1 d2-out+g1 f1-out+a1"
    match = played(f"rules standard next_starter={starter}\n{stuck} b2-out+a4 b4-out+d7 d6-out+g4")
    assert match.state is State.STUCK
    assert ("".join(match.next_round().seats), match.next_round().wins) == (seats, ())


@pytest.mark.parametrize(("number", "received"), [(1, "bry"), (2, "ybr"), (3, "bry"), (4, "ybr")])
def test_the_crazy_pass_alternates(number, received):
    hands = deal(STANDARD.changed(crazy=True), usual_seats(3), number)
    assert ["".join(hand) for hand in hands] == [
        3 * own + got for own, got in zip("ryb", received, strict=True)
    ]


def test_the_second_round_is_dealt_the_other_way():
    stuck = "x..x/..y../.r..b./x..@..x/.r..y./..b../x..x"
    match = played(f"rules standard crazy=true\n{stuck}\nround")
    assert match.stage.hands == deal(match.rules, match.seats, 2) != deal(match.rules, match.seats, 1)


def test_the_winner_goes_on_starting_after_a_void_round():
    stuck = "round\nx..x/..y../.r..b./x..@..x/.g..p./..w../x..x"
    match = played(f"rules standard next_starter=winner\n{BLUE_WINS}{stuck}\nround")
    assert ("".join(match.seats), match.round_number) == ("bgpwry", 3)


def test_passing_is_the_one_move_when_the_ban_alone_bars_every_jump():
    match = played(f"rules standard stuck=pass\n{STUCK_BY_BAN}")
    assert (match.state, match.legal_steps()) == (State.PLAYING, [Pass()])
    assert [str(move) for move in match.play(Pass()).legal_steps()] == ["a4-a2"]
    assert played(STUCK_BY_BAN).state is State.STUCK


def test_nobody_passes_when_only_greys_have_rows_and_those_run_off_the_board():
    match = played("rules standard stuck=pass\nxxxx/...../.r..y./...@.../....../...../....")
    assert (match.state, match.legal_steps()) == (State.STUCK, [])


def test_a_won_round_is_not_stuck():
    assert not is_stuck(played(BLUE_WINS).position, STANDARD)


def test_the_nth_occurrence_voids_the_round():
    record = f"rules standard repetition=3\n{START}\n" + "b2-b5 f4-f1 b5-b2 f1-f4 " * 2
    assert played(record).state is State.PLAYING
    assert (played(record + "b2-b5").state, played(record + "b2-b5").legal_steps()) == (State.REPEATED, [])


def test_seat_one_is_to_move_while_the_ownerless_are_placed():
    assert played("round players=5\n" + placing("rybgprybgpw")).position.turn == 1


def test_the_draw_depends_on_the_seed_alone():
    assert draw_leaders(5, seed=1) == draw_leaders(5, seed=1) != draw_leaders(5, seed=2)


@pytest.mark.parametrize(
    ("colours", "players"),
    [("r", 2), ("ryr", 2), ("ryb", 3), ("rybgr", 4), ("rybgprybgpww", 5), ("rybgpwrybgpw", 6)],
)
def test_a_bare_placement_shows_how_many_play(colours, players):
    assert len(played(placing(colours)).seats) == players


def test_a_bare_placement_that_fits_nobody_is_judged_for_players_who_have_its_colours():
    ruling = referee(read_record(placing("bb")))
    assert (len(ruling.match.seats), ruling.refusal.reasons[0].rule) == (3, "placement")


def test_a_game_writes_its_record():
    first = game("..../.wyr./.g..p./.b.@.y./.r..g./.bpw./.... players=6", "f4-f1 f2-out+d1 d2-out")
    second = Game(STANDARD, first.start, first.moves[:1], [first])
    placement = "r@b4 y@b3 b@d2 g@c2 p@c5 w@b2 r@e2 y@d6 b@f2 g@e5 p@f3 w@f4"
    head = f"round players=6 seats=rybgpw\n{placement}\nf4-f1"
    assert second.to_json() == {
        "start": "..../.wyr./.g..p./.b.@.y./.r..g./.bpw./.... players=6 turn=1 last=none",
        "players": 6,
        "moves": ["f4-f1"],
        "record": f"malpy-record 3\nrules standard\n{head} f2-out+d1 d2-out\n{head}\n",
    }
    assert second.positions() == [first.start, second.end]
    assert (second.match.wins, second.earlier) == ((Token.BLUE,), (first,))
    assert first.moves == tuple(first.moves)


@pytest.mark.parametrize("steps", ["r@b2 y@b3\n", placing("ry" * 6) + "\nb2-b5\n", "r@b2\nb2-b5\n", ""])
def test_a_record_writes_the_placement_on_a_line_of_its_own(steps):
    text = f"malpy-record 3\nrules standard\nround players=2\n{steps}"
    assert str(read_record(text)).replace(" seats=ry", "") == text


def test_a_record_writes_its_position_and_folds_long_lines():
    text = f"malpy-record 3\nrules standard undo_ban=off\nround players=2 seats=ry\n{START} players=2\n"
    text += " ".join(["b2-b5 b5-b2"] * 6) + "\nb2-b5\n"
    assert str(read_record(text)) == text


@pytest.mark.parametrize(
    "start",
    [
        f"{START} turn=2",
        f"{START} last=out",
        START.replace("y", "m"),
        START.replace(".ryr.", ".rrr."),
        "x" + START[1:],
        "r" + START[1:],
        "..../..yrr/.y..y./.r.@.r./.y..y./.ryr./....",
    ],
)
def test_a_game_cannot_begin_anywhere_but_at_a_set_up(start):
    with pytest.raises(IllegalMoveError) as refusal:
        game(f"{start} players=2", "")
    assert refusal.value.rule == "placement"
    assert re.match(f"No placement gives {start.split()[0]} players=2 |.. is not a start", str(refusal.value))


def test_an_illegal_game_cannot_be_made():
    with pytest.raises(IllegalMoveError, match="undo"):
        game(START, "b2-b5 b5-b2")
    with pytest.raises(IllegalMoveError, match="Round 1 has not ended"):
        game(START, "", earlier=[game(START, "b2-b5")])


def test_steps_belong_to_their_stage():
    begun, placed = played("round players=2"), played(placing("ry" * 6))
    with pytest.raises(IllegalMoveError, match="Nobody jumps until"):
        begun.play(Pass())
    with pytest.raises(IllegalMoveError, match="placed already"):
        placed.play(Place(Token.RED, STANDARD.start_fields[0]))


def test_a_view_in_the_crazy_variant():
    placement = "rules standard crazy=true\nround players=5\n" + placing("prybgrybgpww")
    seen = view(played(f"{placement}\nf4-f1 f2-out+d1"), 2)
    assert str(seen.table) == "..../.mmm./.m..m./xm.@.m./.m..m./m.m../.... players=5 turn=3 last=out"
    assert str(seen.remembered) == "..../.mrm./.m..m./xm.@.y./.m..m./w.w../.... players=5 turn=3 last=out"
    assert (seen.seat, seen.escaped, seen.hand, seen.placing) == (2, (Token.PURPLE,), (), False)
    assert {str(field): seat for field, seat in seen.placed_by if seat in (1, None)} == {
        "b2": 1,
        "d2": 1,
        "f1": None,
        "f3": None,
    }


def test_a_view_while_placing_has_the_hand_and_the_score():
    match = played(f"{BLUE_WINS}round\nr@b2 y@b3")
    seen = view(match, 2)
    assert (seen.hand, view(match, 6).hand) == ((Token.YELLOW,), (Token.WHITE, Token.WHITE))
    assert (seen.placing, seen.escaped, seen.round_number, seen.wins) == (True, (), 2, (Token.BLUE,))
    assert (seen.remembered, seen.rules) == (match.position, STANDARD)


@pytest.mark.parametrize("seat", [0, -1, 3])
def test_there_is_no_view_from_a_seat_that_does_not_exist(seat):
    with pytest.raises(InputError, match=f"seat must be a whole number from 1 to 2, not {seat}"):
        view(played("round players=2"), seat)


def test_the_referee_tells_its_progress_through_every_round():
    stuck, told = "x..x/..y../.r..y./x..@..x/.r..y./..r../x..x last=out", []
    ruling = referee(read_record(f"{stuck}\nround\nr@b2 y@b3 r@b4"), lambda *step: told.append(step))
    assert (ruling.refusal, told) == (None, [(1, 3), (2, 3), (3, 3)])
