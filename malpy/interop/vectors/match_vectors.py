"""Vectors for what no single position shows: placement, whole rounds, matches and hidden colours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from malpy.board.tokens import COLOURS, Token
from malpy.interop.protocol import Json, MatchQuestion, NewRound, result_of
from malpy.interop.vectors.drafts import Draft
from malpy.interop.vectors.games import looping_round, round_won_by, varied_rounds
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.move import Escape, Place
from malpy.model.placement import leader_tokens
from malpy.model.position import Seats, usual_seats
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.model.view import view
from malpy.support.dice import Dice

_MOST_ROUNDS = 25
_CRAZY_ROUNDS = 5  # enough for the pass to change its direction four times


@lru_cache(maxsize=8)
def match_vectors(rules: Rules, seed: int) -> tuple[Draft, ...]:
    dice, games = Dice("matches", seed), [trail.game() for trail in varied_rounds(rules, seed)]
    drafts = list(map(_whole_game, games))
    if loop := looping_round(rules, usual_seats(rules.player_counts[0]), dice):
        drafts.append(_whole_game(loop.game(), "loop"))
    for players in rules.player_counts:
        game = next(game for game in games if game.players == players)
        drafts += [*_whole_matches(rules, players, seed, dice), *_spoiled_placements(game), *_views(game)]
    return tuple(drafts)


def _rounds(question: MatchQuestion, rules: Rules) -> Json:
    return {"rounds": question.to_json()["rounds"], "record": question.record(rules)}


def _whole_game(game: Game, corner: str = "") -> Draft:
    rules, match, question = game.rules, game.match, MatchQuestion.about(game)
    escapes = any(isinstance(move, Escape) for move in game.moves)
    applies = {
        "jump": bool(game.moves),
        "escape": escapes,
        "grey-enters": escapes,
        "ownerless": rules.has_ownerless(game.players),
        "crazy": rules.crazy,
        "round-win": match.state in (State.WON, State.REPEATED) or corner == "loop",
        "match-win": bool(match.wins),
        **{own.id: moving.winner(game.end, rules.without(own.id)) != match.winner for own in rules.own_rules},
    }
    tags = {"leaders", "troops", "placement", "turn", *(tag for tag in applies if applies[tag])}
    ends = {"start": game.start.spelled_out(), "end": game.end.spelled_out(), "result": result_of(match)}
    return Draft("game", question, tags, {str(match.state), corner}, _rounds(question, rules) | ends)


def _views(game: Game) -> Iterator[Draft]:
    """What the first and the last seat know at the end of the game."""
    question, tags = MatchQuestion.about(game), {"face-down", "crazy"} if game.rules.crazy else {"face-down"}
    for seat in (1, game.players):
        seen = view(game.match, seat)
        boards = {"seat": seat, "table": str(seen.table.board), "remembered": str(seen.remembered.board)}
        yield Draft("view", question, tags, set(), _rounds(question, game.rules) | boards)


def _refused(rules: Rules, question: MatchQuestion, corner: str, *tags: str) -> Iterator[Draft]:
    """A vector, if the model does refuse the last step."""
    if why := question.refusal(rules):
        content = _rounds(question, rules) | {"rule": why.rule}
        yield Draft("refused-game", question, {why.rule, *tags}, {corner}, content)


def _neighbours(seats: Seats) -> list[Token]:
    """Of seat 1."""
    return list(dict.fromkeys((seats[1], seats[-1])))


def _spoiled_placements(game: Game) -> Iterator[Draft]:
    """The game's placement with one thing wrong at a time."""
    rules, seats = game.rules, game.start.seats
    placed = [step for step in MatchQuestion.about(game).steps if isinstance(step, Place)]
    first, second = placed[:2]
    after = MatchQuestion((NewRound(seats),)).then

    yield from _refused(rules, after(first, replace(second, field=first.field)), "placement-on-a-monkey")
    for outside in [field for field in rules.layout.fields if field not in rules.start_fields][:1]:
        yield from _refused(rules, after(replace(first, field=outside)), "placement-off-the-start-fields")
    for neighbour in _neighbours(seats):
        question = after(replace(first, colour=neighbour))
        yield from _refused(rules, question, "placement-of-a-neighbours-monkey", "crazy")
    for spare in [colour for colour in COLOURS if colour not in seats][:1]:
        tags = ["ownerless"] if rules.has_ownerless(game.players) else []
        yield from _refused(rules, after(replace(first, colour=spare)), "placement-of-a-spare-colour", *tags)
    yield from _refused(rules, after(*placed, first), "placement-of-one-too-many", "troops")
    for move in game.moves[:1]:
        yield from _refused(rules, after(*placed[:-1], move), "jump-during-the-placement")
    for wrong in [colour for colour in COLOURS if colour not in leader_tokens(game.players)][:1]:
        yield from _refused(rules, MatchQuestion((NewRound((*seats[:-1], wrong)),)), "leader-not-in-the-draw")


def _whole_matches(rules: Rules, players: int, seed: int, dice: Dice) -> Iterator[Draft]:
    """The shortest and the longest match, one with rounds that nobody wins, and what may not follow."""
    first_seats = usual_seats(players)

    def match_won_by(winners: Sequence[Token | None]) -> Game | None:
        """With a round for each of them that can be found. None stands for a round that nobody wins."""
        games: tuple[Game, ...] = ()
        for winner in winners[:_MOST_ROUNDS]:
            seats = games[-1].match.next_seats() if games else first_seats
            if trail := round_won_by(winner, seats, rules, seed):
                games += (Game(rules, trail.history()[0].position, trail.moves, games),)
        return games[-1] if games else None

    order = dice.shuffled(first_seats)
    order.sort(
        key=lambda colour: not round_won_by(colour, first_seats, rules, seed)
    )  # who can win goes first
    bananas = min(rules.bananas, _MOST_ROUNDS + 1)
    longest = [*order * (bananas - 1), order[-1]]
    for corner, winners in {"match-without-a-loss": order[:1] * bananas, "longest-match": longest}.items():
        if game := match_won_by(winners):
            is_as_planned = game.match.champion() and len(game.earlier) + 1 == len(winners)
            yield _whole_game(game, corner if is_as_planned else "")
            yield from _wrong_rounds(game)
    more = [None] * max(1, _CRAZY_ROUNDS - 1 - len(longest))
    if (game := match_won_by([None, *longest[:-1], *more, longest[-1]])) and game.earlier:
        yield _whole_game(game, f"round-after-a-{game.earlier[0].match.state}-one")
        yield from _passed_the_wrong_way(game) if rules.crazy else ()


def _wrong_rounds(game: Game) -> Iterator[Draft]:
    question, another = MatchQuestion.about(game), NewRound(game.match.next_seats())
    yield from _refused(game.rules, question.then(another), "round-after-the-match")
    yield from _refused(game.rules, question.up_to(-1).then(another), "round-after-an-unfinished-one")
    for first in game.earlier[:1]:
        starter, *others = first.match.next_seats()
        rotated = MatchQuestion.about(first).then(NewRound((*others, starter)))
        yield from _refused(game.rules, rotated, "wrong-starter")


def _passed_the_wrong_way(game: Game) -> Iterator[Draft]:
    """In each later round, seat 1 places the monkey of the neighbour who did not hand it one."""
    for earlier in game.earlier[: _CRAZY_ROUNDS - 1]:
        seats, field = earlier.match.next_seats(), game.rules.start_fields[0]
        for neighbour in _neighbours(seats):
            question = MatchQuestion.about(earlier).then(NewRound(seats), Place(neighbour, field))
            yield from _refused(game.rules, question, "monkey-passed-the-wrong-way")
