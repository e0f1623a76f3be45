"""What can be tapped next: each jump with its arrow, and the reason why any other token cannot move."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.diagrams.arrows import arrows_svg, barred_svg, way_out
from malpy.diagrams.description import sign_name
from malpy.diagrams.refereeing import before_last_jump, landed, with_some_grey
from malpy.diagrams.tokens import icon_svg
from malpy.model import moving
from malpy.model.match import Match
from malpy.model.move import Escape, Jump
from malpy.model.record import RecordedStep
from malpy.page.reasons import reason_json
from malpy.page.table import spot
from malpy.refereeing.steps import play_step
from malpy.support.errors import IllegalMoveError, Reason
from malpy.support.messages import Language, Message, message

# Each jump that the rows offer, and why it is barred, if it is.
Offered = Mapping[Jump | Escape, Reason | None]


def onward(match: Match, so_far: Jump) -> Offered:
    """The chains that are one jump longer than this legal one. There are none unless one of them is legal."""
    position, rules, offered = match.position, match.rules, {}
    via = (*so_far.via, so_far.landing)
    for jump in moving.first_jumps(landed(position, so_far), rules) if rules.chain > 1 else ():
        if jump.origin == so_far.landing:
            chain = replace(jump, origin=so_far.origin, via=via)
            whole = with_some_grey(position, chain, rules) if isinstance(chain, Escape) else chain
            offered[chain] = moving.refusal(position, whole, rules)
    return offered if None in offered.values() else {}


@dataclass(frozen=True)
class Tapping:
    """`asks_colour` says that an escaping monkey is turned over, and its colour tapped in."""

    match: Match
    asks_colour: bool
    lang: Language

    def to_json(self, offered: Offered, over: Message | None = None) -> dict[str, object]:
        """`over` tells how the round has ended."""
        jumps = [jump for jump, reason in offered.items() if reason is None]
        return {
            "jumps": [self._placed(jump) | self._choices(jump) for jump in sorted(jumps, key=_reading_order)],
            "barred": [
                self._placed(jump, is_barred=True) | reason_json(reason, self.match.rules, self.lang)
                for jump, reason in offered.items()
                if reason
            ],
            "idle": self._idle(offered, over),
        }

    def chain_json(self, so_far: Jump, offered: Offered) -> dict[str, object]:
        return {
            **self.to_json(offered),
            "move": str(so_far),
            "origin": str(so_far.landing),
            "prompt": message("page.jump_on", move=so_far, field=so_far.landing).text(self.lang),
        }

    def _placed(self, move: Jump | Escape, *, is_barred: bool = False) -> dict[str, object]:
        """Of a chain, only the last jump is still to be tapped, and drawn."""
        rules, jump = self.match.rules, move.jumps()[-1]
        pattern = before_last_jump(self.match.position, move).pattern()
        landing = jump.landing if isinstance(jump, Jump) else way_out(pattern, jump, rules)
        return {
            "move": str(move),
            "origin": str(jump.origin),
            "landing": str(landing),
            "arrow": (barred_svg if is_barred else arrows_svg)(pattern, [jump], rules),
            **spot(landing),
        }

    def _choices(self, move: Jump | Escape) -> dict[str, object]:
        """Every colour is offered, since leaving one out would give it away. A wrong one is refused."""
        if isinstance(move, Jump):
            return {}
        if not self.asks_colour:
            return self._greys(move, None)
        colours = [
            {
                "move": str(RecordedStep(move, shown=colour)),
                "name": sign_name(colour).text(self.lang),
                "icon": icon_svg(colour, self.lang),
                **self._greys(move, colour),
            }
            for colour in self.match.rules.colours(self.match.seats)
        ]
        prompt = message("page.which_colour", field=move.jumps()[-1].origin)
        return {"prompt": prompt.text(self.lang), "colours": colours}

    def _greys(self, escape: Escape, shown: Token | None) -> dict[str, object]:
        """Face down, one escape may both bring a grey and, if it wins, bring none: the players will know."""
        origin = escape.jumps()[-1].origin
        greys = moving.grey_fields(before_last_jump(self.match.position, escape), origin, self.match.rules)
        brings_one = greys and self._allows(RecordedStep(replace(escape, grey=greys[0]), shown=shown))
        return {
            "greys": [str(field) for field in greys] if brings_one else [],
            "may_bring_none": self._allows(RecordedStep(escape, shown=shown)),
            "prompt": message("page.place_grey", field=origin).text(self.lang),
        }

    def _allows(self, step: RecordedStep) -> bool:
        try:
            play_step(self.match, step)
        except IllegalMoveError:
            return False
        return True

    def _idle(self, offered: Offered, over: Message | None) -> dict[str, object]:
        """What to say on a tap at a token with no legal jump, or at an empty field."""
        board = self.match.position.board
        bars = {jump.origin: reason.message for jump, reason in offered.items() if reason}

        def idle(field: Field) -> dict[str, object]:
            is_monkey = board[field] is not Token.STONE
            usual = message("page.no_jump", field=field) if is_monkey else message("illegal.stone_moves")
            return {"text": (bars.get(field) or over or usual).text(self.lang), "monkey": is_monkey}

        jumpers = {jump.origin for jump, reason in offered.items() if reason is None}
        return {
            **{str(field): idle(field) for field in board if field not in jumpers},
            "empty": {"text": (over or message("page.no_monkey")).text(self.lang), "monkey": False},
        }


def _reading_order(jump: Jump | Escape) -> tuple[object, ...]:
    return (jump.origin, False, jump.landing) if isinstance(jump, Jump) else (jump.origin, True)
