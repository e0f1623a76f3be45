"""What a record says of its rules: its `rules` line, the rules of the user's own, and mere mentions."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from malpy import specification
from malpy.model.rules import Rules
from malpy.notation.cleaning import TextLine, content
from malpy.notation.footer import rules_in_footer
from malpy.notation.rule_files import described_rules
from malpy.notation.rule_mentions import require_true_of
from malpy.notation.toml_text import toml_table
from malpy.specification import SettingValue, spelled
from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message

Fixed = Rules | Mapping[str, SettingValue]  # by the caller: a whole rule set, or some settings

_RULES_LINE = re.compile(r"rules:? ++(?:([^ =]++)(?! *+=))?")
_OWN_IDS = r"(?<![^ ])rule=([^ ]*+)"


def names_rules(text: str) -> bool:
    """`Rules of our club` is a title; `rules house` and `rules wide greys 3` are meant as settings."""
    found = _RULES_LINE.match(text)
    return bool(found and (found.end() == len(text) or "=" in text or found[1] in specification.rule_sets()))


@dataclass
class RecordRules:
    """`rules` are the caller's until `line` gives the record's own. `mentions` wait until those are known."""

    rules: Rules
    fixed: Fixed
    line: TextLine | None = None
    own_ids: set[str] = field(default_factory=set)
    mentions: list[TextLine] = field(default_factory=list)

    def read_settings(self, line: TextLine) -> None:
        """For a line that `names_rules`."""
        found = _RULES_LINE.match(line.text)
        assert found
        pairs = line.text[found.end() :]
        self.rules = described_rules(found[1] or "standard", re.sub(_OWN_IDS, "", pairs))
        self.own_ids = {each for listed in re.findall(_OWN_IDS, pairs) for each in listed.split(",")}
        self.line = line
        # At once, since other settings may be why the lines below cannot be read.
        _require_same_settings(self.rules, self.fixed)

    def read_own_rule(self, line: TextLine) -> None:
        """For a line such as `rule.short-rows = { … }`. It does not add to the caller's own rules."""
        stated = {own.id: own.to_json() for own in self.rules.own_rules} if self.line else {}
        table = toml_table([line.raw.strip(" ,;>")], "settings.bad_toml", numbered=False)["rule"]
        assert isinstance(table, dict)
        if twice := min(table.keys() & stated.keys(), default=None):
            raise InputError(message("settings.set_twice", name=f"rule.{twice}"))
        self.rules, self.line = self.rules.changed(rule=stated | table), self.line or line

    def take_titles_below(self, number: int) -> list[TextLine]:
        """Takes out the mentions beneath this line, which belong to the record that follows."""
        later = [m for m in self.mentions if (m.number or 0) > number and rules_in_footer(m.text) is None]
        self.mentions = [line for line in self.mentions if line not in later]
        return later

    def finish(self) -> Rules:
        """Refuses whatever the record says of its rules that does not hold."""
        stated = {content(own.id) for own in self.rules.own_rules}
        if self.line and self.own_ids and self.own_ids != stated:
            named, found = (excerpt(",".join(sorted(ids))) for ids in (self.own_ids, stated))
            raise self.line.blame(message("rule_files.unstated", named=named, stated=found))
        try:
            require_agreement(self.rules, self.fixed)
        except InputError as error:
            raise self.line.blame(error) if self.line else error from None
        for line in self.mentions:
            require_true_of(self.rules, line)
        return self.rules


def require_agreement(rules: Rules, fixed: Fixed) -> None:
    """Refuses a record's rules if they contradict what the caller has fixed. Sentences may differ."""
    _require_same_settings(rules, fixed)
    if isinstance(fixed, Rules):
        ours, theirs = ({(o.id, o.decides, o.clause) for o in each.own_rules} for each in (rules, fixed))
        if ours != theirs:
            raise InputError(message("rule_files.other_own_rule", rule=min(ours ^ theirs)[0]))


def _require_same_settings(rules: Rules, fixed: Fixed) -> None:
    """A layout may be given by its name, by the list of its start fields, or as a drawing."""
    if isinstance(fixed, Rules):
        fixed = {} if fixed is rules else fixed.settings()
    for name, given in fixed.items():
        recorded = getattr(rules, name)
        is_of_layout = name in ("board", *specification.HEXAGON_SETTINGS)
        if given == recorded or (is_of_layout and given is None):
            continue
        with suppress(InputError):
            changed = rules.changed(**{name: given})
            if (changed.layout == rules.layout) if is_of_layout else (changed == rules):
                continue
        if name == "board" or (is_of_layout and recorded is None):
            raise InputError(message("notation.other_board"))
        facts = {"name": name, "recorded": spelled(recorded), "given": spelled(given)}
        raise InputError(message("settings.contradiction", **facts))
