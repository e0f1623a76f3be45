"""Sets a run's results beside those of a saved report, or of another rule set."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from malpy.claims import Kind, Status
from malpy.model.rules import Rules
from malpy.notation.rule_files import load_rules
from malpy.support import formats
from malpy.support.errors import InputError
from malpy.support.files import MIB, located, name_of, read_text
from malpy.support.messages import Message, message

_FILE_LIMIT = 256 * MIB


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
        moves = (
            len(games[0]["moves"]) if claim["shortest"] and len(games) == 1 and kind is Kind.FINDING else None
        )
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
    def is_rescoped(self) -> bool:
        scopes = {(gist.players, gist.every_radius) for gist in (self.here, self.there) if gist}
        return len(scopes) > 1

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


@dataclass(frozen=True)
class Baseline:
    """A report to compare with."""

    rules: Rules
    gists: Mapping[str, Gist]

    @staticmethod
    def from_json(report: Mapping[str, Any]) -> "Baseline":
        claims = (*report["claims"], *report["supporting"])
        return Baseline(
            load_rules(**report["rules"]), {str(claim["id"]): Gist.from_json(claim) for claim in claims}
        )

    def contrasts(self, here: "Baseline", *, left_out: Iterable[str] = ()) -> Iterator[ClaimContrast]:
        """A claim that this run was not asked for is `left_out`, and so is no difference."""
        for claim_id in dict.fromkeys([*here.gists, *self.gists]):
            if claim_id in here.gists or claim_id not in left_out:
                yield ClaimContrast(claim_id, self.gists.get(claim_id), here.gists.get(claim_id))


def read_baseline(file: str | Path) -> Baseline:
    text = read_text(file, _FILE_LIMIT)
    with located(name_of(file)):
        try:
            data = _report_in(text)
            if not formats.REPORT.is_kind_of(data["format"]):
                raise InputError(_not_a_report())
            formats.REPORT.read(data["format"])
            return Baseline.from_json(data)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise InputError(_not_a_report()) from None


def _report_in(text: str) -> Any:
    """A report saved with `2>&1` has the progress lines before it."""
    starts = (line for line in text.splitlines() if line.startswith('{"format"'))
    try:
        return json.loads(text)
    except ValueError:
        [line] = starts
        return json.loads(line)


def _not_a_report() -> Message:
    return message("verify.not_a_report")
