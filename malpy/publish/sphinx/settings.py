"""Directives and roles for what the printed rulebook leaves open: settings, and readings that need none."""

from dataclasses import replace

from docutils import nodes

from malpy import specification
from malpy.model.rules import named_rules
from malpy.model.settings import setting_named
from malpy.notation import wording
from malpy.notation.wording import reading_text, setting_text, why_idle
from malpy.publish.examples.chosen import reading_examples
from malpy.publish.examples.contrasts import contrasts, is_comparable
from malpy.publish.naming import own_name
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.directive import Invocation, Nodes, directive, role
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import (
    Content,
    aside,
    bullets,
    code,
    element,
    joined,
    link,
    paragraph,
    span,
    strong,
    verbatim,
)
from malpy.specification import Setting, spelled
from malpy.support.arguments import as_choice


@role("setting")
def _setting(name: str, _: Edition) -> nodes.Element:
    return link("setting", setting_named(name).name, code(setting_named(name).name))


@role("says")
def _says(name: str, edition: Edition) -> nodes.Element:
    setting, rules = setting_named(name), edition.rules
    idle = why_idle(setting.name, rules) if setting.rule == "grey-enters" else None
    return span(edition.say(idle) if idle else setting_text(setting.name, rules, edition.lang))


@role("value")
def _value(name: str, edition: Edition) -> nodes.Element:
    values = specification.in_use(edition.rules.settings())
    return code(spelled(values[key]) if (key := setting_named(name).name) in values else "—")


@role("rule-set")
def _rule_set(part: str, edition: Edition) -> nodes.Element:
    if as_choice("rule-set", part, ("name", "settings")) == "name":
        return span(verbatim(own_name(edition.rules) or str(edition.rules)), style="name")
    return code(str(edition.rules))


@role("reading")
def _reading(name: str, edition: Edition) -> nodes.Element:
    name = as_choice("reading", name, specification.readings())
    return link("reading", name, reading_text(name, edition.rules, edition.lang))


@directive("settings", flags="brief")
@directive("setting", flags="brief", required_arguments=1)
def settings(given: Invocation, edition: Edition) -> Nodes:
    """All settings leaves out those that change nothing under these rules."""
    shown = {*wording.settings_in_play(edition.rules), "board"}
    for setting in map(setting_named, given.arguments or [s for s in specification.settings() if s in shown]):
        body = [*_description(setting, edition)]
        body += () if given.flag("brief") else _comparisons(setting, edition)
        yield given.section("setting", setting.name, setting.title[edition.lang], body)


def _description(setting: Setting, edition: Edition) -> Nodes:
    yield paragraph(_says(setting.name, edition), style="text")
    rule = [] if why_idle(setting.rule, edition.rules) else [" · ", *_rule(setting.rule, edition)]
    yield aside(figures.setting_value(setting.name, edition.rules), *rule)
    if setting.default is None:
        yield paragraph(setting.why[edition.lang])
        return
    values: list[Content] = [code(value) for value in setting.named_values]
    if setting.range:
        values.append(edition.say("settings.file_range", low=setting.range[0], high=setting.range[1]))
    if "list" in setting.says:
        values.append(edition.say("settings.file_list"))
    default = code(spelled(setting.default))
    yield paragraph(strong(edition.say("extension.default")), " ", default, f". {setting.why[edition.lang]}")
    yield paragraph(strong(edition.say("extension.values")), " ", *joined(values), ".")


def _rule(rule_id: str, edition: Edition) -> list[Content]:
    return [f"{edition.say('scene.rule')} ", figures.rule_link(rule_id, edition)]


def _comparisons(setting: Setting, edition: Edition) -> Nodes:
    pairs = contrasts(setting.name, edition.rules)
    if not pairs and is_comparable(setting.name, edition.rules):
        yield aside(edition.say("extension.no_contrast"))
    for ours, theirs in pairs:
        here, there = (figures.setting_value(setting.name, scene.rules) for scene in (ours, theirs))
        sentence = setting_text(setting.name, theirs.rules, edition.lang)
        yield paragraph(strong(f"{edition.say('extension.instead')} ", there.deepcopy(), ":"), f" {sentence}")
        theirs = replace(theirs, caption=None) if str(theirs.caption) == str(ours.caption) else theirs
        tell = not (ours.broken_rule or theirs.broken_rule) and ours.outcome() != theirs.outcome()
        in_force = figures.card(ours, edition, label=[here, f" ({edition.say('scene.in_force')})"], tell=tell)
        yield element(in_force, figures.card(theirs, edition, label=[there], tell=tell), style="cards")


@directive("readings", flags="brief")
@directive("reading", flags="brief", required_arguments=1)
def readings(given: Invocation, edition: Edition) -> Nodes:
    """All readings leaves out those that these rules give no occasion for."""
    rules, every = edition.rules, specification.readings()
    for name in given.arguments or [each for each in every if not why_idle(each, rules)]:
        reading = every[as_choice("reading", name, every)]
        text = paragraph(reading_text(reading.id, rules, edition.lang), style="text")
        words = nodes.container("", text, aside(*_rule(reading.rule, edition)))
        scenes = [] if given.flag("brief") else reading_examples(reading.id, rules)
        cards = [figures.card(scene, edition) for scene in scenes]
        yield element(given.described(words, "reading", reading.id), *cards, style="cards reading")


@directive("differences")
def differences(_: Invocation, edition: Edition) -> Nodes:
    rules, standard, entries = edition.rules, edition.under(named_rules()), []
    for name in rules.differences(standard.rules):
        title = link("setting", name, strong(setting_named(name).title[edition.lang]))
        usual = _in_force("radius" if name == "board" else name, standard)
        instead = aside(f"{edition.say('extension.standard')} ", *usual)
        entries.append([paragraph(title, ". ", *_in_force(name, edition)), instead])
    for own in rules.own_rules:
        title = link("rule", own.id, strong(wording.rule_title(own.id, rules, edition.lang)))
        entries.append([paragraph(title, ". ", verbatim(edition.say(own.said)))])
    if rules.faces_up:
        entries.append([paragraph(wording.rule_text("face-down", rules, edition.lang))])
    yield bullets(entries, "differences") if entries else paragraph(edition.say("extension.no_differences"))


def _in_force(name: str, edition: Edition) -> list[Content]:
    return [_says(name, edition), " ", figures.setting_value(name, edition.rules)]
