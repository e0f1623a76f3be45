"""Scenes as figures: a board for each step, which `malpy.js` lets the reader step through."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from docutils import nodes

from malpy.board.tokens import Token
from malpy.diagrams.board import board_svg
from malpy.diagrams.description import move_in_words
from malpy.model.move import Move, Pass, Place
from malpy.model.placement import Placement
from malpy.model.position import Pattern
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.rows import drawn
from malpy.notation.wording import rule_named, rule_title
from malpy.publish.examples.findings import asked
from malpy.publish.examples.scenes import Frame, Scene, standing
from malpy.publish.sphinx.directive import Nodes, role
from malpy.publish.sphinx.edition import Edition
from malpy.publish.sphinx.markup import (
    Content,
    Drawing,
    code,
    element,
    folded,
    joined,
    link,
    listing,
    paragraph,
    span,
    verbatim,
)
from malpy.reach.answer import Verdict
from malpy.specification import spelled
from malpy.support.messages import Message, message

STEPS_LIMIT = 500
_SHARE_FOR_A_NOTE = 0.025  # of the timeout, since every figure is looked at
_CONTROLS = ("first", "previous", "next", "last", "slider")


def drawing(svg: str, pattern: Pattern) -> Drawing:
    return Drawing(svg=svg, text=drawn(pattern))


@role("rule")
def rule_link(name: str, edition: Edition) -> nodes.Element:
    """A rule of the user's own has no title but its id."""
    rule_id, rules = rule_named(name, edition.rules), edition.rules
    title = code(rule_id) if rules.own_rule(rule_id) else rule_title(rule_id, rules, edition.lang)
    return link("rule", rule_id, title)


def setting_value(name: str, rules: Rules) -> nodes.literal:
    """A drawing is too long for a line, and the pictures show it anyway."""
    if name == "board":
        return code(f"radius={rules.radius}" if rules.is_assumed else "board=…")
    return code(f"{name}={spelled(getattr(rules, name))}")


def refusal(sentences: str, rule_id: str, edition: Edition) -> nodes.paragraph:
    rule = span(f"{edition.say('scene.rule')} ", rule_link(rule_id, edition), style="broken")
    said = verbatim(sentences) if edition.rules.own_rule(rule_id) else sentences
    return paragraph(said, " ", rule, style="outcome")


def unreachable(pattern: Pattern, edition: Edition, share: float = _SHARE_FOR_A_NOTE) -> Nodes:
    """A note for the reader, if a short search proves that no game reaches the pattern."""
    answer = asked(pattern, edition.rules, edition.timeout * share)
    if answer.verdict is Verdict.IMPOSSIBLE:
        said = edition.say("extension.unreachable", cause=answer.reasons[0].message)
        yield paragraph(said, style="unreachable")


def card(
    scene: Scene, edition: Edition, *, label: Sequence[Content] = (), tell: bool = False, plain: bool = False
) -> nodes.Element:
    """An example with the model's ruling. With `tell`, an accepted one also says how things then stand."""
    verdict = "refused" if scene.broken_rule else "accepted"
    word = span(edition.say(f"scene.plainly_{verdict}" if plain else f"scene.{verdict}"), style="verdict")
    heading = paragraph(word, " ", *(label or _other_settings(scene.rules, edition)), style="ruling")
    said = [paragraph(edition.say(scene.caption))] if scene.caption else []
    own = scene.rules.own_rule(scene.topic or "")
    if scene.broken_rule or tell or (own and own.decides == "wins"):
        # The caption of an own rule's example compares this outcome with another, so it comes second.
        said = [_outcome(scene, edition), *said] if own else [*said, _outcome(scene, edition)]
    record = [] if plain else [_record(scene, edition)]
    return element(heading, _stepper(scene, edition), *said, *record, style=f"card {verdict}")


def game(
    scene: Scene, edition: Edition, caption: Iterable[nodes.Node] = (), *, placement: bool = False
) -> nodes.Element:
    """A whole game, which opens at its first step."""
    parts = [*caption]
    if scene.moves <= STEPS_LIMIT:  # of a longer one that a search came up with, the record must do
        parts.insert(0, _stepper(scene, edition, from_start=not scene.broken_rule, placement=placement))
    if settings := _other_settings(scene.rules, edition):
        parts.append(paragraph(*settings))
    if scene.broken_rule:
        parts.append(_outcome(scene, edition))
    parts += [note for start in scene.starts() for note in unreachable(start, edition.under(scene.rules))]
    return element(*parts, _record(scene, edition), style="figure game")


