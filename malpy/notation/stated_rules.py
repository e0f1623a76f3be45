"""What a text says of the rules. A record's `rules` line sets them; a mere mention must be true already."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from malpy import specification
from malpy.model.rules import Rules
from malpy.model.settings import checked
from malpy.notation.cleaning import TextLine, content
from malpy.notation.pasted import rules_in_footer
from malpy.notation.rule_files import described_rules
from malpy.notation.toml_text import toml_table
from malpy.notation.vocabulary import NUMBER, number_in
from malpy.specification import SettingValue, spelled
from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message
from malpy.support.text import without_diacritics

Fixed = Rules | Mapping[str, SettingValue]  # by the caller: a whole rule set, or some settings

_RULES_LINE = re.compile(r"rules:? ++(?:([^ =]++)(?! *+=))?(.*)")
_OWN_IDS = r"(?<![^ ])rule=([^ ]*+)"
_ANY_RULES = r"\b(?:rules?(?! of\b)|ruleset|variants?|edition|zasad\w*|regul(?:[ayeo]|ach|ami)?|wariant\w*)\b"
_CRAZY = r"\b(?:crazy\b(?! monkey| game)|szalon\w++(?! malp| gra))"  # the game is called Szalone Małpy
_GREYS = rf"\b{NUMBER} (?:gr[ea]ys|(?:siw|szar)(?:e|ych|ymi))\b|\b(?:gr[ea]ys|siwe): {NUMBER}\b"
_BANANAS = rf"\b(?:to|do) {NUMBER} (?:banan|kisc|wins|zwyciestw|wygranych)\w*"
_BEST_OF = rf"\bbest of {NUMBER}\b"
_ONE_RULE = (
    rf"{_CRAZY}|{_GREYS}|{_BANANAS}|{_BEST_OF}"
    r"|\b(?:tiny|wide|ban|undo_ban|grey_\w+|next_starter|repetitions?|chains?|allowed|forbidden"
    r"|(?:no|without) (?:undo|passing|gr[ea]ys)|zakaz\w*|bez siwych"
    r"|dozwolon\w+|wolno|cofa(?:c|ni[ae]m?)|powtorzen\w*)\b"
)


def mentions_rules(text: str) -> bool:
    return bool(re.search(f"{_ANY_RULES}|{_ONE_RULE}", without_diacritics(text)))


def require_true_of(rules: Rules, line: TextLine) -> None:
    """Refuses a line that mentions rules, such as "Crazy variant", unless all that it says of them is so."""
    if (pasted := rules_in_footer(line.text)) is not None:
        if pasted != content(str(rules)):
            raise line.blame(message("notation.other_footer", pasted=excerpt(pasted, 200), rules=rules))
    elif mentions_rules(line.text) and not describes(line.text, rules):
        raise line.blame(message("notation.unread_rules", given=line.quoted, rules=rules))


def describes(text: str, rules: Rules) -> bool:
    """Whether a cleaned line names these rules or something that they have, and nothing else about rules."""
    text = without_diacritics(text)
    if re.search(r"\b(?:not?|non|without|except|but|nie|bez|oprocz|ale)\b", text):
        return False
    names = [re.escape(without_diacritics(content(name))) for name in (str(rules), rules.name) if name]
    if str(rules) == "standard":
        names += [r"standardow\w+"]
    elif rules.name in specification.rule_sets():
        names.pop()  # "standard" is no name for the standard rules with a change
    rest = re.sub(rf"(?<!\w)(?:{'|'.join(names)})(?![\w=])(?! \w+=)", " ", text)
    rest = re.sub(_CRAZY, " ", rest) if rules.crazy else rest
    numbers = {_GREYS: rules.greys, _BANANAS: rules.bananas, _BEST_OF: 2 * rules.bananas - 1}
    for phrase, value in numbers.items():
        for found in re.findall(phrase, rest):
            rest = rest.replace(found, " ") if number_in(found) == value else rest
    return rest != text and not re.search(f"{_ONE_RULE}|=", rest)


def value_of_setting(name: str, text: str) -> SettingValue:
    """None if there is no such setting, or the text spells no value of it."""
    with suppress(KeyError, InputError):
        return checked(specification.settings()[name], text)
    return None


def ends_in_a_setting(text: str) -> bool:
    """`greys 3` or `rules wide undo_ban: off`: meant as a setting, so it must not pass as a title."""
    words = re.findall(r"[\w-]+", text[:200])
    if len(words) < 2 or words[:-2] == ["crazy"]:  # "Crazy Monkeys 2"
        return False
    begins_so = len(words) == 2 or words[0] in ("rules", "zasady", *specification.settings())
    return begins_so and value_of_setting(words[-2].replace("-", "_"), words[-1]) is not None


def names_rules(text: str) -> bool:
    """`Rules of our club` is a title; `rules house` and `rules wide greys 3` are meant as settings."""
    found = _RULES_LINE.match(text)
    return bool(found and (not found[2] or "=" in text or found[1] in specification.rule_sets()))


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
        name, pairs = _RULES_LINE.findall(line.text)[0]
        self.rules, self.line = described_rules(name or "standard", re.sub(_OWN_IDS, "", pairs)), line
        self.own_ids = {each for listed in re.findall(_OWN_IDS, pairs) for each in listed.split(",")}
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

    def finish(self) -> Rules:
        """Refuses whatever the record says of its rules that does not hold."""
        stated = {content(own.id) for own in self.rules.own_rules}
        with (self.line or TextLine(None, "")).blamed():
            if self.own_ids and self.own_ids != stated:
                named, found = (excerpt(",".join(sorted(ids))) for ids in (self.own_ids, stated))
                raise InputError(message("rule_files.unstated", named=named, stated=found))
            require_agreement(self.rules, self.fixed)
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
    for name, given in (fixed.settings() if isinstance(fixed, Rules) else fixed).items():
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
