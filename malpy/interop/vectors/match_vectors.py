"""Vectors for what no single position shows: placement, whole rounds, matches and hidden colours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from malpy.interop.vectors.games import Script
from malpy.interop.vectors.protocol import spelled_out
from malpy.model.board import COLOURS
from malpy.model.match import Match
from malpy.model.move import Escape, Move, Place
from malpy.model.placement import leader_tokens
from malpy.model.position import Seats, usual_seats
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.model.view import view
from malpy.notation.records import read_record
from malpy.records.game import Game, set_up
from malpy.records.record import Record, RecordedRound, RecordedStep
from malpy.records.refereeing import referee
from malpy.support.dice import Dice

Draft = tuple[str, set[str], set[str], dict[str, object]]  # kind, tags, corners, and the rest

_MATCH_ROUNDS = 12


def _recorded(game: Game) -> list[RecordedRound]:
    return list(read_record(game.record).rounds)


def _round(seats: Seats, steps: Sequence[Place | Move]) -> RecordedRound:
    return RecordedRound(len(seats), seats, None, tuple(map(RecordedStep, steps)))


def _rounds_json(rules: Rules, rounds: Sequence[RecordedRound]) -> dict[str, object]:
    listed = [
        {
            "seats": "".join(played.seats or ()),
            "placement": [str(step.action) for step in played.steps if isinstance(step.action, Place)],
            "moves": [str(step.action) for step in played.steps if not isinstance(step.action, Place)],
        }
        for played in rounds
    ]
    return {"rounds": listed, "record": str(Record(rules, tuple(rounds)))}


def whole_game(game: Game) -> Draft:
    rules, match = game.rules, game.match
    tags = {"leaders", "troops", "placement", "turn"}
    escapes = any(isinstance(move, Escape) for move in game.moves)
    for tag, applies in {
        "jump": bool(game.moves),
        "escape": escapes,
        "grey-enters": escapes,
        "ownerless": rules.has_ownerless(game.players),
        "crazy": rules.crazy,
        "round-win": match.state in (State.WON, State.REPEATED),
        "match-win": bool(match.wins),
    }.items():
        if applies:
            tags.add(tag)
    corners = set() if match.state is State.PLAYING else {str(match.state)}
    result = {
        "state": match.state,
        "winner": match.winner,
        "bananas": match.bananas(),
        "champion": match.champion(),
    }
    rest = {"start": spelled_out(game.start), "end": spelled_out(game.end), "result": result}
    return "game", tags, corners, _rounds_json(rules, _recorded(game)) | rest


def views(game: Game) -> Iterator[Draft]:
    """What the first and the last seat know at the end of the game."""
    for seat in (1, game.players):
        seen = view(game.match, seat)
        boards = {"seat": seat, "table": str(seen.table.board), "remembered": str(seen.remembered.board)}
        tags = {"face-down", "crazy"} if game.rules.crazy else {"face-down"}
        yield "view", tags, set(), _rounds_json(game.rules, _recorded(game)) | boards


def _refused(rules: Rules, rounds: Sequence[RecordedRound], corner: str, *tags: str) -> Iterator[Draft]:
    """A vector if the model does refuse the last step, or the last round's beginning."""
    if refusal := referee(Record(rules, tuple(rounds))).refusal:
        rule = refusal.reasons[0].rule
        yield "refused-game", {rule, *tags}, {corner}, _rounds_json(rules, rounds) | {"rule": rule}


def spoiled_placements(game: Game) -> Iterator[Draft]:
    """The game's placement with one thing wrong at a time."""
    rules, seats, players = game.rules, game.start.seats, game.players
    placed = set_up(Match.begin(rules, seats), game.start)[1]
    first, second = placed[:2]

    def refused(corner: str, steps: Sequence[Place | Move], *tags: str) -> Iterator[Draft]:
        return _refused(rules, [_round(seats, steps)], corner, *tags)

    yield from refused("placement-on-a-monkey", [first, replace(second, field=first.field)])
    for outside in [field for field in rules.layout.fields if field not in rules.start_fields][:1]:
        yield from refused("placement-off-the-start-fields", [replace(first, field=outside)])
    for neighbour in dict.fromkeys((seats[1], seats[-1])):
        yield from refused("placement-of-a-neighbours-monkey", [replace(first, colour=neighbour)], "crazy")
    for spare in [colour for colour in COLOURS if colour not in seats][:1]:
        tags = ["ownerless"] if players == 5 else []
        yield from refused("placement-of-a-spare-colour", [replace(first, colour=spare)], *tags)
    yield from refused("placement-of-one-too-many", [*placed, first], "troops")
    for move in game.moves[:1]:
        yield from refused("jump-during-the-placement", [*placed[:-1], move])
    wrong = next((colour for colour in COLOURS if colour not in leader_tokens(players)), None)
    if wrong:
        yield from _refused(rules, [_round((*seats[:-1], wrong), ())], "leader-not-in-the-draw")


def whole_match(script: Script, players: int, dice: Dice) -> Iterator[Draft]:
    """Rounds won by two players in turn until one has the match, and the rounds that may not follow."""
    rules, seats = script.rules, usual_seats(players)
    contenders = dice.shuffled(seats)[:2]
    rounds: list[Game] = []
    while True:
        winner = contenders[len(rounds) % 2]
        rounds.append(script.won_by(winner, seats, rules.troop(players)))
        game = replace(rounds[-1], earlier=tuple(rounds[:-1]))
        if not game.match.winner or game.match.champion() or len(rounds) == _MATCH_ROUNDS:
            break
        seats = game.match.next_seats()
    yield whole_game(game)
    recorded = _recorded(game)
    due = game.match.next_seats()
    corner = "round-after-the-match" if game.match.champion() else "round-after-an-unfinished-one"
    yield from _refused(rules, [*recorded, _round(due, ())], corner)
    if len(rounds) > 1:
        due = rounds[1].start.seats
        yield from _refused(rules, [recorded[0], _round((*due[1:], due[0]), ())], "wrong-starter")
