"""Which players can still win, and how: from a position, or in a followed round."""

from dataclasses import dataclass
from functools import reduce
from itertools import chain

from malpy.board.tokens import COLOURS, Board, Token
from malpy.checker.question import start_fault
from malpy.deduction.draws import allowed_draws
from malpy.deduction.face_down_round import FaceDownRound
from malpy.diagrams.tokens import icon_svg
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.placement import Placement
from malpy.model.position import Pattern
from malpy.model.round import State
from malpy.model.view import view
from malpy.page.following import match_of, records_in
from malpy.page.request import Reply, Request
from malpy.page.rulings import match_at
from malpy.page.table import reason_json
from malpy.page.verdicts import answer_json, as_a_table_writes, start_notes_json
from malpy.reach.answer import Answer, Verdict
from malpy.reach.possible import possible
from malpy.refereeing.replay import with_known_colours
from malpy.refereeing.steps import play_step
from malpy.support.arguments import as_choice
from malpy.support.budget import Budget
from malpy.support.errors import IllegalMoveError, InputError, Reason
from malpy.support.messages import Language, message

_LEAST_SECONDS = 1e-3  # `possible` takes no limit of zero


@dataclass(frozen=True)
class _Race:
    """The round that is asked about.

    `known` is all that can be known of the position, and `seen` the board as the reader knows it.
    """

    match: Match
    known: Pattern
    seen: Board
    is_followed: bool

    @property
    def is_over(self) -> bool:
        return self.is_followed and self.match.state is not State.PLAYING

    def win_for(self, colour: Token, budget: Budget) -> Answer:
        """A position holds less than a record, so in a followed round a win must be able to follow that.

        If it cannot, one colouring that fits is tried. A no for that one alone settles nothing.
        """
        stage, rules, starts = self.match.stage, self.match.rules, [self.known]
        if self.is_followed and isinstance(stage, FaceDownRound):
            starts.append(stage.coloured().pattern().seated(self.match.seats))
        for start in starts:
            seconds = max(budget.left, _LEAST_SECONDS)
            answer = possible(None, rules, start=start, where=f"won({colour.name.lower()})", timeout=seconds)
            if self._is_won_by(colour, answer.game) if answer.game else start is self.known:
                return answer
        return Answer(Verdict.UNKNOWN, self.known, rules)

    def _is_won_by(self, colour: Token, game: Game) -> bool:
        if not self.is_followed:
            return True
        try:
            return reduce(play_step, as_a_table_writes(game), self.match).winner is colour
        except IllegalMoveError:
            return False


def _race(request: Request) -> _Race:
    if "record" not in request:
        pattern = request.pattern()
        request.refuse_unread()
        return _Race(match_at(pattern, request.rules), pattern, pattern.board, is_followed=False)
    record = records_in(request)[-1]
    request.refuse_unread()
    match = match_of(record)
    if isinstance(match.stage, Placement):
        raise InputError(message("page.still_placing"))
    known = with_known_colours(match).pattern().seated(match.seats)
    return _Race(match, known, view(match, 1).table.board, is_followed=True)


def winners_json(request: Request) -> Reply:
    """Each player gets an even share of the time left, so that one hard case cannot starve the others."""
    race, budget = _race(request), Budget(request.timeout)
    known, rules = race.known, race.match.rules
    # Every colour that can be a player's, since "nobody can win" may not rest on a word left out.
    draws = (seats for seats in allowed_draws(known, rules) if not start_fault(known, seats, rules))
    colours = dict.fromkeys(chain(race.match.seats, *draws))
    players = [
        _player(race, colour, budget.share(1 / (len(colours) - done)), request.lang)
        for done, colour in enumerate(colours)
    ]
    verdicts = [player["verdict"] for player in players]
    outcome = min(verdicts, key=[Verdict.UNKNOWN, Verdict.POSSIBLE, Verdict.IMPOSSIBLE].index)
    return {
        "verdict": outcome,
        "summary": message("page.nobody_wins") if outcome is Verdict.IMPOSSIBLE else "",
        "players": players,
        **({} if race.is_over else start_notes_json(known, rules)),
    }


def how_json(request: Request) -> Reply:
    """Asked for one player at a time, as six long games would be megabytes."""
    colour, race = as_choice("colour", request["colour"], COLOURS), _race(request)
    if race.is_over:
        raise InputError(message("page.round_is_over"))
    answer = race.win_for(colour, Budget(request.timeout))
    said = message("page.how" if answer.game else f"page.win_{answer.verdict}", colour=colour.label)
    return answer_json(answer, "page.step_won", request.lang, race.seen) | {"summary": said}


def _player(race: _Race, colour: Token, budget: Budget, lang: Language) -> Reply:
    match, stage = race.match, race.match.stage
    if not race.is_over:
        answer = race.win_for(colour, budget)
    elif colour in (stage.possible_winners if isinstance(stage, FaceDownRound) else {match.winner}):
        answer = Answer(Verdict.POSSIBLE, race.known, match.rules)
    else:
        over = Reason("round-win", message("page.round_is_over"))
        answer = Answer(Verdict.IMPOSSIBLE, race.known, match.rules, reasons=(over,))
    key, has_moves = f"page.win_{answer.verdict}", bool(answer.game and answer.game.moves)
    if answer.verdict is Verdict.POSSIBLE and not has_moves:
        key = "page.has_won" if match.winner is colour else "page.may_have_won"
    return {
        "colour": colour,
        "verdict": answer.verdict,
        "icon": icon_svg(colour, lang),
        "text": message(key, colour=colour.label),
        "reasons": [reason_json(reason, match.rules, lang) for reason in answer.reasons],
        "has_moves": has_moves,
    }
