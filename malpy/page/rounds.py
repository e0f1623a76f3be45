"""A followed round as the players see it from above. Nothing that is shown gives a colour away."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from malpy.diagrams.description import sign_name
from malpy.diagrams.tokens import icon_svg
from malpy.model.board import Token
from malpy.model.field import Field
from malpy.model.jumping import bar, offered_jumps
from malpy.model.match import Match
from malpy.model.move import Escape, Jump, Pass, Place
from malpy.model.placement import Placement
from malpy.model.position import Pattern, Position
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.page.following import followed, has_steps, is_fresh, is_under, records_in
from malpy.page.jumps import grey_prompt, idle_json, jumps_json
from malpy.page.table import board_json
from malpy.page.words import seating_json
from malpy.records.record import Record, RecordedStep
from malpy.rulings.replay import Replay, replay
from malpy.support.messages import Language, Message, message


def round_json(text: str, change: Mapping[str, str], rules: Rules, lang: Language) -> dict[str, object]:
    records = records_in(text, change, rules)
    record, match = followed(records[-1], change, rules)
    ruling, table = replay(record), replace(match.position, board=match.position.board.face_down())
    remarks = [*ruling.warnings]
    if not is_under(record, rules):
        remarks.append(message("page.own_rules"))
    if len(records) > 1:
        remarks.append(message("page.several_records", count=len(records)))
    is_over = ruling.state is not State.PLAYING
    is_won_unseen = ruling.state is State.WON and not ruling.winner  # so nobody can be given the banana
    shown = Pattern(table.board) if ruling.placing or is_over else table.pattern()
    headline, summary = _told(match, ruling)
    return {
        **board_json(shown, record.rules, lang),
        **(seating_json(match.seats, record.rules, lang) if is_fresh(record) else {"words": {}, "seats": []}),
        **_steps_json(table, ruling, summary if is_over else None, lang),
        "record": ruling.record,
        "position": str(replace(table.pattern(), seats_given=True)) if is_under(record, rules) else None,
        "records": [
            {"name": message("page.record_number", number=number).text(lang), "record": str(each)}
            for number, each in enumerate(records if len(records) > 1 else (), 1)
        ],
        "has_steps": has_steps(record),
        "placing": ruling.placing,
        "state": ruling.state,
        "winner": ruling.winner,
        "champion": ruling.champion,
        "outcome": "dead" if ruling.dead else ruling.state,
        "headline": headline.text(lang),
        "summary": summary.text(lang),
        "scores": _scores(record, match, lang),
        "has_next_round": is_over and not ruling.champion and not is_won_unseen,
        "remarks": [remark.text(lang) for remark in remarks],
        "warnings": [],
        "notes": [],
    }


def _told(match: Match, ruling: Replay) -> tuple[Message, Message]:
    """A headline, and a sentence that says what happens next."""
    turn = match.position.turn
    facts = {"number": match.round_number, "colour": (ruling.winner or match.seats[turn - 1]).label}
    if isinstance(match.stage, Placement):
        key = "placing" if match.stage.seat else "placing_ownerless"
    elif ruling.winner:
        key = "champion" if ruling.champion else "winner"
    elif ruling.state is not State.PLAYING:
        key = "won_unseen" if ruling.state is State.WON else f"round_{ruling.state}"
    elif ruling.dead:
        key = "round_dead"
    else:
        key = "passing" if match.legal_steps() == [Pass()] else "jumping"
    return message(f"page.{key}", **facts), message(f"page.{key}_in_full", **facts)


def _steps_json(table: Position, ruling: Replay, over: Message | None, lang: Language) -> dict[str, object]:
    steps, rules = ruling.next_steps(), ruling.rules
    offered = () if ruling.placing or over else offered_jumps(table)
    bars = [(jump, bar(table, jump, rules)) for jump in offered]
    jumps: list[Jump | Escape] = [jump for jump, reason in bars if reason is None]
    barred = [(jump, reason) for jump, reason in bars if reason]
    greys: dict[tuple[Field, Token | None], list[Field]] = defaultdict(list)
    for step in steps:
        if isinstance(step.action, Escape) and step.action.grey:
            greys[step.action.origin, step.shown].append(step.action.grey)

    def colour_choice(escape: Escape) -> dict[str, object]:
        """Every colour is offered, since leaving one out would give it away. A wrong one is refused."""
        colours = [
            {
                "move": str(RecordedStep(escape, shown=colour)),
                "name": sign_name(colour).text(lang),
                "icon": icon_svg(colour, lang),
                **grey_prompt(escape.origin, greys[escape.origin, colour], lang),
            }
            for colour in rules.colours(table.seats)
        ]
        return {"prompt": message("page.which_colour", field=escape.origin).text(lang), "colours": colours}

    return {
        "places": sorted({str(step.action.field) for step in steps if isinstance(step.action, Place)}),
        "may_pass": any(isinstance(step.action, Pass) for step in steps),
        "idle": idle_json(table, jumps, barred, over, lang),
        **jumps_json(table, jumps, barred, colour_choice, lang),
    }


def _scores(record: Record, match: Match, lang: Language) -> list[dict[str, object]]:
    """Escapes are counted by colour only where every one of them has been seen."""
    escaped = match.stage.escaped if isinstance(match.stage, Round) else ()
    is_counted = record.rounds[-1].start is None and not _has_unseen_escape(record, escaped)
    troop = match.rules.troop(len(match.seats))
    return [
        {
            "name": colour.label.text(lang),
            "icon": icon_svg(colour, lang),
            "escaped": message("page.escaped", count=escaped.count(colour), troop=troop).text(lang)
            * is_counted,
            "bananas": message("page.bananas", count=bananas).text(lang),
        }
        for colour, bananas in match.bananas().items()
    ]


def _has_unseen_escape(record: Record, escaped: tuple[Token, ...]) -> bool:
    steps = record.rounds[-1].steps
    untold = any(isinstance(step.action, Escape) and not step.shown for step in steps)
    return Token.FACE_DOWN in escaped or (untold and record.is_from_a_table)
