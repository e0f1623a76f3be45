"""Rewrites the parts of the reference that follow from the source. Run it after changing the source.

Such a part runs from the line `MARK` to the end of its page, and a test fails while one is stale.
"""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from unittest import mock

import malpy
from malpy import specification
from malpy.cli.dispatch import COMMANDS, parser_for
from malpy.notation.wording import reading_text, setting_text
from malpy.publish.examples.scenes import specified
from malpy.specification import RuleExample, Setting, spelled
from malpy.support.messages import message

DOCS = Path(__file__).parent
MARK = "<!-- docs/generate.py writes the rest of this page. -->"
STANDARD = malpy.load_rules()


def fenced(text: str) -> str:
    return f"```text\n{text.strip()}\n```"


def codes(words: Iterable[object]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def rule_link(rule_id: str) -> str:
    return f"[`{rule_id}`](rules.md#{rule_id})"


def examples(listed: Iterable[RuleExample]) -> Iterator[str]:
    for example in listed:
        specified(example)  # the model must agree with it
        yield f"{'Accepted' if example.accepted else 'Refused'}: {example.caption['en']}"
        yield fenced(example.record)


def rules() -> Iterator[str]:
    for rule_id, specified_rule in specification.rules().items():
        rule = malpy.rule(rule_id)
        yield from (f"## `{rule_id}`", f"**{rule.title}.** {rule.text}")
        yield from map(fenced, rule.clauses)
        yield f"Printed under “{rule.source}”. Claims: {codes(rule.claims)}."
        yield from examples(specified_rule.examples)


def settings() -> Iterator[str]:
    for setting in specification.settings().values():
        yield f"### `{setting.name}`"
        yield f"**{setting.title['en']}**, in the rule {rule_link(setting.rule)}. {setting.why['en']}"
        yield "\n".join(["| Value | The rule then says | Clause |", "|---|---|---|", *values(setting)])
    yield "## Readings that need no setting"
    rows = [
        f"| `{reading.id}` | {rule_link(reading.rule)} | {reading_text(reading.id, STANDARD, 'en')} |"
        for reading in specification.readings().values()
    ]
    yield "\n".join(["| Id | Rule | Reading |", "|---|---|---|", *rows])


def values(setting: Setting) -> Iterator[str]:
    """The default, and each other value that the specification has an example for."""
    shown = [] if setting.default is None else [setting.default]
    for value in [*shown, *(contrast.value for contrast in setting.examples)]:
        kind = setting.kind(value)
        name = "a drawing" if kind == "drawing" else f"`{spelled(value)}`"
        says = setting_text(setting.name, STANDARD.changed(**{setting.name: value}), "en")
        clauses = [f'{key} = "{texts[kind]}"' for key, texts in setting.clauses.items() if kind in texts]
        clause = codes(clauses).replace("{value}", "{…}")
        yield f"| {name}{' (default)' if value == setting.default else ''} | {says} | {clause} |"
    if setting.range:
        yield f"| any number from {setting.range[0]:,} to {setting.range[1]:,} | | |"


def commands() -> Iterator[str]:
    for command in COMMANDS:
        with mock.patch.dict(os.environ, COLUMNS="100", NO_COLOR="1"):
            text = parser_for(command, "en").format_help()
        yield from (f"### `{command}`", fenced(text.partition(message("cli.shared_arguments").text())[0]))


def names() -> Iterator[str]:
    """Each public name with its docstring, and the members that `public-api.txt` promises."""
    promised = (DOCS / "public-api.txt").read_text(encoding="utf-8").splitlines()
    for name in sorted(malpy.__all__, key=lambda name: (name[0].isupper(), name)):
        value = getattr(malpy, name)
        yield f"### `{name}`"
        if inspect.isfunction(value):
            yield fenced(f"{name}{signature(value)}")
            yield inspect.getdoc(value) or ""
        elif inspect.isclass(value):
            doc = inspect.cleandoc(vars(value).get("__doc__") or "")
            yield "" if doc.startswith(f"{name}(") else doc  # a dataclass makes one up
            yield codes(line.partition(".")[2] for line in promised if line.startswith(f"{name}."))
        else:
            yield f"`{value}`"


def signature(function: Callable[..., object]) -> inspect.Signature:
    """Without the types."""
    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature([each.replace(annotation=each.empty) for each in parameters])


PAGES = {"rules.md": rules, "settings.md": settings, "commands.md": commands, "python.md": names}


def fresh(name: str) -> str:
    own = (DOCS / "reference" / name).read_text(encoding="utf-8").partition(MARK)[0]
    return re.sub(r"\n{3,}", "\n\n", "\n\n".join([own + MARK, *PAGES[name]()])).rstrip() + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (DOCS / "reference" / page).write_text(fresh(page), encoding="utf-8", newline="\n")
