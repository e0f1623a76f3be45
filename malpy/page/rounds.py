"""A followed round as the players see it from above. Nothing that is shown gives a colour away."""

from collections.abc import Mapping

from malpy.board.tokens import Token
from malpy.diagrams.tokens import icon_svg
from malpy.model import moving
from malpy.model.match import Match
from malpy.model.move import Escape
from malpy.model.placement import Placement
from malpy.model.position import Pattern
from malpy.model.record import Record
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.page.chains import half_made_json
from malpy.page.following import as_seen, followed, has_steps, is_fresh, is_under, records_in
from malpy.page.offers import Tapping
from malpy.page.table import board_json
from malpy.page.words import seating_json
from malpy.refereeing.replay import Replay, replay
from malpy.support.messages import Language, Message, message


def round_json(text: str, change: Mapping[str, str], rules: Rules, lang: Language) -> dict[str, object]:
    records = records_in(text, change, rules)
    record, match = followed(records[-1], change, rules)
    half_made = {}
    if "jump" in change:
        half_made = half_made_json(match, change["jump"], face_down=not record.rules.faces_up, lang=lang)
        if not half_made:
            record, match = followed(record, {"move": change["jump"]}, rules)
    ruling, table = replay(record), as_seen(match)
    remarks = [*ruling.warnings]
    if not is_under(record, rules):
        remarks.append(message("page.own_rules"))
    if len(records) > 1:
        remarks.append(message("page.several_records", count=len(records)))
    is_over = ruling.state is not State.PLAYING
    is_won_unseen = ruling.state is State.WON and not ruling.winner  # so nobody can be given the banana
    shown = Pattern(table.board) if ruling.placing or is_over else table.pattern().seated(match.seats)
    may_examine = is_under(record, rules) and (rules.faces_up or not rules.needs_colours)
    headline, summary = _told(match, ruling)
    return {
        **board_json(shown, record.rules, lang),
        **(seating_json(match.seats, record.rules, lang) if is_fresh(record) else {"words": {}, "seats": []}),
        **_steps_json(match, summary if is_over else None, lang),
        "record": ruling.record,
        "position": str(table.pattern().seated(match.seats)) if may_examine else None,
        "records": [
            {"name": message("page.record_number", number=number).text(lang), "record": str(each)}
            for number, each in enumerate(records if len(records) > 1 else (), 1)
        ],
        "faces_up": record.rules.faces_up,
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
        **half_made,
    }


def _told(match: Match, ruling: Replay) -> tuple[Message, Message]:
    """A headline, and a sentence that says what happens next."""
    turn = match.position.turn
    facts = {
        "up": match.rules.faces_up,
        "number": match.round_number,
        "colour": (ruling.winner or match.seats[turn - 1]).label,
    }
    if isinstance(match.stage, Placement):
        key = "placing" if match.stage.seat else "placing_ownerless"
    elif ruling.winner:
        key = "champion" if ruling.champion else "winner"
    elif ruling.state is not State.PLAYING:
        key = "won_unseen" if ruling.state is State.WON else f"round_{ruling.state}"
    elif ruling.dead:
        key = "round_dead"
    else:
        key = "passing" if moving.may_pass(match.position, match.rules) else "jumping"
    return message(f"page.{key}", **facts), message(f"page.{key}_in_full", **facts)


def _steps_json(match: Match, over: Message | None, lang: Language) -> dict[str, object]:
    position, rules = match.position, match.rules
    places = match.stage.legal_steps() if isinstance(match.stage, Placement) else []
    offered = {} if places or over else moving.first_jumps(position, rules)
    return {
        "places": sorted({str(step.field) for step in places}),
        "may_pass": bool(offered) and moving.may_pass(position, rules),
        **Tapping(match, not rules.faces_up, lang).to_json(offered, over),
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
