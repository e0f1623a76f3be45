"""Rules of the user's own: an id, a sentence and one clause each. They are data, and are never run."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from malpy import specification
from malpy.conditions.condition import Decision
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import LANGUAGES, Language, Message, excerpt, message

MOST_RULES = 50
_LONGEST_ID = 60
_LONGEST_SENTENCE = 1000


@dataclass(frozen=True)
class OwnRule:
    """One of `en` and `pl` may be empty."""

    id: str
    decides: Decision
    clause: str
    en: str = ""
    pl: str = ""

    def sentence(self, lang: Language = "en") -> str:
        """In the other language if the author gave only that one."""
        return str(getattr(self, lang) or self.en or self.pl)

    @property
    def said(self) -> Message:
        return message("settings.own_sentence", **{lang: self.sentence(lang) for lang in LANGUAGES})

    def to_json(self) -> dict[str, str]:
        sentences: dict[str, str] = {lang: getattr(self, lang) for lang in LANGUAGES if getattr(self, lang)}
        return {**sentences, str(self.decides): self.clause}

    def as_table(self) -> list[str]:
        """The lines of TOML that a rules file has for it."""
        name = self.id if re.fullmatch("[A-Za-z0-9_-]+", self.id) else _quoted(self.id)
        return [f"[rule.{name}]", *(f"{key} = {_quoted(text)}" for key, text in self.to_json().items())]

    def as_line(self) -> str:
        """The same on one line, for a record."""
        header, *pairs = self.as_table()
        return f"{header[1:-1]} = {{ {', '.join(pairs)} }}"


def _quoted(text: str) -> str:
    """Invisible signs are escaped, since every reader of ours would tidy them away."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", text)
    return '"' + "".join(sign if sign.isprintable() else f"\\U{ord(sign):08x}" for sign in escaped) + '"'


class OwnRuleError(InputError):
    """`key` is the key of the rule at which the slip is, if any, so that a reader can add the line."""

    def __init__(self, rule: str, key: str | None, cause: Message) -> None:
        place = message("settings.in_own_rule", rule=excerpt(rule), key=key or "")
        super().__init__(message("input.at", place=place, cause=cause))
        self.args = (rule, key, cause)  # so that it survives pickling
        self.rule, self.key, self.cause = rule, key, cause


def own_rules_from(tables: object) -> tuple[OwnRule, ...]:
    """From what stands under `rule` in a rules file, or in its JSON. `Rules` reads the clauses."""
    if not isinstance(tables, Mapping):
        raise InputError(message("settings.rules_not_tables"))
    if len(tables) > MOST_RULES:
        raise InputError(message("settings.too_many_rules", count=len(tables), limit=MOST_RULES))
    return tuple(_own_rule(str(rule_id), table) for rule_id, table in tables.items())


def _own_rule(rule_id: str, table: object) -> OwnRule:
    if not isinstance(table, Mapping):
        raise OwnRuleError(rule_id, None, message("settings.rules_not_tables"))
    if not re.fullmatch(rf"\w[\w-]{{0,{_LONGEST_ID - 1}}}", rule_id):
        raise OwnRuleError(rule_id, None, message("settings.bad_rule_id", limit=_LONGEST_ID))
    if rule_id.lower() in specification.rules():
        raise OwnRuleError(rule_id, None, message("settings.id_of_a_printed_rule"))
    if rule_id.lower() in specification.claim_ids():
        raise OwnRuleError(rule_id, None, message("settings.id_of_a_claim"))
    keys = (*LANGUAGES, *map(str, Decision))
    for key, text in table.items():
        if key not in keys:
            is_setting = str(key) in (*specification.settings(), "name")
            hint = message("settings.belongs_above") if is_setting else choices_hint(str(key), keys)
            given = excerpt(str(key))
            raise OwnRuleError(rule_id, given, message("settings.unknown_rule_key", given=given, hint=hint))
        if not isinstance(text, str):
            raise OwnRuleError(rule_id, key, message("settings.needs_text"))
        if key in LANGUAGES and len(text) > _LONGEST_SENTENCE:
            raise OwnRuleError(rule_id, key, message("settings.sentence_too_long", limit=_LONGEST_SENTENCE))
    decided = [decision for decision in Decision if decision in table]
    if len(decided) != 1:
        raise OwnRuleError(rule_id, None, message("settings.one_clause", count=len(decided)))
    english, polish = (" ".join(table.get(lang, "").split()) for lang in LANGUAGES)
    if not english and not polish:
        raise OwnRuleError(rule_id, None, message("settings.no_sentence"))
    return OwnRule(rule_id, decided[0], " ".join(table[decided[0]].split()), english, polish)
