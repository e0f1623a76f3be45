"""The drop-down lists beside the board: what each offers, and what choosing from one does."""

from dataclasses import replace

from malpy.board.tokens import Token
from malpy.deduction.draws import assume
from malpy.diagrams.refereeing import position_shown
from malpy.model.move import Jump
from malpy.model.moving import first_jumps
from malpy.model.placement import leader_tokens
from malpy.model.position import Last, Pattern, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.notation.words import Words
from malpy.support.arguments import as_choice
from malpy.support.messages import Language, Message, message

WORDS = ("players", "turn", "last")
VARIANTS = ("standard", "crazy")
_UNKNOWN = {"": message("page.not_known")}


def reworded(pattern: Pattern, name: str, value: str, rules: Rules) -> Pattern:
    """Set one word; an empty value makes it unknown."""
    name, words = as_choice("word", name, (*WORDS, "seats")), Words(rules.layout)
    if name == "turn":
        words.players = pattern.players
    if value:
        words.add(name, value)
    if name == "last":
        return replace(pattern, last=words.last)
    if name == "turn":
        return replace(pattern, turn=words.turn, mover=words.mover)
    players = words.players or (pattern.players if name == "seats" else None)
    if players is None:
        return replace(pattern, seats=None, seats_given=False)
    kept = pattern.seats if name == "players" and pattern.seats_given else None
    seats = words.seats or _resized(kept or (), players)
    colours = seats if words.seats or kept else leader_tokens(players)
    return replace(
        pattern,
        seats=seats,
        mover=pattern.mover if pattern.mover in colours else None,
        seats_given=bool(words.seats or kept),
        turn=pattern.turn if (pattern.turn or 1) <= players else None,
    )


def _resized(seats: Seats, players: int) -> Seats:
    """Those whose colours are still in play keep their order, and newcomers sit down after them."""
    leaders = leader_tokens(players)
    return tuple(dict.fromkeys(colour for colour in (*seats, *leaders) if colour in leaders))[:players]


def words_json(pattern: Pattern, rules: Rules, lang: Language) -> dict[str, object]:
    """While the draw is unknown, only the first seat has a list."""
    given = {"players": pattern.players, "turn": pattern.turn or pattern.mover, "last": pattern.last}
    offered = {
        "players": _player_counts(rules),
        "turn": _turns(pattern, rules),
        "last": _lasts(pattern, rules),
    }
    seats = pattern.seats or usual_seats(assume(pattern, rules).players)
    draw = "".join(seats) if pattern.seats_given else None
    lists = [{**_UNKNOWN, **_draws(seats, 0)}, *(_draws(seats, n) for n in range(1, len(seats)) if draw)]
    return {
        "words": {name: _choice(given[name], _UNKNOWN | offered[name], lang) for name in WORDS},
        "seats": _seat_lists(draw, lists, lang),
    }


def seating_json(seats: Seats, rules: Rules, lang: Language) -> dict[str, object]:
    """For a round that is about to begin, where nothing can be left unknown."""
    variants = {name: message(f"page.variant_{name}") for name in VARIANTS}
    return {
        "words": {
            "players": _choice(len(seats), _player_counts(rules), lang),
            # Mixed hands hide the colours that such rules need.
            "variant": None if rules.needs_colours else _choice(VARIANTS[rules.crazy], variants, lang),
        },
        "seats": _seat_lists("".join(seats), [_draws(seats, n) for n in range(len(seats))], lang),
    }


def _choice(given: object, offered: dict[str, Message], lang: Language) -> dict[str, object]:
    """What was pasted stays on the list, even if it is not on offer."""
    value = "" if given is None else str(given)
    labels = {key: said.text(lang) for key, said in offered.items()}
    labels.setdefault(value, value)
    return {"value": value, "options": list(labels.items())}


def _player_counts(rules: Rules) -> dict[str, Message]:
    return {str(count): message("page.player_count", count=count) for count in rules.player_counts}


def _seat_lists(draw: str | None, lists: list[dict[str, Message]], lang: Language) -> list[dict[str, object]]:
    labels = [
        message("page.word_seat", seat=n) if n > 1 else message("page.word_opener") for n in range(1, 7)
    ]
    return [
        {"label": label.text(lang), **_choice(draw, offered, lang)}
        for label, offered in zip(labels, lists, strict=False)
    ]


def _draws(seats: Seats, index: int) -> dict[str, Message]:
    """For each colour, the draw that gives it to this seat. Whoever had it gets this seat's in exchange."""

    def with_colour(colour: Token) -> str:
        exchange = {seats[index]: colour, colour: seats[index]}
        return "".join(exchange.get(each, each) for each in seats)

    return {with_colour(colour): colour.label for colour in leader_tokens(len(seats))}


def _turns(pattern: Pattern, rules: Rules) -> dict[str, Message]:
    seats = pattern.seats or usual_seats(max(rules.player_counts))
    key = "page.seat" if pattern.seats_given else "page.seat_number"
    by_seat = {str(n): message(key, seat=n, colour=colour.label) for n, colour in enumerate(seats, 1)}
    by_colour = {str(colour): colour.label for colour in leader_tokens(len(seats))}
    return by_seat if pattern.seats_given else by_seat | by_colour


def _lasts(pattern: Pattern, rules: Rules) -> dict[str, Message]:
    """A jump can have been the last only if the board offers its reverse."""
    kinds = [last for last in Last if last is not Last.PASS or rules.has_passing]
    offered = first_jumps(position_shown(pattern, rules), rules)
    jumps = sorted(str(jump.reversed()) for jump in offered if isinstance(jump, Jump))
    return {
        **{str(last): message(f"page.last_{last}") for last in kinds},
        **{jump: message("page.last_jump", jump=jump) for jump in jumps},
    }
