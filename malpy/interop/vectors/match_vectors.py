"""Vectors for what no single position shows: placement, whole rounds, matches and hidden colours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from malpy.interop.vectors.games import Script
from malpy.interop.vectors.match_questions import MatchQuestion, MatchResult, PlayedRound
from malpy.model.board import COLOURS, Token
from malpy.model.move import Escape, Place
from malpy.model.placement import leader_tokens
from malpy.model.position import usual_seats
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.model.view import view
from malpy.records.game import Game
from malpy.support.dice import Dice

_MOST_ROUNDS = 25
_CRAZY_ROUNDS = 5  # enough for the pass to change its direction four times


class Draft(NamedTuple):
    """A vector before it is numbered. `question` is how the protocol asks about its rounds, if it can."""

    kind: str
    tags: set[str]
    corners: set[str]
    content: dict[str, object]
    question: MatchQuestion | None = None


def _rounds_json(rules: Rules, question: MatchQuestion) -> dict[str, object]:
    return {"rounds": question.to_json()["rounds"], "record": str(question.record(rules))}


def whole_game(game: Game, *corners: str) -> Draft:
    rules, match, question = game.rules, game.match, MatchQuestion.about(game)
    escapes = any(isinstance(move, Escape) for move in game.moves)
    applies = {
        "jump": bool(game.moves),
        "escape": escapes,
        "grey-enters": escapes,
        "ownerless": rules.has_ownerless(game.players),
        "crazy": rules.crazy,
        "round-win": match.state in (State.WON, State.REPEATED) or "loop" in corners,
        "match-win": bool(match.wins),
    }
    tags = {"leaders", "troops", "placement", "turn", *(tag for tag in applies if applies[tag])}
    ending = set() if match.state is State.PLAYING else {str(match.state)}
    ends = {"start": game.start.spelled_out(), "end": game.end.spelled_out()}
    content = _rounds_json(rules, question) | ends | {"result": MatchResult.of(match)._asdict()}
    return Draft("game", tags, ending | set(corners), content, question)


def views(game: Game) -> Iterator[Draft]:
    """What the first and the last seat know at the end of the game."""
    for seat in (1, game.players):
        seen = view(game.match, seat)
        boards = {"seat": seat, "table": str(seen.table.board), "remembered": str(seen.remembered.board)}
        tags = {"face-down", "crazy"} if game.rules.crazy else {"face-down"}
        yield Draft("view", tags, set(), _rounds_json(game.rules, MatchQuestion.about(game)) | boards)


def _refused(rules: Rules, question: MatchQuestion, corner: str, *tags: str) -> Iterator[Draft]:
    """A vector if the model does refuse the last step, or the last round's beginning."""
    if refusal := question.ruling(rules).refusal:
        rule = refusal.reasons[0].rule
        content = _rounds_json(rules, question) | {"rule": rule}
        yield Draft("refused-game", {rule, *tags}, {corner}, content, question)


def spoiled_placements(game: Game) -> Iterator[Draft]:
    """The game's placement with one thing wrong at a time."""
    rules, seats, players = game.rules, game.start.seats, game.players
    placed = [step for step in MatchQuestion.about(game).rounds[0].steps if isinstance(step, Place)]
    first, second = placed[:2]
    after = MatchQuestion((PlayedRound(seats),)).then

    yield from _refused(rules, after(first, replace(second, field=first.field)), "placement-on-a-monkey")
    for outside in [field for field in rules.layout.fields if field not in rules.start_fields][:1]:
        yield from _refused(rules, after(replace(first, field=outside)), "placement-off-the-start-fields")
    for neighbour in dict.fromkeys((seats[1], seats[-1])):
        question = after(replace(first, colour=neighbour))
        yield from _refused(rules, question, "placement-of-a-neighbours-monkey", "crazy")
    for spare in [colour for colour in COLOURS if colour not in seats][:1]:
        tags = ["ownerless"] if rules.has_ownerless(players) else []
        yield from _refused(rules, after(replace(first, colour=spare)), "placement-of-a-spare-colour", *tags)
    yield from _refused(rules, after(*placed, first), "placement-of-one-too-many", "troops")
    for move in game.moves[:1]:
        yield from _refused(rules, after(*placed[:-1], move), "jump-during-the-placement")
    for wrong in [colour for colour in COLOURS if colour not in leader_tokens(players)][:1]:
        question = MatchQuestion((PlayedRound((*seats[:-1], wrong)),))
        yield from _refused(rules, question, "leader-not-in-the-draw")


def whole_matches(race: Script, void: Script | None, players: int, dice: Dice) -> Iterator[Draft]:
    """The shortest and the longest match, one with rounds that nobody wins, and what may not follow."""
    rules, order = race.rules, dice.shuffled(usual_seats(players))
    longest: list[Token | None] = [*order * min(rules.bananas - 1, _MOST_ROUNDS), order[-1]]
    plans = {"match-without-a-loss": [order[0]] * min(rules.bananas, _MOST_ROUNDS), "longest-match": longest}
    for corner, winners in plans.items():
        game = _match(race, void, players, winners)
        is_as_planned = game.match.champion() and len(game.earlier) + 1 == len(winners)
        yield whole_game(game, *[corner] if is_as_planned else [])
    yield from _wrong_rounds(game)
    if void:
        more = [None] * max(1, _CRAZY_ROUNDS - 1 - len(longest))
        game = _match(race, void, players, [None, *longest[:-1], *more, longest[-1]])
        yield whole_game(game, f"round-after-a-{game.earlier[0].match.state}-one")
        yield from _passed_the_wrong_way(game)


def _match(race: Script, void: Script | None, players: int, winners: Sequence[Token | None]) -> Game:
    """A round for each winner, as far as the scripts allow. None is a round that nobody wins."""
    rules, seats = race.rules, usual_seats(players)
    rounds: list[Game] = []
    for winner in winners[:_MOST_ROUNDS]:
        if winner:
            rounds.append(race.won_by(winner, seats, rules.troop(players)))
        elif void:
            rounds.append(void.unfinished(seats))
        match = replace(rounds[-1].match, earlier_wins=())
        if match.state is State.PLAYING or match.winner is not winner:
            break
        seats = match.next_seats()
    return replace(rounds[-1], earlier=tuple(rounds[:-1]))


def _wrong_rounds(game: Game) -> Iterator[Draft]:
    question = MatchQuestion.about(game)
    corner = "round-after-the-match" if game.match.champion() else "round-after-an-unfinished-one"
    yield from _refused(game.rules, question.then_a_round(game.match.next_seats()), corner)
    for due, _ in question.rounds[1:2]:
        rotated = MatchQuestion(question.rounds[:1]).then_a_round((*due[1:], due[0]))
        yield from _refused(game.rules, rotated, "wrong-starter")


def _passed_the_wrong_way(game: Game) -> Iterator[Draft]:
    """In each later round, seat 1 places the monkey of the neighbour who did not hand it one."""
    rounds = MatchQuestion.about(game).rounds
    for number, (seats, _) in enumerate(rounds[1:_CRAZY_ROUNDS] if game.rules.crazy else (), 1):
        begun = MatchQuestion(rounds[:number]).then_a_round(seats)
        for neighbour in dict.fromkeys((seats[1], seats[-1])):
            question = begun.then(Place(neighbour, game.rules.start_fields[0]))
            yield from _refused(game.rules, question, "monkey-passed-the-wrong-way")
