"""The moves that every search in plain Python works with, and the bounded formula, are the model's."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product
from typing import TYPE_CHECKING

from malpy import specification
from malpy.claims import Context, Outcome, UndecidedError, guarantee, refuted, tested
from malpy.deduction.counting import grey_counts
from malpy.deduction.hidden_colours import colourings
from malpy.model import moving
from malpy.model.board import Board, Token
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Last, Position, usual_seats
from malpy.model.rules import Rules, named_rules
from malpy.search.orbits import Orbits
from malpy.search.states import StateSpace
from malpy.smt.bounded import Ending, Formula, Unrolling, all_of, any_of, no
from malpy.support.messages import message

if TYPE_CHECKING:
    import z3

RULES = ["turn", "jump", "escape", "grey-enters", "grey-stays", "no-undo", "round-win", "ownerless", "box"]

_SETTINGS_OF_A_MOVE = ("undo_ban", "grey_fields", "grey_after_win", "stuck")
# A gap, two stones and no symmetry.
_DRAWN = " s . s .\n. @ . . s\n s   s @\n  . . s"


def _other_settings() -> tuple[dict[str, object], ...]:
    """Between them, each value of each setting that bears on a move, and each pair of ban and pass."""
    values: dict[str, list[object]] = {
        name: [*specification.settings()[name].named_values] for name in _SETTINGS_OF_A_MOVE
    }
    values["grey_fields"].append(("a2", "b3"))
    pairs = list(product(values["undo_ban"], values["stuck"]))
    mixes = zip(
        range(max(len(pairs), len(values["grey_fields"]))),
        cycle(pairs),
        cycle(values["grey_fields"]),
        cycle(values["grey_after_win"]),
        cycle((10, 1, 2, 0, 10)),
    )
    return tuple(
        {"undo_ban": ban, "stuck": stuck, "grey_fields": fields, "grey_after_win": after, "greys": greys}
        for _, (ban, stuck), fields, after, greys in mixes
    )


# They are tried on small boards, where rounds get stuck.
OTHER_SETTINGS = _other_settings()


def _trials(context: Context) -> Iterator[tuple[Rules, int]]:
    yield from ((context.rules, players) for players in context.players)
    yield from ((named_rules("tiny").changed(**settings), 2) for settings in OTHER_SETTINGS)
    yield named_rules("tiny").changed(**OTHER_SETTINGS[-1], board=_DRAWN), 2


def positions(rules: Rules, players: int, chance: random.Random) -> Iterator[Position]:
    """Scattered boards with counts that fit and no winner, mostly just after a jump."""
    seats, placed = usual_seats(players), rules.monkeys_placed(players)
    spare = [
        colour for colour in rules.colours(seats) for _ in range(rules.troop(players) - (colour in seats))
    ]
    bare = rules.layout.bare_board()
    while True:
        monkeys = [*seats, *chance.sample(spare, chance.randint(0, len(spare)))]
        greys = chance.choice(grey_counts(placed - len(monkeys), False, players, rules))
        tokens = monkeys + [Token.GREY] * greys
        standing = dict(zip(chance.sample(bare.free_fields(), len(tokens)), tokens, strict=True))
        position = Position(bare.put_all(standing), seats)
        jumps = [jump for jump in moving.legal_jumps(position, rules) if isinstance(jump, Jump)]
        yield moving.after(position, chance.choice(jumps)) if jumps and chance.random() < 0.8 else position


def model_moves(position: Position, rules: Rules) -> set[tuple[Move, bool]]:
    """Each move that some colouring allows, and whether it wins."""
    moves = moving.legal_moves(position, rules)
    found: set[tuple[Move, bool]] = {(move, False) for move in moves if not isinstance(move, Escape)}
    for origin in {move.origin for move in moves if isinstance(move, Escape)}:
        for coloured in colourings(position, rules, origin=origin):
            if moving.winner(coloured.board, coloured.seats) is None:
                wins = moving.winner(coloured.board.lift(origin), coloured.seats) is not None
                escapes = [Escape(origin, grey) for grey in moving.grey_fields(coloured, origin, rules)]
                found |= {(escape, wins) for escape in escapes or [Escape(origin)]}
    return found


def _hidden(position: Position, share: float, chance: random.Random) -> Position:
    hidden = {field: Token.FACE_DOWN for field in position.board.monkeys() if chance.random() < share}
    return replace(position, board=position.board.put_all(hidden))


def _differs(position: Position, rules: Rules) -> Outcome:
    return refuted(detail=message("findings.tie_differs", position=position, rules=rules))


@guarantee(
    "The searches' moves are the model's, with colours known, hidden or mixed, under each setting.",
    pl="Ruchy w przeszukiwaniach są takie jak w modelu: przy kolorach znanych, ukrytych i mieszanych, "
    "dla każdego ustawienia.",
    rules=RULES,
    method="sampling",
    needs=["bitboard_jumps_equal_the_models"],
    cost=2,
)
def searched_moves_equal_the_models(context: Context) -> Outcome:
    chance, samples = random.Random(0), 0
    for rules, players in _trials(context):
        sampled = positions(rules, players, chance)
        for share in (0, 0.5, 1) * (8 if rules is context.rules else 40):
            context.check_time()
            position = _hidden(next(sampled), share, chance)
            space = StateSpace(position, rules)
            searched = [(space.move(space.root, state), state) for state in space.successors(space.root)]
            expected = {
                (move, space.pack(moving.after(position, move)) | wins * space.won)
                for move, wins in model_moves(position, rules)
            }
            is_read_back = space.pack(space.position(space.root)) == space.pack(position)
            agrees = len(searched) == len(expected) and set(searched) == expected
            if not (agrees and is_read_back and _images_agree(space)):
                return _differs(position, rules)
            samples += 1
    return tested(context.scope(samples=samples, note=message("findings.each_setting")))


def _images_agree(space: StateSpace) -> bool:
    """Each image that the searches treat as the same state is a mirror image of the board and its ban."""
    position, mirrored = space.origin, set()
    for image in space.rules.layout.symmetries_keeping(space.rules.grey_targets):
        board = Board(
            position.board.outline, {image[field]: token for field, token in position.board.items()}
        )
        last = position.last
        last = Jump(image[last.origin], image[last.landing]) if isinstance(last, Jump) else last
        mirrored.add(space.pack(replace(position, board=board, last=last)))
    return set(Orbits(space).images(space.root)) <= mirrored


@guarantee(
    "The bounded formula's set-ups, moves, wins and stalemates are the model's, under each setting.",
    pl="Rozstawienia, ruchy, wygrane i paty w formule ograniczonej są takie jak w modelu, "
    "dla każdego ustawienia.",
    rules=RULES,
    method="sampling",
    cost=4,
)
def bounded_steps_equal_the_models(context: Context) -> Outcome:
    chance, samples = random.Random(0), 0
    for rules, players in _trials(context):
        step = _Step(rules, players)
        chosen = chance.sample(rules.start_fields, rules.monkeys_placed(players))
        board = rules.layout.bare_board().put_all(dict.fromkeys(chosen, Token.FACE_DOWN))
        if not step.is_set_up(set_up := Position(board, usual_seats(players))):
            return _differs(set_up, rules)
        for position in one_of_each_kind(rules, players, chance, 3 if rules is context.rules else 300):
            context.check_time()
            if not step.agrees(position, chance):
                return _differs(position, rules)
            samples += 1
    return tested(context.scope(samples=samples, note=message("findings.each_setting")))


def endings(position: Position, rules: Rules) -> set[Ending]:
    if not moving.is_stuck(position, rules):
        return set()
    if moving.is_stuck(replace(position, last=Last.NONE), rules):
        return {Ending.STUCK}
    return {Ending.STUCK, Ending.STUCK_BY_BAN}


def one_of_each_kind(rules: Rules, players: int, chance: random.Random, tries: int) -> list[Position]:
    """The solver is slow beside the model, so it gets one position for each mix of what can happen."""
    kinds = {}
    for _, position in zip(range(tries), positions(rules, players, chance), strict=False):
        jumps = list(moving.legal_jumps(position, rules))
        freed = len(list(moving.legal_jumps(replace(position, last=Last.NONE), rules))) - len(jumps)
        kind = (len(position.board.monkeys()), frozenset(map(type, jumps)), min(freed, 2))
        kinds[kind] = replace(position, board=position.board.face_down())
    return list(kinds.values())


class _Step:
    """One step of the formula, loaded once and asked about many positions."""

    _MOVES_TRIED = 12

    def __init__(self, rules: Rules, players: int) -> None:
        import z3

        self.rules, self.unrolling = rules, Unrolling(rules, players)
        self.solver = z3.SolverFor("QF_FD")
        parts = {str(ending): self.unrolling.ends(0, ending) for ending in Ending}
        parts |= {"step": self.unrolling.step(1), "set_up": self.unrolling.set_up()}
        self.solver.add(
            self._terms([f"(= {self.unrolling.var(n, 0, 'holds')} {all_of(p)})" for n, p in parts.items()])
        )

    def _terms(self, formulas: list[Formula]) -> "list[z3.BoolRef]":
        from malpy.smt.bounded_search import terms

        return terms(self.unrolling, formulas)

    def _can_hold(self, *formulas: Formula) -> bool:
        import z3

        self.solver.push()
        self.solver.add(self._terms(list(formulas)))
        answer = self.solver.check()
        self.solver.pop()
        if answer == z3.unknown:
            raise UndecidedError(
                message("claims.solver_gave_up", name="step", cause=self.solver.reason_unknown())
            )
        return bool(answer == z3.sat)

    def is_set_up(self, position: Position) -> bool:
        return self._can_hold(*self.unrolling.state_is(0, position), self.unrolling.var("set_up", 0, "holds"))

    def agrees(self, position: Position, chance: random.Random) -> bool:
        """The formula allows no other move or outcome; and it allows each of the model's, or a sample."""
        unrolling = self.unrolling
        given = all_of([*unrolling.state_is(0, position), no(unrolling.var("won", 0))])
        steps = unrolling.var("step", 0, "holds")
        moves = sorted(model_moves(position, self.rules), key=str)
        outcomes = [self._outcome(position, move, wins) for move, wins in moves]
        ends = {end for end in Ending if self._can_hold(given, unrolling.var(end, 0, "holds"))}
        tried = chance.sample(outcomes, min(len(outcomes), self._MOVES_TRIED))
        return (
            ends == endings(position, self.rules)
            and not self._can_hold(given, steps, no(any_of(outcomes)))
            and all(self._can_hold(given, steps, outcome) for outcome in tried)
        )

    def _outcome(self, position: Position, move: Move, wins: bool) -> Formula:
        won = self.unrolling.var("won", 1)
        return all_of([*self.unrolling.state_is(1, moving.after(position, move)), won if wins else no(won)])
