"""Sets a run's results beside those of a saved report, or of another rule set."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from malpy.claims import Kind, Status


@dataclass(frozen=True)
class Gist:
    """What a result says, without its evidence. `moves` is the length of a game that is proved shortest."""

    kind: Kind
    status: Status
    moves: int | None
    players: tuple[int, ...]
    every_radius: bool
    stated: Mapping[str, object] = field(default_factory=dict, compare=False)  # as far as the report says

    @staticmethod
    def from_json(claim: Mapping[str, Any]) -> "Gist":
        kind, games = Kind(claim["kind"]), claim["games"]
        has_a_minimum = claim["shortest"] and len(games) == 1 and kind is Kind.FINDING
        moves = len(games[0]["moves"]) if has_a_minimum else None
        every_radius = claim.get("every_radius", claim["radius"] is None)
        stated = {key: claim[key] for key in ("condition", "only_players") if key in claim}
        players = tuple(map(int, claim["players"]))
        return Gist(kind, Status(claim["status"]), moves, players, bool(every_radius), stated)

    @property
    def answer(self) -> bool | None:
        return self.has_a_game if self.kind is Kind.FINDING else None

    @property
    def has_a_game(self) -> bool | None:
        """Whether a finding has a yes, or a guarantee a refutation. None if that is open."""
        is_open = self.status in (Status.UNKNOWN, Status.SKIPPED)
        return None if is_open else self.status in (Status.WITNESSED, Status.REFUTED)

    def to_json(self) -> dict[str, object]:
        told = {"status": self.status, "answer": self.answer, "moves": self.moves}
        return told | {"players": list(self.players), "every_radius": self.every_radius}


@dataclass(frozen=True)
class ClaimContrast:
    """One claim here and there. None means that it was not run."""

    id: str
    there: Gist | None
    here: Gist | None

    @property
    def differs(self) -> bool:
        return self.here != self.there or self.is_restated

    @property
    def is_restated(self) -> bool:
        """The id is the same, but the condition or the player count is not."""
        here, there = (gist.stated if gist else {} for gist in (self.here, self.there))
        is_stated = here.get("condition") and there.get("condition")
        return bool(is_stated) and any(here[key] != there[key] for key in here.keys() & there.keys())

    @property
    def answer_changed(self) -> bool:
        """From holding to failing, yes to no, or back; or to another least number of moves."""
        if not (self.here and self.there):
            return False
        pairs = (self.here.has_a_game, self.there.has_a_game), (self.here.moves, self.there.moves)
        return any(None not in pair and pair[0] != pair[1] for pair in pairs)

    def to_json(self) -> dict[str, object]:
        sides = {"before": self.there, "now": self.here}
        told = {name: gist and gist.to_json() for name, gist in sides.items()}
        return {"id": self.id, **told, "answer_changed": self.answer_changed, "restated": self.is_restated}


def gists_of(report: Mapping[str, Any]) -> dict[str, Gist]:
    return {str(claim["id"]): Gist.from_json(claim) for claim in (*report["claims"], *report["supporting"])}
