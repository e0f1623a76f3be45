"""Directives for pictures: an author's boards and games, a rule's examples, and the key to them all."""

from dataclasses import replace

from docutils import nodes

from malpy.board.tokens import Token, sign_name
from malpy.deduction.counting import faults, piece_faults
from malpy.deduction.draws import every_draw
from malpy.diagrams.draw import draw
from malpy.diagrams.tokens import icon_svg
from malpy.model.move import Place
from malpy.model.position import Pattern
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.given import POSITION_LIMIT, PositionLike, as_move, as_pattern
from malpy.notation.records import RECORD_LIMIT, read_record
from malpy.notation.wording import colours_used, greys_come, rule_named
from malpy.publish.examples.chosen import added_move_examples, added_moves, rule_examples
from malpy.publish.examples.findings import asked
from malpy.publish.examples.scenes import Scene, other_result
from malpy.publish.examples.stock import set_up
from malpy.publish.sphinx import figures
from malpy.publish.sphinx.directive import Invocation, Nodes, directive
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import Drawing, aside, element, paragraph
from malpy.reach.answer import Verdict
from malpy.support.arguments import as_choice
from malpy.support.errors import InputError
from malpy.support.files import read_text
from malpy.support.messages import message

_FIGURE = {"has_content": True, "optional_arguments": 1, "final_argument_whitespace": True}


def _source(given: Invocation, limit: int) -> str:
    """The argument, the body or the file. MyST hands over the first line of a body as the argument."""
    typed = "\n".join([*given.arguments, *given.content])
    if "file" in given.options and typed:
        raise InputError(message("extension.file_and_text"))
    return read_text(given.file(given.options["file"]), limit) if "file" in given.options else typed


def _caption(given: Invocation) -> Nodes:
    """The paragraph keeps its source text and its place, by which gettext finds and translates it."""
    if "caption" in given.options:
        words, complaints = given.parse_inline(given.options["caption"], lineno=given.lineno)
        caption = nodes.paragraph(given.options["caption"], "", *words)
        given.set_source_info(caption)
        yield from (caption, *complaints)


def _refused(given: Invocation, rules: Rules) -> str | None:
    return rule_named(given.options["refused"], rules) if "refused" in given.options else None


def _face_down(given: Invocation, rules: Rules) -> bool:
    if given.flag("face-down") and rules.faces_up:
        raise InputError(message("extension.faces_up"))
    return given.flag("face-down")


@directive(
    "board",
    texts="file caption move refused highlight verdict",
    flags="jumps face-down start-fields sketch",
    **_FIGURE,
)
def board(given: Invocation, edition: Edition) -> Nodes:
    options, rules = given.options, edition.rules
    if given.flag("sketch") and "verdict" in options:
        raise InputError(message("extension.not_together", name="sketch", other="verdict"))
    if "refused" in options and "move" not in options:
        raise InputError(message("extension.refused_needs_a_move"))
    text = _source(given, POSITION_LIMIT).strip()
    stand_ins: dict[str, PositionLike] = {
        "empty": Pattern(rules.layout.bare_board()),
        "set-up": set_up(rules),
    }
    pattern = as_pattern(stand_ins.get(text, text), rules)
    notes = list(_checked(pattern, given, edition, is_empty=text == "empty"))
    move = as_move(options["move"], rules) if "move" in options else None
    diagram = draw(
        pattern,
        rules,
        jumps=given.flag("jumps"),
        move=move,
        highlight=options.get("highlight", ()),
        face_down=_face_down(given, rules),
        start_fields=given.flag("start-fields"),
        lang=edition.lang,
    )
    expected, reason = _refused(given, rules), dict(diagram.barred).get(move) if move else None
    if reason and reason.rule != expected:
        raise InputError(message("extension.move_refused", move=move, rule=reason.rule, cause=reason.message))
    if expected and not reason:
        raise InputError(message("extension.accepted_unexpectedly", rule=expected))
    ruling = [figures.refusal(reason.text(edition.lang), reason.rule, edition)] if reason else []
    picture = figures.drawing(diagram.svg, diagram.position)
    yield element(picture, *_caption(given), *ruling, *notes, style="figure")


