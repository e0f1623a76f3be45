"""A Hypothesis state machine that plays whole matches in the model, with the umpire looking on."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Move, Place
from malpy.model.placement import draw_leaders
from malpy.model.position import Position
from malpy.model.round import Round
from malpy.model.rules import Rules
from malpy.notation.cleaning import TextLine
from malpy.notation.moves import steps_on
from malpy.search.steering import STYLES, Racing
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import Message, message

from .._property_test import PropertyTest
from ._umpire import Umpire

_CHOICE = st.integers(0, 9999)
_PATIENCE = 25  # moves, after which a round is hurried to its end
_STUMBLES = 12


class MatchMachine(RuleBasedStateMachine):
    """When a match is won another begins."""

    def __init__(self, rule_sets: st.SearchStrategy[Rules], hunt: PropertyTest) -> None:
        super().__init__()
        hunt.begin_run()
        self.rule_sets, self.hunt, self.tally = rule_sets, hunt, hunt.tally

    @initialize(data=st.data(), choice=_CHOICE)
    def sit_down(self, data: st.DataObject, choice: int) -> None:
        self.rule_set, self.matches = data.draw(self.rule_sets), choice
        self._begin_match(choice)

    # Hypothesis switches rules off at random, so each of these moves the match on.
    @rule(choice=_CHOICE)
    def play_on(self, choice: int) -> None:
        if self.umpire.hand():
            self._place_all(choice)
        elif None in self.rulings.values():
            self._make(self._steered(choice))
        else:
            self._end_round(choice)

    @rule(choice=_CHOICE)
    def stumble_and_play_on(self, choice: int) -> None:
        self._stumble(choice)
        self.play_on(choice)

    @rule(choice=_CHOICE)
    def play_on_and_dither(self, choice: int) -> None:
        """Keeps taking back the last jump but one, while that is legal, so that positions recur."""
        self.play_on(choice)
        if not (self.rule_set.repetition and self.rounds) or self._chance(choice).randrange(2):
            return
        moves = self.rounds[-1][1]
        while len(moves) > 1 and isinstance(jump := moves[-2], Jump):
            if self.rulings.get(str(jump.reversed()), "jump") or len(moves) > 2 * _PATIENCE:
                break
            self.agrees_with_the_umpire()
            self._make(jump.reversed())

    @invariant()
    def agrees_with_the_umpire(self) -> None:
        match, umpire = self.match, self.umpire
        self._expect("position", str(match.position), umpire.position())
        self._expect("winner", match.winner, umpire.winner())
        legal = [step for step, broken in self.rulings.items() if broken is None]
        offered = Counter(map(str, match.legal_steps()))
        for key, steps in (("lacks", Counter(legal) - offered), ("offers", offered - Counter(legal))):
            if steps:
                raise self._flaw(message(f"model_claims.{key}", step=min(steps)))
        self._expect("state", match.state, umpire.ending() or ("playing" if legal else "stuck"))
        self._expect("bananas", match.bananas(), {colour: umpire.bananas[colour] for colour in umpire.seats})
        self._expect("bananas_in_box", match.bananas_in_box(), max(0, 10 - umpire.bananas.total()))
        self._expect("champion", match.champion(), umpire.champion())
        self._expect("round_number", match.round_number, umpire.rounds)
        if isinstance(match.stage, Round):
            self._expect("escaped", "".join(match.stage.escaped), umpire.forest)

    def _begin_match(self, choice: int) -> None:
        counts = self.rule_set.player_counts
        # Taking the counts in turn meets each of them, however few runs there are.
        players = counts[self.matches % len(counts)]
        self.matches += 1
        seats = draw_leaders(players, choice + self.matches)
        self.match = Match.begin(self.rule_set, seats)
        self.umpire = Umpire(self.rule_set.settings(), "".join(seats))
        self.rulings = self.umpire.rulings()
        self.rounds: list[tuple[Position, list[Move]]] = []
        self.placed: list[Place] = []
        self.tally[players] += 1

    def _end_round(self, choice: int) -> None:
        self.tally[self.match.state] += 1
        self._stumble(choice)
        self._expect("next_round", self._next_round_refusal(), self.umpire.champion() and "match-win")
        if self.umpire.champion():
            self.tally["champions"] += 1
            return self._begin_match(choice)
        self.match = self.match.next_round()
        self.umpire.next_round()
        self.rulings = self.umpire.rulings()
        return None

    def _next_round_refusal(self) -> str | None:
        try:
            self.match.next_round()
        except IllegalMoveError as error:
            return error.rule
        return None

    def _place_all(self, choice: int) -> None:
        chance = self._chance(choice)
        self.style = chance.choice(STYLES)
        while self.umpire.hand():
            self.agrees_with_the_umpire()
            if chance.randrange(6) == 0:
                self._stumble(choice)
            self._make(chance.choice(self.match.legal_steps()))
        self.rounds.append((self.match.position, []))
        self.placed = []

    def _steered(self, choice: int) -> Move:
        made = len(self.rounds[-1][1])
        style = (self.style if made < _PATIENCE else Racing)(self.match.position)

        def score(move: Move) -> tuple[int, int]:
            if isinstance(move, Escape):
                return style.jump(move), style.grey(move.grey) if move.grey else 0
            return style.jump(move) if isinstance(move, Jump) else 0, 0

        moves = [self._read(step) for step, broken in self.rulings.items() if broken is None]
        scores = {move: score(move) for move in moves if not isinstance(move, Place)}
        best = max(scores.values())
        favoured = [move for move in scores if scores[move] == best or made % 8 == 7]
        return self._chance(choice).choice(favoured)

    def _stumble(self, choice: int) -> None:
        """Tries steps of each kind, legal or not, without making them."""
        chance = self._chance(choice)
        kinds: dict[str | None, list[str]] = {}
        for step, broken in self.rulings.items():
            kinds.setdefault(broken, []).append(step)
        for steps in kinds.values():
            for step in chance.sample(steps, min(len(steps), _STUMBLES)):
                self._try(step)
        if None in kinds:
            self._expect("next_round", self._next_round_refusal(), "round-win")

    def _make(self, step: Place | Move) -> None:
        self.match = self._try(str(step))
        self.umpire.play(str(step))
        self.rulings = self.umpire.rulings()
        self.tally.update(["steps", type(step)])
        if isinstance(step, Place):
            self.placed.append(step)
        else:
            self.rounds[-1][1].append(step)

    def _try(self, step: str) -> Match:
        due = self.rulings[step]
        try:
            following = self.match.play(self._read(step))
        except IllegalMoveError as error:
            if error.rule == due:
                return self.match
            key = "model_claims.misnames" if due else "model_claims.refuses"
            raise self._flaw(message(key, step=step, found=error.rule, due=due)) from None
        if due:
            raise self._flaw(message("model_claims.accepts", step=step, due=due))
        return following

    def _chance(self, choice: int) -> random.Random:
        """Hypothesis repeats its choices a great deal, so the moment goes into the seed too."""
        return random.Random(f"{choice} {self.matches} {self.umpire.rounds} {self.umpire.turns}")

    def _read(self, step: str) -> Place | Move:
        return steps_on(TextLine(None, step), self.rule_set.layout)[0].action

    def _expect(self, what: str, found: object, due: object) -> None:
        if found != due:
            facts = {"what": message(f"model_claims.{what}"), "found": _shown(found), "due": _shown(due)}
            raise self._flaw(message("model_claims.differs", **facts))

    def _flaw(self, said: Message) -> Exception:
        if self.umpire.hand() or self.placed:
            facts = {"number": self.umpire.rounds, "seats": self.umpire.seats, "rules": str(self.rule_set)}
            said = message("model_claims.in_placement", placed=tuple(self.placed) or "–", cause=said, **facts)
        else:
            said = message("model_claims.after_game", cause=said)
        game = None
        with suppress(IllegalMoveError):  # a broken model may refuse even the game that it has just played
            if games := [Game(self.rule_set, start, tuple(moves)) for start, moves in self.rounds]:
                game = replace(games[-1], earlier=tuple(games[:-1]))
        return self.hunt.flaw(said, game)


def machine(rule_sets: st.SearchStrategy[Rules], hunt: PropertyTest) -> type[MatchMachine]:
    """Hypothesis wants a class that takes no arguments."""

    class Watched(MatchMachine):
        def __init__(self) -> None:
            super().__init__(rule_sets, hunt)

    return Watched


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key}={count}" for key, count in value.items())
    return "–" if value in (None, "") else str(value)
