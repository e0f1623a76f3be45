"""Plays a match in the model, with the umpire looking on."""

import random
from collections import Counter, defaultdict
from functools import lru_cache

from malpy.board.layout import Layout
from malpy.model.match import Match
from malpy.model.move import Jump, Move, Place
from malpy.model.placement import draw_leaders
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.notation.cleaning import TextLine
from malpy.notation.moves import steps_on
from malpy.search.steering import STYLES, Racing, steered_move
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

from ._umpire import Umpire

_PATIENCE = 25  # moves, after which a round is hurried to its end
_STUMBLES = 4  # steps that are tried of each kind


class DisagreementError(Exception):
    def __init__(self, said: Message) -> None:
        self.said = said


class WatchedMatch:
    """`tally` counts the steps and the endings that were met."""

    def __init__(self, rules: Rules, players: int, chance: random.Random, tally: Counter[object]) -> None:
        seats = draw_leaders(players, chance.getrandbits(32))
        self.match, self._umpire = Match.begin(rules, seats), Umpire(rules.settings(), "".join(seats))
        self._chance, self._tally = chance, tally
        self._begin_round()

    def _begin_round(self) -> None:
        self._moves: list[Move] = []
        self._style = self._chance.choice(STYLES)
        self._dithers = bool(self.match.rules.repetition) and self._chance.random() < 0.5

    def play_on(self) -> bool:
        """Checks the present moment, and goes on to the next. False once the match has been won."""
        rulings = self._umpire.rulings()
        self._compare([step for step, broken in rulings.items() if broken is None])
        is_over = None not in rulings.values()
        if is_over or self._chance.random() < (1 / 6 if self._umpire.hand() else 1 / 3):
            self._stumble(rulings)
            due = self._umpire.champion() and "match-win" if is_over else "round-win"
            _expect("next_round", self._next_round_refusal(), due)
        if not is_over:
            self._make(self._chosen(rulings))
            return True
        self._tally.update([self.match.state, *["champions"] * bool(self._umpire.champion())])
        if self._umpire.champion():
            return False
        self.match = self.match.next_round()
        self._umpire.next_round()
        self._begin_round()
        return True

    def _compare(self, legal: list[str]) -> None:
        match, umpire = self.match, self._umpire
        _expect("position", str(match.position), umpire.position())
        _expect("winner", match.winner, umpire.winner())
        offered = Counter(map(str, match.legal_steps()))
        for key, steps in (("lacks", Counter(legal) - offered), ("offers", offered - Counter(legal))):
            if steps:
                raise DisagreementError(message(f"model_claims.{key}", step=min(steps)))
        _expect("state", match.state, umpire.ending() or ("playing" if legal else "stuck"))
        _expect("bananas", match.bananas(), {colour: umpire.bananas[colour] for colour in umpire.seats})
        _expect("bananas_in_box", match.bananas_in_box(), max(0, 10 - umpire.bananas.total()))
        _expect("champion", match.champion(), umpire.champion())
        _expect("round_number", match.round_number, umpire.rounds)
        if isinstance(match.stage, Round):
            _expect("escaped", "".join(match.stage.escaped), umpire.forest)

    def _stumble(self, rulings: dict[str, str | None]) -> None:
        """Tries steps of each kind, legal or not, without making them."""
        kinds: dict[str | None, list[str]] = defaultdict(list)
        for step, broken in rulings.items():
            kinds[broken].append(step)
        for broken, steps in kinds.items():
            for step in self._chance.sample(steps, min(len(steps), _STUMBLES)):
                self._try(_read(step, self.match.rules.layout), broken)

    def _try(self, step: Place | Move, due: str | None) -> Match:
        """`due` is the rule under which the step must be refused, if any."""
        try:
            following = self.match.play(step)
        except IllegalMoveError as error:
            if error.rule == due:
                return self.match
            key = "model_claims.misnames" if due else "model_claims.refuses"
            raise DisagreementError(message(key, step=step, found=error.rule, due=due)) from None
        if due:
            raise DisagreementError(message("model_claims.accepts", step=step, due=due))
        return following

    def _next_round_refusal(self) -> str | None:
        try:
            self.match.next_round()
        except IllegalMoveError as error:
            return error.rule
        return None

    def _chosen(self, rulings: dict[str, str | None]) -> Place | Move:
        stage, made = self.match.stage, len(self._moves)
        if not isinstance(stage, Round):
            return self._chance.choice(self.match.legal_steps())
        # To keep taking back the last jump but one makes positions recur.
        earlier = self._moves[-2] if self._dithers and 1 < made < _PATIENCE else None
        if isinstance(earlier, Jump) and rulings.get(str(earlier.reversed()), "jump") is None:
            return earlier.reversed()
        return steered_move(stage, made, self._style if made < _PATIENCE else Racing, self._chance.choice)

    def _make(self, step: Place | Move) -> None:
        self.match = self._try(step, None)
        self._umpire.play(str(step))
        self._tally.update(["steps", type(step)])
        if not isinstance(step, Place):
            self._moves.append(step)


@lru_cache(maxsize=4096)
def _read(step: str, layout: Layout) -> Place | Move:
    return steps_on(TextLine(None, step), layout)[0].action


def _expect(what: str, found: object, due: object) -> None:
    if found != due:
        facts = {"what": message(f"model_claims.{what}"), "found": _shown(found), "due": _shown(due)}
        raise DisagreementError(message("model_claims.differs", **facts))


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key}={count}" for key, count in value.items())
    return "–" if value in (None, "") else str(value)
