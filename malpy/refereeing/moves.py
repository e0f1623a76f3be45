"""The legal jumps of a position, and the ruling on one move."""

from dataclasses import dataclass, field, replace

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
    move: Move | None
    legal: bool | None
    refusal: Reason | None
    _round: FaceDownRound = field(repr=False, compare=False)

    @property
    def may_be_won(self) -> bool:
        """Hidden colours decide whether the round is already won; `state` is for the case that it is not."""
        return self._round.may_be_won

    def summary(self) -> Message:
        if self.winner:
            return message("moves.won", colour=self.winner.label)
        if self.state is not State.PLAYING:
            return self._round.unclear_ending or message("moves.stuck")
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
    legal, refusal = (None, None) if asked is None else _ruling(now, asked, shown)
    return Moves(
        position=position,
        rules=rules,
        state=now.state,
        winner=now.winner,
        jumps=tuple(jump for jump, reason in offered if reason is None),
        moves=_moves_under_every_colouring(now),
        barred=tuple((jump, reason) for jump, reason in offered if reason),
        dead=is_dead(position, rules) if now.state is State.PLAYING else False,
        faults=tuple(plain_faults(position.pattern(), position.seats, rules)),
        move=asked,
        legal=legal,
        refusal=refusal,
        _round=now,
    )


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


def _ruling(now: FaceDownRound, move: Move, shown: Token | None) -> tuple[bool | None, Reason | None]:
    """Whether the move is legal, or None if hidden colours decide; and if it is not, why."""
    position, rules, known = now.position, now.rules, now
    if shown and isinstance(move, Escape):
        from malpy.deduction.table_colours import turned_over  # a colour is rarely shown
        from malpy.refereeing.steps import may_escape

        if may_escape(now, move):
            try:
                turned_over(now, move.origin, shown)
            except IllegalMoveError as error:
                return False, error.reason
            known = now.resume(rules, replace(position, board=position.board.put(move.origin, shown)))
    candidates = known.colourings(move.origin) if isinstance(move, Escape) else known.colourings()
    refusals = [reason for coloured in candidates if (reason := moving.refusal(coloured, move, rules))]
    if len(refusals) < len(candidates):
        return None if refusals else True, None
    refusal = min(refusals, key=lambda reason: reason.rule == "round-win")
    if refusal.rule == "round-win" and now.winner is None:
        is_won = now.state is State.WON
        refusal = Reason("round-win", message("illegal.after_hidden_win" if is_won else "moves.no_game"))
    return False, refusal
