"""One rule, worded for a rule set."""

from dataclasses import asdict, dataclass

from malpy import specification
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.notation.wording import rule_text
from malpy.support.arguments import as_choice
from malpy.support.messages import LANGUAGES, Language


@dataclass(frozen=True)
class RuleText:
    id: str
    title: str
    text: str

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def rule(rule_id: str, rules: RulesLike = "standard", *, lang: Language = "en") -> RuleText:
    """What the rule with this id says under these rules."""
    found = specification.rule(str(rule_id).strip().lower())
    lang = as_choice("lang", lang, LANGUAGES)
    return RuleText(found.id, found.title[lang], rule_text(found.id, load_rules(rules), lang))
