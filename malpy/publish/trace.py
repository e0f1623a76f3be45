"""A rule as it is worded for a rule set, traced from the printed rulebook to the claims that bear on it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from malpy import specification
from malpy.claims import Claim, Status
from malpy.claims.catalogue import catalogue
from malpy.model.rules import Rules
from malpy.notation import wording
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.publish.examples.chosen import rule_examples
from malpy.publish.saved import ClaimRun, from_file, read_report, without_stale
from malpy.support.arguments import as_choice
from malpy.support.messages import LANGUAGES, Language, Message, message


@dataclass(frozen=True)
class RuleText:
    """`source` is its heading in the printed rulebook, or None for a rule of the user's own.

    `settings` and `readings` name what the printed rule leaves open. `claims` are the ids of the claims about
    the game that bear on it, and `statuses` has those of them that a saved report settles.
    """

    id: str
    title: str
    text: str
    source: str | None
    clauses: tuple[str, ...]
    settings: tuple[str, ...]
    readings: tuple[str, ...]
    _rules: Rules = field(repr=False)
    _lang: Language = field(repr=False)
    _runs: Mapping[str, ClaimRun] = field(repr=False, compare=False)

    @cached_property
    def claims(self) -> tuple[str, ...]:
        return tuple(claim.id for claim in bearing_on(self.id, catalogue(rules=self._rules).values()))

    @property
    def statuses(self) -> Mapping[str, Status]:
        return {name: self._runs[name].status for name in self.claims if name in self._runs}

    @cached_property
    def examples(self) -> tuple[Mapping[str, object], ...]:
        """For each: whether it is `accepted`, its `caption` and its `record`."""
        return tuple(
            {
                "accepted": not scene.broken_rule,
                "caption": scene.caption and scene.caption.text(self._lang),
                "record": str(scene.record),
            }
            for scene in rule_examples(self.id, self._rules)
        )

    def tally_of_examples(self) -> Message:
        accepted = sum(bool(example["accepted"]) for example in self.examples)
        return message("rules.tally", accepted=accepted, refused=len(self.examples) - accepted)

    def status_in_words(self, claim_id: str) -> Message:
        """With what it rests on that no machine has proved."""
        if (run := self._runs.get(claim_id)) is None:
            return message("extension.not_run")
        return message(
            "rules.status", status=message(f"verify.{run.status}"), caveat=run.texts[self._lang].caveat
        )

    def to_json(self) -> dict[str, object]:
        lists = ("clauses", "settings", "readings", "examples", "claims")
        return {
            **{key: getattr(self, key) for key in ("id", "title", "text", "source")},
            **{key: list(getattr(self, key)) for key in lists},
            "statuses": dict(self.statuses),
        }


def rule(
    rule_id: str, rules: RulesLike = "standard", *, lang: Language = "en", report: str | Path | None = None
) -> RuleText:
    """What the rule with this id says under these rules. `report` is a saved `malpy verify --json`."""
    rules, lang = load_rules(rules), as_choice("lang", lang, LANGUAGES)
    return traced(wording.rule_named(str(rule_id), rules), rules, lang, saved_runs(report, rules))


def saved_runs(report: str | Path | None, rules: Rules) -> Mapping[str, ClaimRun]:
    if report is None:
        return {}
    return without_stale(from_file(read_report, Path(report), rules), catalogue(rules=rules), rules)


def traced(rule_id: str, rules: Rules, lang: Language, runs: Mapping[str, ClaimRun]) -> RuleText:
    readings = specification.readings().values()
    return RuleText(
        id=rule_id,
        title=wording.rule_title(rule_id, rules, lang),
        text=wording.rule_text(rule_id, rules, lang),
        source=None if rules.own_rule(rule_id) else specification.rule(rule_id).source,
        clauses=wording.rule_clauses(rule_id, rules),
        settings=tuple(
            s for s in wording.settings_in_play(rules) if specification.settings()[s].rule == rule_id
        ),
        readings=tuple(r.id for r in readings if r.rule == rule_id and not wording.why_idle(r.id, rules)),
        _rules=rules,
        _lang=lang,
        _runs=runs,
    )


def bearing_on(rule_id: str, claims: Iterable[Claim]) -> list[Claim]:
    """A check of our own engines says nothing about a rule, so it does not count."""
    return [claim for claim in claims if claim.is_about_the_game and rule_id in claim.rules]
