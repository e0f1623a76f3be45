"""Scenes as figures: a board for each step, which `malpy.js` lets the reader step through."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from docutils import nodes

from malpy.board.tokens import Token
from malpy.diagrams.board import board_svg
from malpy.model.move import Escape, Move, Pass, Place
from malpy.model.position import Pattern, Position
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.rows import drawn
from malpy.notation.wording import rule_text, rule_title
from malpy.publish.examples.scenes import Frame, Scene, standing
from malpy.publish.examples.searching import why_ruled_out
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import (
    Content,
    Drawing,
    code,
    element,
    folded,
    link,
    listing,
    paragraph,
    span,
    verbatim,
)
from malpy.specification import spelled
from malpy.support.errors import Reason
from malpy.support.messages import Message, message

STEPS_LIMIT = 500
_SHARE_FOR_A_NOTE = 0.025  # of the timeout, since every figure is looked at
_CONTROLS = ("first", "previous", "next", "last", "slider")


def drawing(svg: str, position: Position | Pattern, face_down: bool = False) -> Drawing:
    pattern = position.pattern() if isinstance(position, Position) else position
    return Drawing(
        svg=svg, text=drawn(replace(pattern, board=pattern.board.face_down()) if face_down else pattern)
    )


def rule_link(rule_id: str, edition: Edition, rules: Rules | None = None) -> nodes.Element:
    """A rule of the user's own has no title but its id."""
    rules = rules or edition.rules
    return link(
        "rule",
        rule_id,
        code(rule_id) if rules.own_rule(rule_id) else rule_title(rule_id, rules, edition.lang),
    )


def rule_words(rule_id: str, edition: Edition) -> Content:
    text = rule_text(rule_id, edition.rules, edition.lang)
    return verbatim(text) if edition.rules.own_rule(rule_id) else text


def refusal(sentences: str, rule_id: str, rules: Rules, edition: Edition) -> nodes.paragraph:
    rule = span(f"{edition.say('scene.rule')} ", rule_link(rule_id, edition, rules), style="broken")
    return paragraph(
        verbatim(sentences) if rules.own_rule(rule_id) else sentences, " ", rule, style="outcome"
    )


def unreachable(pattern: Pattern, rules: Rules, edition: Edition) -> Iterator[nodes.Node]:
    """A note for the reader, if a short search proves that no game reaches the pattern."""
    if reason := why_ruled_out(pattern, rules, edition.timeout * _SHARE_FOR_A_NOTE):
        yield impossible(reason, edition)


def impossible(reason: Reason, edition: Edition) -> nodes.paragraph:
    return paragraph(edition.say("extension.unreachable", cause=reason.message), style="unreachable")


def stepper(scene: Scene, edition: Edition, *, from_start: bool, placement: bool = False) -> nodes.Element:
    """Without a script, and on paper, one frame shows: the first, or else the one with the last step."""
    frames = list(_numbered(scene, placement))
    if not frames:  # not even the seats were legal
        bare = Pattern(scene.rules.layout.bare_board())
        return element(drawing(board_svg(bare, scene.rules, lang=edition.lang), bare), style="steps")
    key = 0 if from_start else _decisive(scene, [frame for _, frame in frames])
    boards = []
    for index, (number, frame) in enumerate(frames):
        said = edition.say(_caption(scene, frame, number))
        hidden = {} if index == key else {"hidden": "hidden", "data_off_paper": ""}
        parts = (_board(scene, frame, said, edition), paragraph(said, style="step"))
        boards.append(element(*parts, style="frame", **hidden))
    labels = {f"data_{name}": edition.say(f"scene.{name}") for name in _CONTROLS}
    return element(*boards, style="steps", role="group", aria_label=edition.say("scene.steps"), **labels)


def _numbered(scene: Scene, placement: bool) -> Iterator[tuple[int, Frame]]:
    """The frames worth a picture, each with the number of the move that is due."""
    number = 1
    for frame in scene.frames():
        if placement or frame.refused or not isinstance(frame.step, Place):
            yield number, frame
        number = number + 1 if isinstance(frame.step, Move) else 1


def _decisive(scene: Scene, frames: list[Frame]) -> int:
    """The last move. But if it is the next round that is refused, that move's arrow would get the blame."""
    ends_with_a_move = len(frames) > 1 and frames[-1].step is None and isinstance(frames[-2].step, Move)
    return len(frames) - (2 if ends_with_a_move and not scene.broken_rule else 1)


def _board(scene: Scene, frame: Frame, title: str, edition: Edition) -> Drawing:
    moves = [frame.step] if isinstance(frame.step, Move) else []
    position = frame.match.position
    svg = board_svg(
        position,
        scene.rules,
        arrows=() if frame.refused else moves,
        barred=moves if frame.refused else (),
        highlight=[frame.step.field] if isinstance(frame.step, Place) else (),
        face_down=scene.face_down,
        start_fields=frame.placing,
        turn=not frame.placing,
        ban=_ban_matters(scene, frame),
        lang=edition.lang,
        title=title,
    )
    return drawing(svg, position, scene.face_down)


