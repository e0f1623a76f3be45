"""What a fast method may take for granted about the rules. It says what it needs, and runs only with that.

A trait is read from the clauses' words. So rules may behave as if they had one that they are not given, which
costs only time; they are never given one that they lack.
"""

from enum import Flag, auto
from typing import TYPE_CHECKING

from malpy.conditions.condition import Clause, Decision
from malpy.support.messages import Message, message

if TYPE_CHECKING:
    from malpy.model.rules import Rules


class Trait(Flag):
    NONE = 0
    NO_STEPS = auto()
    NO_CHAINS = auto()
    # The printed clause that keeps the greys on the board is in force.
    GREYS_STAY = auto()
    # The ban is as the setting `undo_ban` describes it, and no other clause reads the last jump.
    PRINTED_BAN = auto()
    # Nothing bars a jump but those two.
    PRINTED_BARS = auto()
    # A grey may go wherever the setting `grey_fields` describes.
    PRINTED_GREYS = auto()
    # Losing one's last monkey from the board wins, and nothing else does.
    PRINTED_WIN = auto()
    # No `forbid` or `grey_on` tells coloured monkeys apart; and none reads the turn.
    COLOUR_BLIND = auto()
    TURN_BLIND = auto()
    # No clause names a field, so the rules mean something on any board.
    NO_NAMED_FIELDS = auto()
    # Every game is also a game under `rules.printed`, move for move, though there it may not be over.
    FEWER_GAMES = auto()

    PRINTED_JUMP = NO_STEPS | NO_CHAINS | GREYS_STAY | PRINTED_BARS
    PRINTED = PRINTED_JUMP | PRINTED_BAN | PRINTED_GREYS | PRINTED_WIN
    # A game can be found face down and without its turns, and be coloured afterwards.
    FACE_DOWN = COLOUR_BLIND | TURN_BLIND | PRINTED_WIN


def _assumed_clauses(rules: "Rules") -> set[tuple[str, Decision, str]]:
    """The clauses that the fast methods were written for. They decide nothing: `spec/` does that."""
    bans = {
        "exact": "origin == last_landing and landing == last_origin",
        "same-monkey": "origin == last_landing",
    }
    greys = {"any": None, "not-vacated": "board - origin", "start": "start", "rim": "rim"}
    listed = rules.grey_fields
    assumed = [
        ("grey-stays", Decision.FORBID, "origin in grey and landing == {}"),
        ("no-undo", Decision.FORBID, bans.get(rules.undo_ban)),
        ("grey-enters", Decision.GREY_ON, "free"),
        (
            "grey-enters",
            Decision.GREY_ON,
            greys.get(listed, "?") if isinstance(listed, str) else braced(listed),
        ),
        ("round-win", Decision.WINS, "count(own) == 0"),
    ]
    return {(rule, decides, text) for rule, decides, text in assumed if text}


def braced(names: tuple[str, ...]) -> str:
    return "{" + ", ".join(names) + "}"


def is_as_printed(clause: Clause, rules: "Rules") -> bool:
    """False for a rule of the user's own, and for a clause that was changed in `spec/`."""
    return (clause.rule, clause.decides, clause.text) in _assumed_clauses(rules)


def traits_of(rules: "Rules") -> Trait:
    in_force = {(clause.rule, clause.decides, clause.text) for clause in rules.clauses}
    differing = in_force ^ _assumed_clauses(rules)
    changed_rules = {rule for rule, _, _ in differing}
    changed_decisions = {decides for _, decides, _ in differing}
    others = [clause for clause in rules.clauses if not is_as_printed(clause, rules)]
    of_moves = (*rules.forbid, *rules.grey_on)
    others_read_last = any(clause.uses("last_origin", "last_landing") for clause in others)
    only_adds = (
        changed_rules <= {own.id for own in rules.own_rules} and Decision.GREY_ON not in changed_decisions
    )
    # A further `forbid` can force a pass, and one that reads the last jump makes fewer positions repeat.
    opens_new_games = (rules.has_passing and Decision.FORBID in changed_decisions) or (
        rules.repetition > 0 and others_read_last
    )
    holding = {
        Trait.NO_STEPS: not rules.steps,
        Trait.NO_CHAINS: rules.chain == 1,
        Trait.GREYS_STAY: "grey-stays" not in changed_rules,
        Trait.PRINTED_BAN: "no-undo" not in changed_rules and not others_read_last,
        Trait.PRINTED_BARS: Decision.FORBID not in changed_decisions,
        Trait.PRINTED_GREYS: Decision.GREY_ON not in changed_decisions,
        Trait.PRINTED_WIN: Decision.WINS not in changed_decisions,
        Trait.COLOUR_BLIND: not any(clause.reads_colours for clause in of_moves),
        Trait.TURN_BLIND: not any(clause.reads_turn for clause in of_moves),
        Trait.NO_NAMED_FIELDS: not rules.named_fields,
        Trait.FEWER_GAMES: only_adds and not opens_new_games and not rules.steps and rules.chain == 1,
    }
    return Trait(sum(trait.value for trait, holds in holding.items() if holds))


def in_words(traits: Trait) -> tuple[Message, ...]:
    """Each as the end of a sentence such as “This method needs rules under which …”."""
    return tuple(message(f"needs.{str(trait.name).lower()}") for trait in traits)
