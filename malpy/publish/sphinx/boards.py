"""Directives for pictures: an author's boards and games, a rule's examples, and the key to them all."""

from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from docutils import nodes
from sphinx.util.typing import OptionSpec

from malpy.board.tokens import Token
from malpy.deduction.counting import faults, piece_faults
from malpy.deduction.draws import every_draw
from malpy.diagrams.description import sign_name
from malpy.diagrams.draw import Diagram, draw
from malpy.diagrams.tokens import icon_svg
from malpy.model.move import Place
from malpy.model.position import Pattern
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.given import as_move, as_pattern
from malpy.notation.positions import POSITION_LIMIT
from malpy.notation.records import RECORD_LIMIT, read_record
from malpy.notation.wording import colours_used, greys_come, rule_named
from malpy.publish.examples.chosen import added_move_examples, added_moves, rule_examples
from malpy.publish.examples.positions import set_up
from malpy.publish.examples.scenes import Scene
from malpy.publish.examples.searching import asked
from malpy.publish.examples.specified import Expected
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.directive import TEXT, MalpyDirective, flag
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.figures import STEPS_LIMIT
from malpy.publish.sphinx.markup import Drawing, element, paragraph
from malpy.reach.answer import Verdict
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError
from malpy.support.files import read_text
from malpy.support.messages import message


class _Figure(MalpyDirective):
    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True

    def source(self, limit: int) -> str:
        """The argument, the body or the file. MyST hands over the first line of a body as the argument."""
        typed = "\n".join([*self.arguments, *self.content])
        if "file" in self.options and typed:
            raise InputError(message("extension.file_and_text"))
        return read_text(self.file(self.options["file"]), limit) if "file" in self.options else typed

    def caption(self) -> list[nodes.Node]:
        """The paragraph keeps its source text and its place, by which gettext finds and translates it."""
        if "caption" not in self.options:
            return []
        words, complaints = self.parse_inline(self.options["caption"], lineno=self.lineno)
        caption = nodes.paragraph(self.options["caption"], "", *words)
        self.set_source_info(caption)
        return [caption, *complaints]

    def refused(self, rules: Rules) -> str | None:
        return rule_named(self.options["refused"], rules) if "refused" in self.options else None


class BoardDirective(_Figure):
    option_spec: ClassVar[OptionSpec] = {
        **MalpyDirective.option_spec,
        **dict.fromkeys(("file", "caption", "move", "refused", "highlight", "verdict"), TEXT),
        **dict.fromkeys(("jumps", "face-down", "start-fields", "sketch"), flag),
    }

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        if self.options.get("sketch") and "verdict" in self.options:
            raise InputError(message("extension.not_together", name="sketch", other="verdict"))
        if "refused" in self.options and "move" not in self.options:
            raise InputError(message("extension.refused_needs_a_move"))
        pattern, face_down = self._pattern(edition), self.face_down(edition.rules)
        diagram = draw(
            pattern,
            edition.rules,
            jumps=self.options.get("jumps", False),
            move=self.options.get("move"),
            highlight=self.options.get("highlight", ()),
            face_down=face_down,
            start_fields=self.options.get("start-fields", False),
            lang=edition.lang,
        )
        picture = figures.drawing(diagram.svg, pattern, face_down)
        remarks = (*self._ruling(diagram, edition), *self._note_if_unreachable(pattern, edition))
        yield element(picture, *self.caption(), *remarks, style="figure")

    def _pattern(self, edition: Edition) -> Pattern:
        text, rules = self.source(POSITION_LIMIT).strip(), edition.rules
        if text == "empty":
            pattern = Pattern(rules.layout.bare_board())
        else:
            pattern = as_pattern(set_up(rules) if text == "set-up" else text, rules)
        if "verdict" in self.options:
            said = as_choice("verdict", self.options["verdict"], (Verdict.POSSIBLE, Verdict.IMPOSSIBLE))
            if (found := asked(pattern, rules, edition.timeout).verdict) is not said:
                raise InputError(message("extension.other_result", name="verdict", said=said, found=found))
        elif text != "empty":
            self._count(pattern, rules)
        return pattern

    def _count(self, pattern: Pattern, rules: Rules) -> None:
        judge = piece_faults if self.options.get("sketch") else faults
        found = min((list(judge(pattern, seats, rules)) for seats in every_draw(pattern, rules)), key=len)
        if found:
            raise InputError(message("extension.faulty_board", rule=found[0].rule, cause=found[0].message))

    def _note_if_unreachable(self, pattern: Pattern, edition: Edition) -> Iterator[nodes.Node]:
        """A sketch or the empty board passes for no position, unless moves are ruled on in it."""
        is_a_sketch = self.options.get("sketch") or pattern.board == edition.rules.layout.bare_board()
        if "verdict" in self.options:
            answer = asked(pattern, edition.rules, edition.timeout)
            yield from (figures.impossible(reason, edition) for reason in answer.reasons[:1])
        elif not is_a_sketch or self.options.get("jumps") or "move" in self.options:
            yield from figures.unreachable(pattern, edition.rules, edition)

    def _ruling(self, diagram: Diagram, edition: Edition) -> Iterator[nodes.Node]:
        expected = self.refused(edition.rules)
        move = as_move(self.options["move"], edition.rules) if "move" in self.options else None
        reason = dict(diagram.barred).get(move) if move else None
        if reason and reason.rule != expected:
            raise InputError(
                message("extension.move_refused", move=move, rule=reason.rule, cause=reason.message)
            )
        if expected and not reason:
            raise InputError(message("extension.accepted_unexpectedly", rule=expected))
        if reason:
            yield figures.refusal(reason.text(edition.lang), reason.rule, edition.rules, edition)


