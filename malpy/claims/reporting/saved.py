"""Opens a saved result, and tells whether it still speaks of a claim."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from malpy.checker.objections import InvalidError, Json
from malpy.claims.claim import Claim
from malpy.model.rules import Rules, named_rules
from malpy.model.traits import Trait
from malpy.support.errors import InputError
from malpy.support.formats import Format
from malpy.support.messages import LANGUAGES, message


@contextmanager
def saved_result(text: str, kind: Format, ours: Rules | None = None) -> Iterator[tuple[Json, Rules]]:
    """A command's JSON, and its rules: `ours`, if given. Whatever the block finds malformed is refused."""
    # A result that was saved with `2>&1` stands among the lines of progress.
    results = [line for line in text.splitlines() if line.startswith('{"format"') and line.endswith("}")]
    try:
        data = json.loads(results[0] if len(results) == 1 else text)
        if not kind.is_kind_of(data["format"]):
            raise LookupError
        kind.read(data["format"])
        theirs = named_rules().changed(**data["rules"])
        if ours and theirs.on_hexagon != ours.on_hexagon:
            raise InputError(message("saved.other_rules", theirs=theirs, ours=ours))
        yield data, theirs
    except InputError:
        raise
    except json.JSONDecodeError as error:
        said = message("saved.not_json", line=error.lineno, column=error.colno, command=kind.name)
        raise InputError(said) from None
    except (InvalidError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(message(f"saved.not_from_{kind.name}")) from None


def printed_clauses(rules: Rules) -> list[dict[str, str]]:
    """Those that `spec/` gives. The rules' JSON lacks them, though an edit there changes the game."""
    return [
        {"rule": each.rule, "key": each.decides, "text": each.text}
        for each in rules.clauses
        if not each.is_own
    ]


def is_result_of(claim: Claim, saved: Json, rules: Rules) -> bool:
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


def _fits_the_first_format(claim: Claim, saved: Json, rules: Rules) -> bool:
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
