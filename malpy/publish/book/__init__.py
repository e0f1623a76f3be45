"""The rulebook's Sphinx project. `pages/` has the outline, and `messages/book.toml` the words.

Nothing that a user wrote goes into a page's source: a rule set reaches Sphinx in its configuration.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from malpy.claims import Status
from malpy.model.rules import Rules, named_rules
from malpy.notation.rule_writing import write_rules
from malpy.notation.wording import facts
from malpy.publish.book import theme
from malpy.publish.naming import command_options, has_users_name, needs_a_file, own_name
from malpy.publish.saved import stored_census
from malpy.support.messages import Language, message

_HERE = Path(__file__).parent


def write_sources(folder: Path, rules: Rules, lang: Language, saved: Mapping[str, str]) -> None:
    """`saved` may have the text of a `report` and of a `census`."""
    files = {
        **_pages(rules, lang, saved),
        **{f"{name}.json": text for name, text in saved.items()},
        "rules.toml": _rules_file(rules, lang),
        f"locales/{lang}/LC_MESSAGES/sphinx.po": theme.gettext_catalogue(lang),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")


def configuration(rules: Rules, lang: Language, timeout: float, saved: Collection[str]) -> dict[str, object]:
    """What a `conf.py` would say."""
    return {
        "extensions": ["malpy.publish.sphinx"],
        "malpy_rules": rules,
        "malpy_timeout": timeout,
        **{f"malpy_{name}": f"{name}.json" for name in saved},
        "language": lang,
        "nitpicky": True,
        **dict.fromkeys(("project", "html_title"), "Szalone Małpy"),
        "html_theme": "furo",
        "html_theme_options": {"top_of_page_buttons": []},
        "html_context": {
            "rule_set": message(_label(rules), name=own_name(rules)).text(lang),
            **theme.context(lang),
        },
        "templates_path": [str(_HERE / "templates")],
        "html_static_path": [str(_HERE / "static")],
        "html_css_files": ["rulebook.css"],
        "html_js_files": [("rulebook.js", {"defer": "defer"})],
        **{f"html_{name}": False for name in ("copy_source", "show_copyright", "show_sphinx", "use_index")},
    }


def _label(rules: Rules) -> str:
    if own_name(rules) not in ("", "standard"):
        return "book.own_name"
    return "book.summary_standard" if rules == named_rules() else "book.summary_house"


def _rules_file(rules: Rules, lang: Language) -> str:
    """With a name even if that is empty, or else a book built from the file would be named after it."""
    if has_users_name(rules):
        return write_rules(replace(rules, name=own_name(rules)), lang)
    header, settings = write_rules(replace(rules, name=""), lang).split("\n\n", 1)
    return f'{header}\n\nname = ""\n\n{settings}'


def _pages(rules: Rules, lang: Language, saved: Collection[str]) -> dict[str, str]:
    def say(key: str, **more: object) -> str:
        return message(f"book.{key}", **facts(rules), **more).text(lang)

    def heading(key: str, underline: str = "-") -> str:
        return f"{say(key)}\n{underline * len(say(key))}"

    known = {
        **facts(rules),
        "rules": rules,
        "lang": lang,
        "house": rules != named_rules(),
        "named": own_name(rules) not in ("", "standard"),
        "needs_the_file": needs_a_file(rules),
        "options": command_options(rules, lang),
        "step_stones": say("step_centre_stone" if rules.is_assumed else "step_stones"),
        "counted": "census" in saved or bool(stored_census(rules)),
        "statuses": {str(s): message(f"verify.{s}").text(lang) for s in Status if "report" in saved},
    }
    templates = Environment(
        loader=FileSystemLoader(_HERE / "pages"), undefined=StrictUndefined, trim_blocks=True
    )
    return {
        name.removesuffix(".jinja"): templates.get_template(name).render(say=say, heading=heading, **known)
        for name in templates.list_templates(filter_func=lambda name: name.endswith(".rst.jinja"))
    }
