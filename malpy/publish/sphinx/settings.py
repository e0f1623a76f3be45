"""Directives for what the printed rulebook leaves open: settings, and readings that need none."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from docutils import nodes
from sphinx.util.typing import OptionSpec

from malpy import specification
from malpy.model.rules import named_rules
from malpy.model.settings import setting_named
from malpy.notation.wording import (
    reading_text,
    rule_text,
    rule_title,
    setting_text,
    settings_in_play,
    why_idle,
)
from malpy.publish.examples.chosen import reading_examples
from malpy.publish.examples.contrasts import contrasts, is_comparable
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.directive import MalpyDirective, flag
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import Content, bullets, code, element, link, paragraph, strong, verbatim
from malpy.specification import Reading, Setting, spelled
from malpy.support.arguments import as_choice

_BRIEF: OptionSpec = {**MalpyDirective.option_spec, "brief": flag}


def setting_sentence(name: str, edition: Edition) -> str:
    setting, rules = setting_named(name), edition.rules
    idle = why_idle(setting.name, rules) if setting.rule == "grey-enters" else None
    return edition.say(idle) if idle else setting_text(setting.name, rules, edition.lang)


def reading_named(name: str) -> Reading:
    return specification.readings()[as_choice("reading", name, specification.readings())]


def reading_sentence(name: str, edition: Edition) -> str:
    return reading_text(reading_named(name).id, edition.rules, edition.lang)


class SettingsDirective(MalpyDirective):
    """All settings leaves out those that change nothing under these rules."""

    option_spec: ClassVar[OptionSpec] = _BRIEF

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        shown = {*settings_in_play(edition.rules), "board"}
        for setting in map(
            setting_named, self.arguments or [s for s in specification.settings() if s in shown]
        ):
            body = [*_description(setting, edition)]
            if not self.options.get("brief"):
                body += _comparisons(setting, edition)
            yield self.section("setting", setting.name, setting.title[edition.lang], body)


class SettingDirective(SettingsDirective):
    required_arguments = 1


def _description(setting: Setting, edition: Edition) -> Iterator[nodes.Node]:
    yield paragraph(setting_sentence(setting.name, edition), style="text")
    about: list[Content] = [figures.setting_value(setting.name, edition.rules)]
    if not why_idle(setting.rule, edition.rules):
        about += [f" · {edition.say('scene.rule')} ", figures.rule_link(setting.rule, edition)]
    yield paragraph(*about, style="aside")
    if setting.default is None:
        yield paragraph(setting.why[edition.lang])
        return
    default, values = code(spelled(setting.default)), _values(setting, edition)
    yield paragraph(strong(edition.say("extension.default")), " ", default, f". {setting.why[edition.lang]}")
    yield paragraph(strong(edition.say("extension.values")), " ", *values, ".")


def _values(setting: Setting, edition: Edition) -> list[Content]:
    values: list[Content] = [code(value) for value in setting.named_values]
    if setting.range:
        values.append(edition.say("settings.file_range", low=setting.range[0], high=setting.range[1]))
    if "list" in setting.says:
        values.append(edition.say("settings.file_list"))
    return [part for value in values for part in (", ", value)][1:]


def _comparisons(setting: Setting, edition: Edition) -> Iterator[nodes.Node]:
    pairs = contrasts(setting.name, edition.rules)
    if not pairs and is_comparable(setting.name, edition.rules):
        yield paragraph(edition.say("extension.no_contrast"), style="aside")
    for ours, theirs in pairs:
        here, there = (figures.setting_value(setting.name, scene.rules) for scene in (ours, theirs))
        sentence = setting_text(setting.name, theirs.rules, edition.lang)
        yield paragraph(strong(f"{edition.say('extension.instead')} ", there.deepcopy(), ":"), f" {sentence}")
        in_force: list[Content] = [here, f" ({edition.say('scene.in_force')})"]
        theirs = replace(theirs, caption=None) if theirs.caption == ours.caption else theirs
        tell = not (ours.broken_rule or theirs.broken_rule) and ours.outcome() != theirs.outcome()
        sides = ((ours, in_force), (theirs, [there]))
        yield figures.cards(figures.card(scene, edition, label=label, tell=tell) for scene, label in sides)


class ReadingsDirective(MalpyDirective):
    """All readings leaves out those that these rules give no occasion for."""

    option_spec: ClassVar[OptionSpec] = _BRIEF

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        arising = [name for name in specification.readings() if not why_idle(name, edition.rules)]
        for reading in map(reading_named, self.arguments or arising):
            rule = paragraph(
                f"{edition.say('scene.rule')} ", figures.rule_link(reading.rule, edition), style="aside"
            )
            words = nodes.container("", paragraph(reading_sentence(reading.id, edition), style="text"), rule)
            scenes = [] if self.options.get("brief") else reading_examples(reading.id, edition.rules)
            pictures = [figures.card(scene, edition) for scene in scenes]
            beside = element(self.described(words, "reading", reading.id), *pictures, style="cards reading")
            yield beside


class ReadingDirective(ReadingsDirective):
    required_arguments = 1


class DifferencesDirective(MalpyDirective):
    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        standard = edition.under(named_rules())
        entries = []
        for setting in map(setting_named, edition.rules.differences(standard.rules)):
            title = link("setting", setting.name, strong(setting.title[edition.lang]))
            instead = setting_named("radius") if setting.name == "board" else setting
            usual = paragraph(
                f"{edition.say('extension.standard')} ", *_in_force(instead, standard), style="aside"
            )
            entries.append([paragraph(title, ". ", *_in_force(setting, edition)), usual])
        for own in edition.rules.own_rules:
            title = link("rule", own.id, strong(rule_title(own.id, edition.rules, edition.lang)))
            entries.append([paragraph(title, ". ", verbatim(edition.say(own.said)))])
        if edition.rules.faces_up:
            entries.append([paragraph(rule_text("face-down", edition.rules, edition.lang))])
        yield (
            bullets(entries, "differences") if entries else paragraph(edition.say("extension.no_differences"))
        )


def _in_force(setting: Setting, edition: Edition) -> list[Content]:
    return [setting_sentence(setting.name, edition), " ", figures.setting_value(setting.name, edition.rules)]