def _checked(pattern: Pattern, given: Invocation, edition: Edition, *, is_empty: bool) -> Nodes:
    """Holds the board to its verdict, or else to the counts. Gives a note if no game reaches it."""
    rules = edition.rules
    if "verdict" in given.options:
        said = as_choice("verdict", given.options["verdict"], (Verdict.POSSIBLE, Verdict.IMPOSSIBLE))
        if (found := asked(pattern, rules, edition.timeout).verdict) is not said:
            raise other_result("verdict", said, found)
        return figures.unreachable(pattern, edition, share=1)
    judge = piece_faults if given.flag("sketch") else faults
    fewest = min((list(judge(pattern, seats, rules)) for seats in every_draw(pattern, rules)), key=len)
    if fewest and not is_empty:
        raise InputError(message("extension.faulty_board", rule=fewest[0].rule, cause=fewest[0].message))
    # A sketch or the empty board passes for no position, unless moves are ruled on in it.
    is_a_position = given.flag("jumps") or "move" in given.options or not (given.flag("sketch") or is_empty)
    return figures.unreachable(pattern, edition) if is_a_position else ()


@directive(
    "game", texts="file caption refused ends state winner champion", flags="face-down placement", **_FIGURE
)
def game(given: Invocation, edition: Edition) -> Nodes:
    options, chosen = given.options, edition.rules if given.has_other_rules else None
    record = read_record(_source(given, RECORD_LIMIT), edition.rules, chosen)
    if sum(len(played.steps) + 1 for played in record.rounds) > figures.STEPS_LIMIT + 1:
        raise InputError(message("extension.too_many_steps", limit=figures.STEPS_LIMIT))
    scene = Scene(record, face_down=_face_down(given, record.rules))
    state = as_choice("state", options["state"], list(State)) if "state" in options else None
    said = {name: options.get(name) for name in ("ends", "winner", "champion")}
    scene.require(_refused(given, record.rules), state=state, **said)
    if given.flag("placement") and not any(isinstance(frame.step, Place) for frame in scene.frames):
        raise InputError(message("extension.no_placement"))
    yield figures.game(scene, edition, _caption(given), placement=given.flag("placement"))


@directive("example", flags="face-down accepted", required_arguments=1)
def example(given: Invocation, edition: Edition) -> Nodes:
    """The first accepted and the first refused example of a rule, or of `steps` or `chain`."""
    name, rules, hidden = given.arguments[0], edition.rules, _face_down(given, edition.rules)
    is_a_move = name in added_moves(rules)
    scenes = added_move_examples(name, rules) if is_a_move else rule_examples(rule_named(name, rules), rules)
    accepted, refused = [s for s in scenes if not s.broken_rule], [s for s in scenes if s.broken_rule]
    firsts = accepted[:1] if given.flag("accepted") else accepted[:1] + refused[:1]
    cards = [figures.card(replace(s, face_down=s.face_down or hidden), edition, plain=True) for s in firsts]
    yield element(*cards, style="cards") if cards else aside(edition.say("extension.no_example"))


@directive("legend")
def legend(_: Invocation, edition: Edition) -> Nodes:
    rules = edition.rules
    stone, grey = [Token.STONE] if rules.layout.stones else [], [Token.GREY] if greys_come(rules) else []
    face_down, entries = [] if rules.faces_up else [Token.FACE_DOWN], []
    for token in (*stone, *face_down, *grey, *colours_used(rules)):
        icon = Drawing(svg=icon_svg(token, edition.lang), text=str(token))
        entries.append(element(icon, paragraph(edition.say(sign_name(token))), style="sign"))
    yield element(*entries, style="legend")