def _ban_matters(scene: Scene, frame: Frame) -> bool:
    """The ban's crossed ring reads as "forbidden", so an example of another rule is drawn without it."""
    return scene.topic in (None, "no-undo") or frame.match.state is State.STUCK or frame.step == Pass()


def _caption(scene: Scene, frame: Frame, number: int) -> Message:
    match, step = frame.match, frame.step
    if step is None:
        said = standing(match)
    elif isinstance(step, Place):
        what = message(
            "scene.place_unseen" if scene.face_down or step.colour is Token.FACE_DOWN else "scene.place",
            colour=step.colour.label,
            field=step.field,
        )
        said = message("scene.misplacing" if frame.refused else "scene.placing", what=what)
    else:
        facts = {
            "number": number,
            "colour": match.seats[match.position.turn - 1].label,
            "what": _in_words(step, tries=frame.refused),
        }
        said = message("scene.move", **facts)
    return (
        message("scene.in_round", number=match.round_number, said=said) if scene.record.rounds[1:] else said
    )


def _in_words(move: Move, *, tries: bool) -> Message:
    if isinstance(move, Pass):
        return message("scene.pass", tries=tries)
    if isinstance(move, Escape):
        return message("scene.escape", origin=move.origin, via=move.via, grey=move.grey, tries=tries)
    key = "scene.step" if move.is_step else "scene.jump"
    return message(key, origin=move.origin, via=move.via, landing=move.landing, tries=tries)


def record(scene: Scene, edition: Edition) -> nodes.Element:
    return folded(edition.say("scene.record"), listing(str(scene.record).rstrip()))


def outcome(scene: Scene, edition: Edition) -> nodes.paragraph:
    sentences = " ".join(map(edition.say, scene.outcome()))
    if scene.broken_rule:
        return refusal(sentences, scene.broken_rule, scene.rules, edition)
    return paragraph(sentences, style="outcome")


def setting_value(name: str, rules: Rules) -> nodes.literal:
    """A drawing is too long for a line, and the pictures show it anyway."""
    if name == "board":
        return code(f"radius={rules.radius}" if rules.is_assumed else "board=…")
    return code(f"{name}={spelled(getattr(rules, name))}")


def other_settings(rules: Rules, edition: Edition) -> list[Content]:
    """Says so when a scene is not played under the rules of its page."""
    changed = [
        part for name in rules.differences(edition.rules) for part in (" ", setting_value(name, rules))
    ]
    if rules.own_rules != edition.rules.own_rules:
        changed += [" ", code(f"rule={','.join(own.id for own in rules.own_rules)}")]
    return [edition.say("scene.only_with"), *changed] if changed else []


def card(
    scene: Scene, edition: Edition, *, label: Iterable[Content] = (), tell: bool = False, plain: bool = False
) -> nodes.Element:
    """An example with the model's ruling. With `tell`, an accepted one also says how things then stand."""
    verdict = "refused" if scene.broken_rule else "accepted"
    word = edition.say(f"scene.plainly_{verdict}" if plain else f"scene.{verdict}")
    heading = list(label) or other_settings(scene.rules, edition)
    parts: list[nodes.Node] = [
        paragraph(span(word, style="verdict"), " ", *heading, style="ruling"),
        stepper(scene, edition, from_start=False),
    ]
    caption = [paragraph(scene.caption[edition.lang])] if scene.caption else []
    if own := scene.rules.own_rule(scene.topic or ""):  # the caption compares the outcome with another
        parts += (
            [outcome(scene, edition), *caption] if scene.broken_rule or own.decides == "wins" else caption
        )
    else:
        parts += [*caption, outcome(scene, edition)] if scene.broken_rule or tell else caption
    return element(*parts, *([] if plain else [record(scene, edition)]), style=f"card {verdict}")


def cards(shown: Iterable[nodes.Node]) -> nodes.Element:
    return element(*shown, style="cards")


def game(
    scene: Scene, edition: Edition, caption: Iterable[nodes.Node] = (), *, placement: bool = False
) -> nodes.Element:
    """A whole game, which opens at its first step."""
    parts: list[nodes.Node] = []
    if scene.moves <= STEPS_LIMIT:  # of a longer one that a search came up with, the record must do
        parts.append(stepper(scene, edition, from_start=not scene.broken_rule, placement=placement))
    parts += caption
    if settings := other_settings(scene.rules, edition):
        parts.append(paragraph(*settings))
    if scene.broken_rule:
        parts.append(outcome(scene, edition))
    parts += [note for start in scene.starts() for note in unreachable(start, scene.rules, edition)]
    return element(*parts, record(scene, edition), style="figure game")


def ending(scene: Scene, edition: Edition) -> nodes.Element:
    *_, last = scene.frames()
    said = edition.say("scene.ending")
    return element(_board(scene, last, said, edition), paragraph(said, style="step"), style="figure")
