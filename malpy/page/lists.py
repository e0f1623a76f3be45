"""The drop-down lists beside the board: what each offers, and what choosing from one does."""

from dataclasses import replace

from malpy.deduction.draws import assume
from malpy.diagrams.refereeing import position_shown
from malpy.model.move import Jump
from malpy.model.moving import first_jumps
from malpy.model.placement import leader_tokens
from malpy.model.position import Last, Pattern, Seats, usual_seats
from malpy.model.rules import Rules
from malpy.notation.words import Words
from malpy.page.request import Reply
from malpy.support.arguments import as_choice
from malpy.support.messages import Message, message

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


def words_json(pattern: Pattern, rules: Rules) -> Reply:
    seats = pattern.seats or usual_seats(assume(pattern, rules).players)
    # While the draw is unknown, only the first seat has a list.
    opener, *others = (_draws(seats, index) for index in range(len(seats) if pattern.seats_given else 1))
    return {
        "words": {
            "players": _choice(pattern.players, _UNKNOWN | _player_counts(rules)),
            "turn": _choice(pattern.turn or pattern.mover, _UNKNOWN | _turns(pattern, rules)),
            "last": _choice(pattern.last, _UNKNOWN | _lasts(pattern, rules)),
        },
        "seats": _seat_lists(seats if pattern.seats_given else (), [_UNKNOWN | opener, *others]),
    }


def seating_json(seats: Seats, rules: Rules) -> Reply:
    """For a round that is about to begin, where nothing can be left unknown."""
    variants = {name: message(f"page.variant_{name}") for name in VARIANTS}
    return {
        "words": {
            "players": _choice(len(seats), _player_counts(rules)),
            # Mixed hands hide the colours that such rules need.
            "variant": None if rules.needs_colours else _choice(VARIANTS[rules.crazy], variants),
        },
        "seats": _seat_lists(seats, [_draws(seats, index) for index in range(len(seats))]),
    }


def _choice(given: object, offered: dict[str, Message]) -> Reply:
    """What was pasted stays on the list, even if it is not on offer."""
    value = str(given or "")
    return {"value": value, "options": [*offered.items(), *([] if value in offered else [(value, value)])]}


def _player_counts(rules: Rules) -> dict[str, Message]:
    return {str(count): message("page.player_count", count=count) for count in rules.player_counts}


def _seat_lists(draw: Seats, lists: list[dict[str, Message]]) -> list[Reply]:
    return [
        {
            "label": message("page.word_seat" if n > 1 else "page.word_opener", seat=n),
            **_choice("".join(draw), each),
        }
        for n, each in enumerate(lists, 1)
    ]


def _draws(seats: Seats, index: int) -> dict[str, Message]:
    """For each colour, the draw that gives it to this seat. Whoever had it gets this seat's in exchange."""
    draws = {}
    for colour in leader_tokens(len(seats)):
        exchange = {seats[index]: colour, colour: seats[index]}
        draws["".join(exchange.get(each, each) for each in seats)] = colour.label
    return draws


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
