"""The rulebook's Sphinx project. `pages/` has the outline, and `messages/book.toml` the words.

Nothing that a user wrote goes into a page's source: a rule set's name reaches Sphinx as JSON.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from malpy.claims import Status
from malpy.model.rules import Rules, named_rules
from malpy.notation.rule_files import write_rules
from malpy.publish.examples.chosen import greys_come
from malpy.publish.naming import own_name
from malpy.support.files import write_text
from malpy.support.messages import Language, Message, catalogue, message

_HERE = Path(__file__).parent


def write_sources(
    folder: Path, rules: Rules, lang: Language, timeout: float, saved: Mapping[str, str]
) -> None:
    """`saved` may have the text of a `report` and of a `census`."""
    edition = {
        "settings": rules.to_json(),
        "name": own_name(rules),
        "label": _label(rules).text(lang),
        "lang": lang,
        "timeout": timeout,
        "saved": list(saved),
    }
    files = {
        **_pages(rules, lang, "report" in saved),
        **{f"{name}.json": text for name, text in saved.items()},
        "conf.py": (_HERE / "conf.py").read_text(encoding="utf-8"),
        "edition.json": json.dumps(edition),
        "rules.toml": write_rules(replace(rules, name=own_name(rules)), lang),
        f"locales/{lang}/LC_MESSAGES/sphinx.po": _theme_words(lang),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_text(folder / name, text)


def _label(rules: Rules) -> Message:
    if rules == named_rules() and own_name(rules) in ("", "standard"):
        return message("book.summary_standard")
    return (
        message("book.own_name", name=own_name(rules)) if own_name(rules) else message("book.summary_house")
    )


def _pages(rules: Rules, lang: Language, verified: bool) -> dict[str, str]:
    def say(key: str, **facts: object) -> str:
        return message(f"book.{key}", **facts).text(lang)

    def heading(key: str, underline: str = "-") -> str:
        return f"{say(key)}\n{underline * len(say(key))}"

    templates = Environment(
        loader=FileSystemLoader(_HERE / "pages"), undefined=StrictUndefined, trim_blocks=True
    )
    facts = {
        "rules": rules,
        "greys_come": greys_come(rules),
        "house": rules != named_rules(),
        "named": own_name(rules) not in ("", "standard"),
        "statuses": {str(s): message(f"verify.{s}").text(lang) for s in Status} if verified else {},
    }
    return {
        name.removesuffix(".jinja"): templates.get_template(name).render(say=say, heading=heading, **facts)
        for name in templates.list_templates()
    }


def _theme_words(lang: Language) -> str:
    """The theme's own words, which neither Furo nor Sphinx has in Polish, as a gettext catalogue."""
    entries = [("", "Content-Type: text/plain; charset=UTF-8\n")]
    entries += [(words["en"], words[lang]) for words in catalogue("theme").values()]
    quoted = partial(json.dumps, ensure_ascii=False)
    return "".join(f"msgid {quoted(key)}\nmsgstr {quoted(text)}\n\n" for key, text in entries)
