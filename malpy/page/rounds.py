"""A followed round as the players see it from above. It gives a colour away only to a reader who asks."""

from collections import defaultdict

from malpy.board.tokens import Token, sign_name
from malpy.deduction.table_colours import possible_colours
from malpy.diagrams.board import board_svg
from malpy.diagrams.tokens import icon_svg
from malpy.model import moving
from malpy.model.match import Match
from malpy.model.move import Escape
from malpy.model.placement import Placement
from malpy.model.position import Pattern
from malpy.model.record import Record
from malpy.model.round import State
from malpy.model.view import view
from malpy.page.following import changed, is_fresh, is_under, match_of, records_in
from malpy.page.lists import seating_json
from malpy.page.offers import Tapping, half_made_json
from malpy.page.request import Reply, Request
from malpy.page.table import board_json
from malpy.refereeing.replay import Replay, replay
from malpy.support.messages import Language, Message, message


def round_json(request: Request) -> Reply:
    records = records_in(request)
    record, match, half_made = records[-1], match_of(records[-1]), {}
    if "jump" in request:
        half_made = half_made_json(match, request["jump"], request.lang, face_down=not match.rules.faces_up)
    if not half_made and (record := changed(record, match, request)) is not records[-1]:
        match = match_of(record)
    reply = _table_json(record, match, request)
    if len(records) > 1:
        reply["remarks"].append(message("page.several_records", count=len(records)))
        reply["records"] = [
            {"name": message("page.record_number", number=number), "record": str(each)}
            for number, each in enumerate(records, 1)
        ]
    return reply | half_made


def _table_json(record: Record, match: Match, request: Request) -> Reply:
    rules, ruling, lang = record.rules, replay(record), request.lang
    seen, is_ours = view(match, 1).table.pattern().seated(match.seats), is_under(record, request.rules)
    is_over = ruling.state is not State.PLAYING
    is_won_unseen = ruling.state is State.WON and not ruling.winner  # so nobody can be given the banana
    places = match.stage.legal_steps() if isinstance(match.stage, Placement) else []
    offered = {} if places or is_over else moving.first_jumps(match.position, rules)
    may_pass = bool(offered) and moving.may_pass(match.position, rules)
    headline, summary = _told(match, ruling, may_pass)
    return {
        **board_json(Pattern(seen.board) if places or is_over else seen, rules, lang),
        **(seating_json(match.seats, rules) if is_fresh(record) else {"words": {}, "seats": []}),
        **Tapping(match, lang, not rules.faces_up).to_json(offered, summary if is_over else None),
        "places": sorted({str(step.field) for step in places}),
        "may_pass": may_pass,
        "record": ruling.record,
        "position": str(seen) if is_ours and (rules.faces_up or not rules.needs_colours) else None,
        "faces_up": rules.faces_up,
        "has_steps": bool(record.rounds[1:] or record.rounds[0].steps),
        "placing": ruling.placing,
        "winner": ruling.winner,
        "champion": ruling.champion,
        "outcome": "dead" if ruling.dead else ruling.state,
        "headline": headline,
        "summary": summary,
        "scores": _scores(record, match, lang),
        "has_next_round": is_over and not ruling.champion and not is_won_unseen,
        "remarks": [*ruling.warnings, *([] if is_ours else [message("page.own_rules")])],
    }


def _told(match: Match, ruling: Replay, may_pass: bool) -> tuple[Message, Message]:
    """A headline, and a sentence that says what happens next."""
    if isinstance(match.stage, Placement):
        key = "placing" if match.stage.seat else "placing_ownerless"
    elif ruling.winner:
        key = "champion" if ruling.champion else "winner"
    elif ruling.state is not State.PLAYING:
        key = ruling.state
    else:
        key = "dead" if ruling.dead else "passing" if may_pass else "jumping"
    colour = ruling.winner or match.seats[match.position.turn - 1]
    facts = {"up": match.rules.faces_up, "number": match.round_number, "colour": colour.label}
    return message(f"page.{key}", **facts), message(f"page.{key}_in_full", **facts)


def _scores(record: Record, match: Match, lang: Language) -> list[Reply]:
    """Escapes are counted by colour only where every one of them has been seen."""
    escaped, played, troop = view(match, 1).escaped, record.rounds[-1], match.rules.troop(len(match.seats))
    is_untold = any(isinstance(step.action, Escape) and not step.shown for step in played.steps)
    is_unknown = played.start or Token.FACE_DOWN in escaped or (is_untold and record.is_from_a_table)
    return [
        {
            "name": colour.label,
            "icon": icon_svg(colour, lang),
            "escaped": ""
            if is_unknown
            else message("page.escaped", count=escaped.count(colour), troop=troop),
            "bananas": message("page.bananas", count=bananas),
        }
        for colour, bananas in match.bananas().items()
    ]


def colours_json(request: Request) -> Reply:
    match = match_of(records_in(request)[-1])
    colours, alike = possible_colours(match.stage), defaultdict(list)
    board = Pattern(match.position.board.face_down())
    for field in sorted(colours):
        alike[colours[field]].append(field)
    return {
        "outcome": "playing",
        "colours": {str(field): "".join(each) for field, each in colours.items()},
        "summary": message("page.deduced" if colours else "page.nothing_to_deduce"),
        "svg": board_svg(board, match.rules, colours=colours, lang=request.lang),
        "lines": [
            message("page.may_be", fields=tuple(fields), colours=tuple(map(sign_name, each)))
            for each, fields in alike.items()
        ],
    }
