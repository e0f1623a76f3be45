"""Answers a question about whole matches: it walks the score, and puts each round to the one question."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import cycle

from malpy.board.tokens import Board, Token
from malpy.checker.certificate import Certificate
from malpy.checker.games import loop_start
from malpy.checker.matches.rounds import RoundQuestion, ways_to_end
from malpy.checker.matches.standings import AS_IS, Renaming, Standing
from malpy.checker.matches.walk import MOST_ROUNDS, Chance, MatchWalk, Step
from malpy.checker.question import Question
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.position import Position, Seats
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.reach.answer import Answer, Verdict
from malpy.smt.obligations import Ledger
from malpy.support.budget import Budget
from malpy.support.errors import Reason, UndecidedError
from malpy.support.messages import Message, message

# A hard round must not hide an easy one, so each is given up after this long, until all have been tried.
_FIRST_SECONDS_FOR_A_ROUND = 3.0
_LONGEST_VOID_ROUND = 5_000

Ask = Callable[[Question, Budget], Answer]


class RoundAnswers:
    """Has each question about one round answered once, and turns its game into that of the round meant."""

    def __init__(self, rules: Rules, ask: Ask, budget: Budget, seconds_each: float) -> None:
        self.rules, self._ask, self._budget, self.seconds_each = rules, ask, budget, seconds_each
        self.answers: dict[Question, Answer] = {}

    def game(self, asked: RoundQuestion, seats: Seats) -> Game | None:
        if asked.question not in self.answers:
            self._budget.check()
            self.answers[asked.question] = self._ask(asked.question, self._budget.at_most(self.seconds_each))
        found = self.answers[asked.question].game
        return found and Game(self.rules, recoloured(found.start, asked.colours, seats), found.moves)

    def ending(self, seats: Seats, winner: Token | None) -> Game | None:
        """A whole round with this winner, or a void one."""
        for way in ways_to_end(self.rules, seats, winner):
            if (game := self.game(way, seats)) and (whole := played_out(game)):
                return whole
        return None

    def before(self, standing: Standing, renaming: Renaming = AS_IS) -> tuple[Game, ...]:
        """The rounds that lead to the standing, up to the first for which no game is found."""
        games: tuple[Game, ...] = ()
        for earlier, winner in standing.history():
            if (game := self.ending(earlier.seats, winner)) is None:
                break
            start = recoloured(game.start, renaming, earlier.renamed(renaming).seats)
            games += (Game(self.rules, start, game.moves, games),)
        return games


def recoloured(start: Position, colours: Renaming, seats: Seats) -> Position:
    tokens = {field: colours.get(token, token) for field, token in start.board.items()}
    return Position(Board(start.board.outline, tokens), seats)


def played_out(game: Game) -> Game | None:
    """If the game ends in a loop, that is played until repetition voids the round. None if it is too long."""
    now, moves = game.match.stage, list(game.moves)
    assert isinstance(now, Round)
    for move in cycle(game.moves[loop_start(game) :]):
        if now.state is not State.PLAYING or len(moves) > _LONGEST_VOID_ROUND:
            break
        now = now.play(move)
        moves.append(move)
    return None if now.state is State.PLAYING else Game(game.rules, game.start, tuple(moves))


def answer_about_matches(question: Question, budget: Budget, ask: Ask) -> Answer:
    rounds = RoundAnswers(question.rules, ask, budget, _FIRST_SECONDS_FOR_A_ROUND)
    while True:
        found = _Attempt(question, rounds, budget).answer()
        settled = {q: each for q, each in rounds.answers.items() if each.verdict is not Verdict.UNKNOWN}
        was_hurried = len(settled) < len(rounds.answers) and rounds.seconds_each < budget.left + budget.spent
        if found.verdict is not Verdict.UNKNOWN or budget.is_over or not was_hurried:
            return found
        rounds.answers, rounds.seconds_each = settled, rounds.seconds_each * 4


class _Attempt:
    """Takes every ending of a round to be possible, until a match that is being put together needs it."""

    def __init__(self, question: Question, rounds: RoundAnswers, budget: Budget) -> None:
        self.question, self.rules, self.rounds, self.budget = question, question.rules, rounds, budget
        self._unplayable: set[Question] = set()
        self._needed: dict[Question, None] = {}  # the noes that the answer would rest on
        self._is_open = False
        self._cause: Message | None = None

    def answer(self) -> Answer:
        walk = MatchWalk(self.question, Ledger(self.budget), self._unplayable.__contains__)
        for players in walk.player_counts:
            try:
                if game := self._match(walk, players):
                    return Answer.to(self.question, Verdict.POSSIBLE, game=game)
            except UndecidedError as error:
                self._is_open = True
                self._cause = self._cause if self.budget.is_over else error.message
        proofs = tuple(filter(None, (self.rounds.answers[each].certificate for each in self._needed)))
        if self._is_open or len(proofs) < len(self._needed):
            return Answer.to(self.question, Verdict.UNKNOWN, cause=self._cause)
        certificate = Certificate.of(self.question, rounds=proofs)
        reasons = (Reason("match-win", message("matches.no_match")),)
        return Answer.to(self.question, Verdict.IMPOSSIBLE, certificate=certificate, reasons=reasons)

    def _match(self, walk: MatchWalk, players: int) -> Game | None:
        """The walk begins again whenever an ending that it counted on turns out to have no game."""
        for chance in walk.chances(players):
            last = self._last_round(chance)
            if chance.asked and last is None:
                continue
            if chance.standing.number > MOST_ROUNDS:
                raise UndecidedError(message("matches.too_many_rounds", limit=MOST_ROUNDS))
            earlier = self.rounds.before(chance.standing, chance.renaming)
            if unplayed := chance.standing.history()[len(earlier) :]:
                standing, winner = unplayed[0]
                lacking = [way.question for way in ways_to_end(self.rules, standing.seats, winner)]
                self._unplayable.update(lacking)
                self._needed |= dict.fromkeys(lacking)
                return self._match(walk, players)
            if last:
                return replace(last, earlier=earlier)
            seats = chance.standing.renamed(chance.renaming).seats
            match = earlier[-1].match.next_round() if earlier else Match.begin(self.rules, seats)
            match = reduce(Match.play, chance.placed, match)
            return Game(self.rules, match.position, (), earlier, placed=chance.placed)
        return None

    def _last_round(self, chance: Chance) -> Game | None:
        if chance.asked is None:
            return None
        seats = chance.standing.renamed(chance.renaming).seats
        if (game := self.rounds.game(chance.asked, seats)) is None:
            self._needed[chance.asked.question] = None
        elif chance.step is Step.NEW_ROUND_BY_REPETITION:
            # No question asks where a round is void by repetition, so one such round is tried.
            game = self.rounds.ending(seats, None) if chance.is_anywhere else None
            self._is_open |= game is None
        return game
