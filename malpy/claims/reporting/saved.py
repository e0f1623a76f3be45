"""Whether a saved result still speaks of a claim."""

from collections.abc import Mapping
from typing import Any

from malpy.claims.claim import Claim
from malpy.model.rules import Rules
from malpy.model.traits import Trait
from malpy.support.messages import LANGUAGES


def printed_clauses(rules: Rules) -> list[dict[str, str]]:
    """Those that `spec/` gives. The rules' JSON lacks them, though an edit there changes the game."""
    return [
        {"rule": each.rule, "key": each.decides, "text": each.text}
        for each in rules.clauses
        if not each.is_own
    ]


def is_result_of(claim: Claim, saved: Mapping[str, Any], rules: Rules) -> bool:
    """`saved` is one claim of a report made under these rules. It counts only for the whole claim."""
    if (saved.get("id"), saved.get("kind")) != (claim.id, claim.kind):
        return False
    if saved.get("sentence") not in [claim.sentence(lang) for lang in LANGUAGES]:
        return False
    # The first format was written when the clauses could not be edited.
    is_unedited = rules.printed.has(Trait.PRINTED)
    if not (saved["clauses"] == printed_clauses(rules) if "clauses" in saved else is_unedited):
        return False
    if "code_digest" in saved:
        now = claim.to_json()
        return all(saved.get(key) == now[key] for key in ("condition", "only_players", "code_digest"))
    return _fits_the_first_format(claim, saved, rules)


def _fits_the_first_format(claim: Claim, saved: Mapping[str, Any], rules: Rules) -> bool:
    """That format has no key for a claim's player count, but the scope of the result shows it."""
    if saved.get("condition") not in (None, claim.condition):
        return False
    if claim.statement is None:
        return True
    meant = [claim.statement.players] if claim.statement.players else list(rules.player_counts)
    shown_for = saved.get("players") or []
    if saved.get("status") in ("refuted", "witnessed"):
        return set(shown_for) <= set(meant)
    return saved.get("status") != "skipped" and shown_for == meant