def ending(scene: Scene, edition: Edition) -> nodes.Element:
    return element(*_picture(scene, scene.frames[-1], message("scene.ending"), edition), style="figure")


def _stepper(
    scene: Scene, edition: Edition, *, from_start: bool = False, placement: bool = False
) -> nodes.Element:
    """Without a script, and on paper, one frame shows: the first, or else the one with the last step."""
    if not scene.frames:  # not even the seats were legal
        bare = Pattern(scene.rules.layout.bare_board())
        return element(drawing(board_svg(bare, scene.rules, lang=edition.lang), bare), style="steps")
    number, boards = 1, []
    for frame in scene.frames:
        if placement or frame.refused or not isinstance(frame.step, Place):
            picture = _picture(scene, frame, _caption(scene, frame, number), edition)
            boards.append(element(*picture, style="frame"))
        number = number + 1 if isinstance(frame.step, Move) else 1
    # If it is the next round that is refused, the arrow of the move before it would get the blame.
    ends_with_a_move = len(boards) > 1 and isinstance(scene.frames[-2].step, Move) and not scene.broken_rule
    on_show = boards[0 if from_start else -2 if ends_with_a_move else -1]
    for board in boards:
        board["html"] = {} if board is on_show else {"hidden": "hidden", "data-off-paper": ""}
    labels = {f"data_{name}": edition.say(f"scene.{name}") for name in _CONTROLS}
    return element(*boards, style="steps", role="group", aria_label=edition.say("scene.steps"), **labels)


def _picture(scene: Scene, frame: Frame, said: Message, edition: Edition) -> Nodes:
    moves = [frame.step] if isinstance(frame.step, Move) else []
    pattern, is_placing = frame.match.position.pattern(), isinstance(frame.match.stage, Placement)
    svg = board_svg(
        pattern,
        scene.rules,
        arrows=() if frame.refused else moves,
        barred=moves if frame.refused else (),
        highlight=[frame.step.field] if isinstance(frame.step, Place) else (),
        face_down=scene.face_down,
        start_fields=is_placing,
        turn=not is_placing,
        # The ban's crossed ring reads as "forbidden", so an example of another rule is drawn without it.
        ban=scene.topic in (None, "no-undo") or frame.match.state is State.STUCK or frame.step == Pass(),
        lang=edition.lang,
        title=edition.say(said),
    )
    yield drawing(svg, replace(pattern, board=pattern.board.face_down()) if scene.face_down else pattern)
    yield paragraph(edition.say(said), style="step")


def _caption(scene: Scene, frame: Frame, number: int) -> Message:
    match, step = frame.match, frame.step
    if step is None:
        said = standing(match)
    elif isinstance(step, Place):
        key = "scene.place_unseen" if scene.face_down or step.colour is Token.FACE_DOWN else "scene.place"
        what = message(key, colour=step.colour.label, field=step.field)
        said = message("scene.misplacing" if frame.refused else "scene.placing", what=what)
    else:
        mover, what = match.seats[match.position.turn - 1], move_in_words(step, tries=frame.refused)
        said = message("scene.move", number=number, colour=mover.label, what=what)
    is_a_match = len(scene.record.rounds) > 1
    return message("scene.in_round", number=match.round_number, said=said) if is_a_match else said


def _record(scene: Scene, edition: Edition) -> nodes.Element:
    return folded(edition.say("scene.record"), listing(str(scene.record).rstrip()))


def _outcome(scene: Scene, edition: Edition) -> nodes.paragraph:
    sentences = " ".join(map(edition.say, scene.outcome()))
    if scene.broken_rule:
        return refusal(sentences, scene.broken_rule, edition.under(scene.rules))
    return paragraph(sentences, style="outcome")


def _other_settings(rules: Rules, edition: Edition) -> list[Content]:
    """Says so when a scene is not played under the rules of its page."""
    changed = [setting_value(name, rules) for name in rules.differences(edition.rules)]
    if rules.own_rules != edition.rules.own_rules:
        changed.append(code(f"rule={','.join(own.id for own in rules.own_rules)}"))
    return joined([edition.say("scene.only_with"), *changed], " ") if changed else []
