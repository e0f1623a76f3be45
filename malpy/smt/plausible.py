"""Circuits that steer the search for a counterexample towards positions that a game can reach."""

from malpy.deduction.counting import grey_counts
from malpy.model.board import COLOURS, Token
from malpy.model.move import Jump
from malpy.model.placement import leader_tokens
from malpy.model.position import Last
from malpy.smt.circuits import FALSE, Bit, BitCount, constant, every, several, some
from malpy.smt.field_step import FieldMove, FieldPosition


def could_arise(position: FieldPosition) -> Bit:
    """True of every position of a game: the counts fit, and the board shows the last move."""
    rules, fields = position.rules, position.rules.layout.monkey_fields
    counts = {colour: position.count(colour) for colour in COLOURS}
    greys = position.count(Token.GREY)
    monkeys = BitCount(position.taken[field] & ~position.holds(field, Token.GREY) for field in fields)
    needs = [~position.holds(field, Token.FACE_DOWN) for field in fields]
    needs.append(~several(position.is_owned(colour) & ~counts[colour].at_least(1) for colour in COLOURS))
    for players in rules.player_counts:
        placed, fits = rules.monkeys_placed(players), []
        for colour, count in counts.items():
            fits.append(~count.at_least(rules.troop(players) + 1))
            fits.append(
                position.is_owned(colour) | constant(rules.has_ownerless(players)) | ~count.at_least(1)
            )
            fits.append(~position.is_owned(colour) | constant(colour in leader_tokens(players)))
        totals = [
            every(
                [
                    monkeys.exactly(placed - escapes),
                    greys.exactly(number),
                    position.is_won ^ constant(not won),
                ]
            )
            for escapes in range(placed + 1)
            for won in (False, True)
            for number in grey_counts(escapes, won, players, rules)
        ]
        fits += [some(totals), ~position.lasts[Last.OUT] | ~monkeys.at_least(placed)]
        # The second part follows from the first, but not so that a solver would see it.
        whole = (
            ~position.is_owned(colour) | n.at_least(rules.troop(players)) for colour, n in counts.items()
        )
        fits.append(~position.lasts[Last.NONE] | every([monkeys.at_least(placed), *whole]))
        needs.append(~position.has_players(players) | every(fits))
    off_start = some(position.taken[field] for field in fields if field not in rules.start_fields)
    step = position.step
    jumps = (jump for jump in step.offers if isinstance(jump, Jump))
    shown = some(step.offers[j] & step.last_landing[j.origin] & step.last_origin[j.landing] for j in jumps)
    return every(
        [
            *needs,
            ~position.lasts[Last.NONE] | (position.turns[0] & ~off_start),
            ~position.lasts[Last.PASS] | constant(rules.has_passing),
            ~position.has_jumped | shown,
            ~position.is_won | position.lasts[Last.OUT],
        ]
    )


def stages(position: FieldPosition) -> list[Bit]:
    """The first few greys, more of them, and the set-up. With a grey, hardly a position is out of reach."""
    greys = position.count(Token.GREY)
    return [greys.at_least(1) & ~greys.at_least(4), greys.at_least(4), position.lasts[Last.NONE]]


def situations(position: FieldPosition, move: FieldMove) -> list[Bit]:
    """Kinds of move that different guarantees speak of."""

    def moves(token: Token) -> Bit:
        return some(bit & position.holds(field, token) for field, bit in move.origin.items())

    onto_token = some(bit & position.taken[field] & ~move.origin[field] for field, bit in move.target.items())
    leaving_wins = some(bit & position.step.leaving_wins[field] for field, bit in move.origin.items())
    found = [
        moves(Token.GREY) & move.is_escape,
        moves(Token.GREY) & move.is_jump,
        moves(Token.STONE),
        onto_token,
        position.is_won,
        move.is_escape & leaving_wins,
        move.is_escape & move.has_target,
        move.is_escape & ~move.has_target,
        move.is_jump,
    ]
    return [bit for bit in found if bit is not FALSE]
