"""What `conform` asks: the vectors, and then questions at random."""

from collections.abc import Iterator

from malpy.interop.protocol import MatchQuestion, NewRound, PositionQuestion, Question, played
from malpy.interop.vectors.games import random_round, varied_rounds
from malpy.interop.vectors.match_vectors import match_vectors
from malpy.interop.vectors.position_vectors import position_vectors
from malpy.interop.vectors.temptations import jumpers, temptations
from malpy.model.move import Place
from malpy.model.rules import Rules
from malpy.search.playouts import Trail
from malpy.support.dice import Dice

_PLACEMENTS_A_GAME = 4


def about_positions(rules: Rules, seed: int) -> Iterator[Question]:
    """The vectors about single positions, and their rounds move by move."""
    yield from (draft.question for draft in position_vectors(rules, seed))
    for end in varied_rounds(rules, seed):
        yield from _move_by_move(end)


def _move_by_move(end: Trail) -> Iterator[PositionQuestion]:
    for trail, move in zip(end.history(), end.moves, strict=False):
        yield from (PositionQuestion(trail), PositionQuestion(trail, move))
    yield PositionQuestion(end)


def about_random_rounds(rules: Rules, seed: int, games: int) -> Iterator[Question]:
    """For each number of players in turn, with a tempting move tried in every position."""
    for number in range(games):
        dice = Dice("games", seed, number)
        end = random_round(rules, rules.player_counts[number % len(rules.player_counts)], dice)
        yield from _move_by_move(end)
        for trail in end.history():
            origins = dice.shuffled(jumpers(trail.position))[:1]
            _, move = dice.pick(list(temptations(trail.position, origins, rules)))
            yield PositionQuestion(trail, move)


def about_matches(rules: Rules, seed: int) -> list[MatchQuestion]:
    """The vectors about placement and matches, with the score asked after every round."""
    questions: dict[MatchQuestion, None] = {}
    for question in (draft.question for draft in match_vectors(rules, seed)):
        while isinstance(question, MatchQuestion) and question.steps:
            questions[question], question = None, question.before_last_round()
    return sorted(questions, key=lambda question: len(question.steps))


def about_matches_and_placements(rules: Rules, seed: int, games: int) -> Iterator[Question]:
    """After the vectors, one of their rounds is placed anew for a while, and any monkey put anywhere."""
    yield from (matches := about_matches(rules, seed))
    dice = Dice("placements", seed)
    for _ in range(games * _PLACEMENTS_A_GAME):
        seats, _ = (picked := dice.pick(matches)).rounds()[-1]
        question = picked.before_last_round().then(NewRound(seats))
        if question.refusal(rules):
            continue
        match = played(question, rules)
        for _ in range(dice.pick(range(rules.monkeys_placed(len(seats))))):
            step = dice.pick([*match.legal_steps()])
            match, question = match.play(step), question.then(step)
        yield question.then(Place(dice.pick(rules.colours(seats)), dice.pick(rules.start_fields)))
