"""The legal jumps of a position, and the ruling on one move."""

from dataclasses import dataclass, replace

from malpy.board.tokens import Token
from malpy.deduction.face_down_round import FaceDownRound
from malpy.deduction.notes import plain_faults
from malpy.model import moving
from malpy.model.move import Escape, Jump, Move
from malpy.model.position import Position
from malpy.model.round import State
from malpy.model.rules import Rules
from malpy.notation.given import PositionLike, RulesLike, as_position, as_shown_move
from malpy.notation.rule_files import load_rules
from malpy.reach.dead import is_dead
from malpy.support.errors import IllegalMoveError, Reason
from malpy.support.messages import Language, Message, message


@dataclass(frozen=True)
class Moves:
    """`moves` and `legal` are None where unknown colours decide; `dead` where a short search cannot tell."""

    position: Position
    rules: Rules
    state: State
    winner: Token | None
    jumps: tuple[Jump | Escape, ...]
    moves: tuple[Move, ...] | None
    barred: tuple[tuple[Jump | Escape, Reason], ...]
    dead: bool | None
    faults: tuple[Reason, ...]
    move: Move | None = None
    legal: bool | None = None
    refusal: Reason | None = None

    @property
    def may_be_won(self) -> bool:
        """Hidden colours decide whether the round is already won; `state` is for the case that it is not."""
        return FaceDownRound.resume(self.rules, self.position).may_be_won

    def summary(self) -> Message:
        if self.state is State.WON:
            return (
                message("moves.won", colour=self.winner.label) if self.winner else message("moves.won_hidden")
            )
        if self.state is State.STUCK:
            if FaceDownRound.resume(self.rules, self.position).is_no_ending:
                return message("moves.no_game")
            return message("moves.stuck_or_won" if self.may_be_won else "moves.stuck")
        mover = {"seat": self.position.turn, "colour": self.position.seats[self.position.turn - 1].label}
        key = "must_pass" if not self.jumps else "jumps_and_steps" if self.rules.steps else "jumps"
        return message(f"moves.{key}", count=len(self.jumps), **mover)

    def verdict(self) -> Message:
        key = {True: "moves.legal", False: "moves.illegal", None: "moves.depends"}[self.legal]
        return message(key, move=self.move)

    def _repr_svg_(self) -> str:
        from malpy.diagrams.board import board_svg

        arrows: tuple[Move, ...] = self.jumps
        barred: tuple[Move, ...] = tuple(jump for jump, _ in self.barred)
        if self.move is not None:
            arrows, barred = ((), (self.move,)) if self.legal is False else ((self.move,), ())
        return board_svg(self.position, self.rules, arrows=arrows, barred=barred)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        data: dict[str, object] = {
            "position": str(self.position),
            "rules": self.rules.to_json(),
            "state": self.state,
            "winner": self.winner,
            "jumps": [str(jump) for jump in self.jumps],
            "moves": None if self.moves is None else [str(move) for move in self.moves],
            "barred": [{"jump": str(jump), **reason.to_json(lang)} for jump, reason in self.barred],
            **deadness(self.dead, self.position, self.rules),
        }
        if self.move is not None:
            reasons = [self.refusal.to_json(lang)] if self.refusal else []
            data |= {"move": str(self.move), "legal": self.legal, "reasons": reasons}
        return data


def deadness(dead: bool | None, position: Position | None, rules: Rules) -> dict[str, object]:
    """For JSON. A dead round has a certificate that `check` confirms, unless only its history kills it."""
    if not (dead and position):
        return {"dead": dead, "certificate": None}
    from malpy.reach.asking import proof_of_death  # few rounds are dead, and this is slow to import

    certificate = proof_of_death(position, rules)
    return {"dead": True, "certificate": certificate.to_json() if certificate else None}


def moves(position: PositionLike, rules: RulesLike = "standard", *, move: str | Move | None = None) -> Moves:
    """The legal and the barred jumps; with `move`, also whether that one is legal."""
    rules = load_rules(rules)
    position = as_position(position, rules)
    asked, shown = (None, None) if move is None else as_shown_move(move, position, rules)
    now = FaceDownRound.resume(rules, position)
    is_over = now.state is State.WON or now.is_no_ending
    offered = [] if is_over else list(moving.first_jumps(position, rules).items())
    jumps = tuple(jump for jump, reason in offered if reason is None)
    found = Moves(
        position=position,
        rules=rules,
        state=now.state,
        winner=now.winner,
        jumps=jumps,
        moves=_moves_under_every_colouring(now),
        barred=tuple((jump, reason) for jump, reason in offered if reason),
        dead=is_dead(position, rules) if now.state is State.PLAYING else False,
        faults=tuple(plain_faults(position.pattern(), position.seats, rules)),
    )
    if shown and isinstance(asked, Escape) and not is_over:
        return _ruled_on_shown(found, now, asked, shown)
    return found if asked is None else _ruled_on(found, asked)


def _ruled_on_shown(found: Moves, now: FaceDownRound, escape: Escape, shown: Token) -> Moves:
    from malpy.deduction.table_colours import turned_over  # a colour is rarely shown
    from malpy.refereeing.steps import has_its_way_out

    if not has_its_way_out(found.position, escape, found.rules):
        return _ruled_on(found, escape)
    try:
        turned_over(now, escape.origin, shown)
    except IllegalMoveError as error:
        return replace(found, move=escape, legal=False, refusal=error.reason)
    position = replace(found.position, board=found.position.board.put(escape.origin, shown))
    return replace(_ruled_on(replace(found, position=position), escape), position=found.position)


def _moves_under_every_colouring(now: FaceDownRound) -> tuple[Move, ...] | None:
    position, rules = now.position, now.rules
    as_it_lies = moving.legal_moves(position, rules)
    if not position.board.count(Token.FACE_DOWN):
        return tuple(as_it_lies)
    # One face-down monkey stands for all of them, and one coloured monkey for its colour.
    origins = {position.board[move.origin]: move.origin for move in as_it_lies if isinstance(move, Escape)}
    lists = {
        tuple(moving.legal_moves(coloured, rules)) for coloured in set(now.colourings(*origins.values()))
    }
    return lists.pop() if len(lists) == 1 else None


def _ruled_on(found: Moves, move: Move) -> Moves:
    origins = [move.origin] if isinstance(move, Escape) else []
    candidates = FaceDownRound.resume(found.rules, found.position).colourings(*origins)
    refusals = []
    for coloured in candidates:
        try:
            moving.play(coloured, move, found.rules)
        except IllegalMoveError as error:
            refusals.append(error.reason)
    if len(refusals) < len(candidates):
        return replace(found, move=move, legal=None if refusals else True)
    refusal = min(refusals, key=lambda reason: reason.rule == "round-win")
    if refusal.rule == "round-win" and found.winner is None:
        is_won = found.state is State.WON
        refusal = Reason("round-win", message("illegal.after_hidden_win" if is_won else "moves.no_game"))
    return replace(found, move=move, legal=False, refusal=refusal)
