"""Finds claims without running them: our own in `spec/` and `proofs/`, and those in a user's file."""

import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path

from malpy.claims.claim import Claim, Kind, Method, Source, rule_named
from malpy.claims.loading import OWN_RULES, PROOFS, load, load_file
from malpy.model.rules import Rules
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import Message, excerpt, message


def catalogue(
    files: Iterable[str | Path] = (), rules: Rules | None = None, *, compared_with: Iterable[Rules] = ()
) -> dict[str, Claim]:
    """The built-in claims, a finding for each own rule in `rules`, and then the claims of the files."""
    own_ids = _own_rule_ids([rules, *compared_with])
    of_files = [claim for file in dict.fromkeys(files) for claim in load_file(file, rules, own_ids)]
    found: dict[str, Claim] = {}
    for claim in (*claims(), *load(OWN_RULES, rules), *of_files):
        if other := found.get(claim.id):
            said = message("verify.id_taken", id=claim.id, other=other.source.name)
            raise InputError(said).at(claim.source.name)
        found[claim.id] = claim
    _check_needs(found)
    return found


@cache
def claims() -> tuple[Claim, ...]:
    """The built-in ones: guarantees by the strength of their method, and then the findings."""
    found = load(Source("spec/claims.toml"), None)
    for folder in ("game", "model", "ties"):
        for module in pkgutil.iter_modules(import_module(f"{PROOFS}.{folder}").__path__):
            if not module.name.startswith("_"):
                in_module = load(Source(f"{PROOFS}.{folder}.{module.name}"), None)
                found += (replace(claim, is_about_the_game=folder == "game") for claim in in_module)

    def rank(claim: Claim) -> int:
        return len(Method) if claim.kind is Kind.FINDING else list(Method).index(claim.method)

    return tuple(sorted(found, key=rank))


def named(claim_id: str, found: Mapping[str, Claim]) -> Claim:
    if claim := found.get(claim_id) or found.get(claim_id.strip().lower().replace("-", "_")):
        return claim
    raise InputError(_no_such_claim(claim_id, found))


def chosen(
    found: Mapping[str, Claim],
    rule_sets: Sequence[Rules],
    *,
    only: Sequence[str],
    rule: Sequence[str],
    built_in: bool,
) -> list[str]:
    """The ids of the claims to run: those that `only` or `rule` pick, or else all that are on offer.

    With a user's file, the built-in claims are on offer only if `built_in` is set, or by their very ids.
    """
    own = [claim for claim in found.values() if not claim.built_in]
    offered, picked = own if own and not built_in else list(found.values()), []
    for pattern in map(str.strip, only):
        if not set(pattern) & set("*?["):
            picked.append(named(pattern, found))
        elif matching := [claim for claim in offered if fnmatchcase(claim.id, pattern)]:
            picked += matching
        else:
            raise InputError(message("verify.no_match", given=excerpt(pattern)))
    for given in rule:
        rule_id = rule_named(given.strip(), _own_rule_ids(rule_sets))
        if not (bearing := [each for each in offered if each.is_about_the_game and rule_id in each.rules]):
            raise InputError(message("verify.none_bears", rule=rule_id))
        picked += bearing
    return list(dict.fromkeys(claim.id for claim in picked or offered))


def _own_rule_ids(rule_sets: Iterable[Rules | None]) -> tuple[str, ...]:
    return tuple(sorted({own.id for rules in rule_sets if rules for own in rules.own_rules}))


def _no_such_claim(given: str, found: Mapping[str, Claim]) -> Message:
    return message("verify.unknown_claim", given=excerpt(given), hint=choices_hint(given, found))


def _check_needs(found: Mapping[str, Claim]) -> None:
    for claim in found.values():
        for need in claim.needs:
            if need not in found:
                raise InputError(_no_such_claim(need, found)).at(f"{claim.source.name}, {claim.id}")
    try:
        TopologicalSorter({claim.id: claim.needs for claim in found.values()}).prepare()
    except CycleError as error:
        raise InputError(message("verify.circular", ids=" → ".join(error.args[1]))) from None
