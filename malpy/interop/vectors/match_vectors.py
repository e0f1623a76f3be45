"""Vectors for what no single position shows: placement, whole rounds, matches and hidden colours."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from malpy.board.tokens import COLOURS, Token
from malpy.interop.vectors.games import Endings, reseated
from malpy.interop.vectors.match_questions import MatchQuestion, MatchResult, PlayedRound
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.move import Escape, Place
from malpy.model.placement import leader_tokens
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.model.view import view
from malpy.support.dice import Dice
from malpy.support.errors import IllegalMoveError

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
    tags |= {
        own.id for own in rules.own_rules if moving.winner(game.end, rules.without(own.id)) != match.winner
    }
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


def whole_matches(endings: Endings, dice: Dice) -> Iterator[Draft]:
    """The shortest and the longest match, one with rounds that nobody wins, and what may not follow."""
    if not endings:
        return
    rules, seats = (some := next(iter(endings.values()))).rules, some.start.seats
    order = dice.shuffled(seats)
    order.sort(key=lambda colour: seats.index(colour) not in endings)  # those who can win go first
    longest: list[Token | None] = [*order * min(rules.bananas - 1, _MOST_ROUNDS), order[-1]]
    plans: dict[str, Sequence[Token | None]] = {
        "match-without-a-loss": [order[0]] * min(rules.bananas, _MOST_ROUNDS),
        "longest-match": longest,
    }
    for corner, winners in plans.items():
        if game := _match(endings, winners):
            is_as_planned = game.match.champion() and len(game.earlier) + 1 == len(winners)
            yield whole_game(game, *[corner] if is_as_planned else [])
            yield from _wrong_rounds(game)
    more = [None] * max(1, _CRAZY_ROUNDS - 1 - len(longest))
    if (game := _match(endings, [None, *longest[:-1], *more, longest[-1]])) and game.earlier:
        yield whole_game(game, f"round-after-a-{game.earlier[0].match.state}-one")
        yield from _passed_the_wrong_way(game)


def _match(endings: Endings, winners: Sequence[Token | None]) -> Game | None:
    """A round for each of the winners for whom there is one. None is a round that nobody wins."""
    rules, seats = (some := next(iter(endings.values()))).rules, some.start.seats
    rounds: list[Game] = []
    for winner in winners[:_MOST_ROUNDS]:
        if like := endings.get(seats.index(winner) if winner else None):
            with suppress(IllegalMoveError):  # a rule may name a colour, and then the draw matters
                played = Game(rules, reseated(like.start, seats, rules), like.moves)
                if played.match.state is like.match.state and played.match.winner is winner:
                    rounds.append(played)
                    seats = played.match.next_seats()
    return replace(rounds[-1], earlier=tuple(rounds[:-1])) if rounds else None


def _wrong_rounds(game: Game) -> Iterator[Draft]:
    question = MatchQuestion.about(game)
    yield from _refused(game.rules, question.then_a_round(game.match.next_seats()), "round-after-the-match")
    early = question.up_to(len(question) - 1).then_a_round(game.match.next_seats())
    yield from _refused(game.rules, early, "round-after-an-unfinished-one")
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