class GameDirective(_Figure):
    option_spec: ClassVar[OptionSpec] = {
        **MalpyDirective.option_spec,
        **dict.fromkeys(("file", "caption", "refused", "ends", "state", "winner", "champion"), TEXT),
        **dict.fromkeys(("face-down", "placement"), flag),
    }

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        chosen = edition.rules if {"rules", "set"} & self.options.keys() else None
        record = read_record(self.source(RECORD_LIMIT), edition.rules, chosen)
        if sum(len(played.steps) + 1 for played in record.rounds) > STEPS_LIMIT + 1:
            raise InputError(message("extension.too_many_steps", limit=STEPS_LIMIT))
        scene = Scene(record, face_down=self.face_down(record.rules))
        state = as_choice("state", self.options["state"], list(State)) if "state" in self.options else None
        winners = (self.options.get("winner"), self.options.get("champion"))
        Expected(self.refused(record.rules), self.options.get("ends"), state, *winners).require_of(scene)
        placement = self.options.get("placement", False)
        if placement and not any(isinstance(frame.step, Place) for frame in scene.frames()):
            raise InputError(message("extension.no_placement"))
        yield figures.game(scene, edition, self.caption(), placement=placement)


class ExampleDirective(MalpyDirective):
    """The first accepted and the first refused example of a rule, or of `steps` or `chain`."""

    required_arguments = 1
    option_spec: ClassVar[OptionSpec] = {**MalpyDirective.option_spec, "face-down": flag, "accepted": flag}

    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        firsts: dict[bool, Scene] = {}
        name, rules = self.arguments[0], edition.rules
        is_a_move = name in added_moves(rules)
        for scene in (
            added_move_examples(name, rules) if is_a_move else rule_examples(rule_named(name, rules), rules)
        ):
            hidden = scene.face_down or self.face_down(rules)
            if not (scene.broken_rule and self.options.get("accepted")):
                firsts.setdefault(scene.broken_rule is None, replace(scene, face_down=hidden))
        if firsts:
            yield figures.cards(figures.card(scene, edition, plain=True) for scene in firsts.values())
        else:
            yield paragraph(edition.say("extension.no_example"), style="aside")


class LegendDirective(MalpyDirective):
    def build(self, edition: Edition) -> Iterator[nodes.Node]:
        rules = edition.rules
        stone, grey = [Token.STONE] if rules.layout.stones else [], [Token.GREY] if greys_come(rules) else []
        face_down = [] if rules.faces_up else [Token.FACE_DOWN]
        tokens = (*stone, *face_down, *grey, *colours_used(rules))
        entries = [
            element(
                Drawing(svg=icon_svg(token, edition.lang), text=str(token)),
                paragraph(edition.say(sign_name(token))),
                style="sign",
            )
            for token in tokens
        ]
        yield element(*entries, style="legend")
