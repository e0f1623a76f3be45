"""The game and its states, in OpenSpiel's terms. Player 0 is seat 1."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random
from typing import Any, cast

import pyspiel

from malpy.interop.openspiel.decisions import DecisionPoint, numbering
from malpy.interop.openspiel.observer import Observer
from malpy.interop.openspiel.resampling import other_histories
from malpy.interop.openspiel.rules_parameter import as_parameter, read_parameter
from malpy.model.game import Game
from malpy.model.match import Match
from malpy.model.position import usual_seats
from malpy.model.rules import PLAYER_COUNTS
from malpy.support.arguments import as_count
from malpy.support.errors import InputError
from malpy.support.messages import message

MOST_MOVES = 100_000
_DEFAULTS = {"players": 2, "rules": "standard", "crazy": False, "max_moves": 300}

GAME_TYPE = pyspiel.GameType(
    short_name="malpy",
    long_name="Szalone Małpy",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=max(PLAYER_COUNTS),
    min_num_players=min(PLAYER_COUNTS),
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class MalpyGame(pyspiel.Game):  # type: ignore[misc]
    """`max_moves` ends a round as a draw: the rules set no limit, and OpenSpiel needs one."""

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = {**_DEFAULTS, **(params or {})}
        rules = read_parameter(given["rules"])
        given["rules"] = as_parameter(rules)
        rules = rules.changed(crazy=True) if given["crazy"] else rules
        if rules.chain > 1:
            raise InputError(message("openspiel.no_chains"))
        players = as_count("players", given["players"], min(PLAYER_COUNTS), max(PLAYER_COUNTS))
        rules.require_players(players)
        max_moves = as_count("max_moves", given["max_moves"], 1, MOST_MOVES)
        monkeys = rules.monkeys_placed(players)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(numbering(rules)),
            max_chance_outcomes=len(numbering(rules)) if rules.has_ownerless(players) else 0,
            num_players=players,
            min_utility=-1 / (players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=max_moves + 2 * monkeys,  # each monkey is placed, and may bring a grey
        )
        super().__init__(GAME_TYPE, info, given)
        self.rules = rules
        self.max_moves = max_moves
        self.decisions = tuple(numbering(rules))

    def __reduce__(self) -> tuple[object, ...]:
        return MalpyGame, (self.get_parameters(),)

    def new_initial_state(self) -> "MalpyState":
        return MalpyState(self)

    def max_chance_nodes_in_history(self) -> int:
        players: int = self.num_players()
        return self.rules.monkeys_placed(players) - players * self.rules.troop(players)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer | None:
        """None, which is how OpenSpiel is told “unsupported”, for anything but one player's whole view."""
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if params:
            raise InputError(message("openspiel.observer"))
        if not kind.public_info or kind.private_info != pyspiel.PrivateInfoType.SINGLE_PLAYER:
            return None
        return Observer(
            self.rules, self.num_players(), self.max_game_length() if kind.perfect_recall else None
        )


class MalpyState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: MalpyGame) -> None:
        super().__init__(game)
        self.table = DecisionPoint(Match.begin(game.rules, usual_seats(game.num_players())))
        self._max_moves = game.max_moves

    @property
    def record(self) -> str:
        """The round so far, as text that `malpy replay` accepts."""
        return Game.of(self.table.match).record

    def current_player(self) -> int:
        if self.is_terminal():
            return int(pyspiel.PlayerId.TERMINAL)
        return int(pyspiel.PlayerId.CHANCE) if self.table.seat is None else self.table.seat - 1

    def is_terminal(self) -> bool:
        return self.table.moves_made >= self._max_moves or not self.table.options

    def returns(self) -> list[float]:
        seats, winner = self.table.match.seats, self.table.match.winner
        loss = -1 / (len(seats) - 1) if winner else 0.0
        return [1.0 if colour is winner else loss for colour in seats]

    def chance_outcomes(self) -> list[tuple[int, float]]:
        actions = self._legal_actions(pyspiel.PlayerId.CHANCE)
        return [(action, 1 / len(actions)) for action in actions]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "MalpyState":
        """A state that the player cannot tell from this one, each such state being equally likely."""
        seat = as_count("player", player, 0, self.num_players() - 1) + 1
        numbers = numbering(self.table.match.rules)
        for history in other_histories(self.table, seat, Random(sampler())):
            if history == [event.decision for event in self.table.events]:
                return cast(MalpyState, self.clone())
            state: MalpyState = self.get_game().new_initial_state()
            # Other colours can repeat a position, and so end the round, where the true ones did not.
            with suppress(InputError):
                for decision in history:
                    state.apply_action(numbers[decision])
                if state.is_terminal() == self.is_terminal():
                    return state
        raise AssertionError("the histories never run out")

    def _legal_actions(self, player: int) -> list[int]:
        numbers = numbering(self.table.match.rules)
        return sorted(numbers[decision] for decision in self.table.options)

    def _apply_action(self, action: int) -> None:
        if self.is_terminal() or action not in self._legal_actions(self.current_player()):
            raise InputError(message("openspiel.not_open", action=action))
        self.table = self.table.after(self.get_game().decisions[action])

    def _action_to_string(self, player: int, action: int) -> str:
        return str(self.get_game().decisions[action])

    def __str__(self) -> str:
        escaping = f" {self.table.escaping}-out" if self.table.escaping else ""
        # OpenSpiel tells states apart by this text, and the moves that are left decide what can follow.
        over = " over" if self.is_terminal() else ""
        return f"{self.table.match.position}{escaping} moves={self.table.moves_made}{over}"
