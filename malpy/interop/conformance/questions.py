"""Random questions, which are asked after those of the vectors."""

from collections.abc import Iterator, Sequence

from malpy.interop.vectors.games import moments, random_game
from malpy.interop.vectors.match_questions import MatchQuestion
from malpy.interop.vectors.protocol import EngineQuestion
from malpy.interop.vectors.temptations import jumpers, temptations
from malpy.interop.vectors.vectors import walk_through
from malpy.model.move import Place
from malpy.model.placement import Placement
from malpy.model.rules import Rules
from malpy.support.dice import Dice

_PLACEMENTS_A_GAME = 4


def about_random_games(rules: Rules, seed: int, games: int) -> Iterator[EngineQuestion]:
    """For each number of players in turn, with a tempting move tried in every position."""
    for number in range(games):
        dice = Dice("games", seed, number)
        game = random_game(rules, rules.player_counts[number % len(rules.player_counts)], dice)
        yield from walk_through(game)
        for moment in moments(game):
            for origin in dice.shuffled(jumpers(moment.position))[:1]:
                yield EngineQuestion(moment, dice.pick(list(temptations(moment.position, origin, rules)))[1])


def about_random_placements(
    rules: Rules, matches: Sequence[MatchQuestion], seed: int, games: int
) -> Iterator[MatchQuestion]:
    """Some round of these matches is placed anew for a while, and then any monkey is put anywhere."""
    dice = Dice("placements", seed)
    for _ in range(games * _PLACEMENTS_A_GAME):
        *earlier, last = dice.pick(matches).rounds
        question = MatchQuestion(tuple(earlier)).then_a_round(last.seats)
        ruling = question.ruling(rules)
        if ruling.refusal or not ruling.match:
            continue
        match = ruling.match
        for _ in range(dice.pick(range(rules.monkeys_placed(len(last.seats))))):
            assert isinstance(match.stage, Placement)
            step = dice.pick(match.stage.legal_steps())
            match, question = match.play(step), question.then(step)
        yield question.then(Place(dice.pick(rules.colours(last.seats)), dice.pick(rules.start_fields)))
