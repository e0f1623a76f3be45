"""How the rounds at one table ended."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from malpy.explore.intervals import Rate, Spread
from malpy.explore.simulation.playing import BotTable, RoundTally
from malpy.model.game import Game
from malpy.model.round import State
from malpy.model.rules import Rules


@dataclass(frozen=True)
class Outcomes:
    """Under one rule set. Every round is won, stuck, repeated or capped; the last two may also be dead.

    `length` leaves out the capped rounds. The games are the first stuck and the first dead round.
    """

    rules: Rules
    wins: tuple[Rate, ...]
    stuck: Rate
    repeated: Rate
    capped: Rate
    dead: Rate
    length: Spread
    stuck_game: Game | None = field(repr=False)
    dead_game: Game | None = field(repr=False)

    def rates(self) -> Mapping[str, Rate]:
        wins = {f"seat-{seat}": rate for seat, rate in enumerate(self.wins, 1)}
        return wins | {
            "stuck": self.stuck,
            "repeated": self.repeated,
            "capped": self.capped,
            "dead": self.dead,
        }

    def to_json(self) -> dict[str, object]:
        return {
            "rules": self.rules.to_json(),
            "length": self.length.to_json(),
            "wins": [rate.to_json() for rate in self.wins],
            "stuck": self.stuck.to_json() | {"game": self.stuck_game and self.stuck_game.to_json()},
            "repeated": self.repeated.to_json(),
            "capped": self.capped.to_json(),
            "dead": self.dead.to_json() | {"game": self.dead_game and self.dead_game.to_json()},
        }


def outcomes_of(table: BotTable, tally: RoundTally) -> Outcomes:
    rounds, lengths = tally.endings.total(), Counter[int]()
    for ending, times in tally.endings.items():
        if ending.state is not State.PLAYING:
            lengths[ending.moves] += times

    def count(name: str, value: object) -> int:
        return sum(times for ending, times in tally.endings.items() if getattr(ending, name) == value)

    def game(kind: str) -> Game | None:
        return table.game(tally.first[kind]) if kind in tally.first else None

    return Outcomes(
        rules=table.rules,
        wins=tuple(Rate(count("seat", seat), rounds) for seat in range(1, len(table.bots) + 1)),
        stuck=Rate(count("state", State.STUCK), rounds),
        repeated=Rate(count("state", State.REPEATED), rounds),
        capped=Rate(count("state", State.PLAYING), rounds),
        dead=Rate(count("dead", True), rounds, unknown=count("dead", None)),
        length=Spread(tuple(sorted(lengths.items()))),
        stuck_game=game("stuck"),
        dead_game=game("dead"),
    )
