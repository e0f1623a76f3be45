"""What can be tapped next: each jump with its arrow, and the reason why any other token cannot move."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from malpy.board.tokens import Token, sign_name
from malpy.diagrams.arrows import arrows_svg, barred_svg, way_out
from malpy.diagrams.tokens import icon_svg
from malpy.model.match import Match
from malpy.model.move import Escape, Jump
from malpy.model.moving import before_last_jump, first_jumps, grey_fields, landed, refusal, with_some_grey
from malpy.model.record import RecordedStep
from malpy.notation.given import as_move
from malpy.page.request import Reply
from malpy.page.table import board_json, reason_json, spot
from malpy.refereeing.steps import play_step
from malpy.support.errors import IllegalMoveError, Reason
from malpy.support.messages import Language, Message, message

# Each jump that the rows offer, and why it is barred, if it is.
Offered = Mapping[Jump | Escape, Reason | None]


def half_made_json(match: Match, text: str, lang: Language, *, face_down: bool) -> Reply:
    """What to lay over the table's view after this tapped jump. Nothing, unless the monkey may go on.

    A chain is no part of the position or the record until it ends.
    """
    position, rules, so_far = match.position, match.rules, as_move(text, match.rules)
    if not isinstance(so_far, Jump) or rules.chain == 1:
        return {}
    match.play(so_far)  # an illegal jump is refused like any move
    now, offered = landed(position, so_far), {}
    for jump in first_jumps(now, rules):
        if jump.origin == so_far.landing:
            chain = replace(jump, origin=so_far.origin, via=(*so_far.via, so_far.landing))
            offered[chain] = refusal(position, with_some_grey(position, chain, rules), rules)
    if all(offered.values()):
        return {}
    seen = replace(now, board=now.board.face_down()) if face_down else now
    view = board_json(seen.pattern(), rules, lang)
    onward = {
        **Tapping(match, lang, face_down).to_json(offered),
        "move": str(so_far),
        "origin": str(so_far.landing),
        "prompt": message("page.jump_on", move=so_far, field=so_far.landing),
    }
    return {"svg": view["svg"], "fields": view["fields"], "chain": onward}


@dataclass(frozen=True)
class Tapping:
    """`asks_colour` says that an escaping monkey is turned over, and its colour tapped in."""

    match: Match
    lang: Language
    asks_colour: bool = False

    def to_json(self, offered: Offered, over: Message | None = None) -> Reply:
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

    def _placed(self, move: Jump | Escape, *, is_barred: bool = False) -> Reply:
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

    def _choices(self, move: Jump | Escape) -> Reply:
        """Every colour is offered, since leaving one out would give it away. A wrong one is refused."""
        if isinstance(move, Jump):
            return {}
        if not self.asks_colour:
            return self._greys(move, None)
        colours = [
            {
                "move": str(RecordedStep(move, shown=colour)),
                "name": sign_name(colour),
                "icon": icon_svg(colour, self.lang),
                **self._greys(move, colour),
            }
            for colour in self.match.rules.colours(self.match.seats)
        ]
        return {"prompt": message("page.which_colour", field=move.jumps()[-1].origin), "colours": colours}

    def _greys(self, escape: Escape, shown: Token | None) -> Reply:
        """Face down, one escape may both bring a grey and, if it wins, bring none: the players will know."""
        origin = escape.jumps()[-1].origin
        greys = grey_fields(before_last_jump(self.match.position, escape), origin, self.match.rules)
        brings_one = greys and self._allows(RecordedStep(replace(escape, grey=greys[0]), shown=shown))
        return {
            "greys": [str(field) for field in greys] if brings_one else [],
            "may_bring_none": self._allows(RecordedStep(escape, shown=shown)),
            "prompt": message("page.place_grey", field=origin),
        }

    def _allows(self, step: RecordedStep) -> bool:
        try:
            play_step(self.match, step)
        except IllegalMoveError:
            return False
        return True

    def _idle(self, offered: Offered, over: Message | None) -> Reply:
        """What to say on a tap at an empty field, or at a token with no legal jump."""
        bars = {jump.origin: reason.message for jump, reason in offered.items() if reason}
        said = {"empty": {"text": over or message("page.no_monkey"), "monkey": False}}
        for field, token in self.match.position.board.items():
            usual = message("illegal.stone_moves" if token is Token.STONE else "page.no_jump", field=field)
            said[str(field)] = {"text": bars.get(field) or over or usual, "monkey": token is not Token.STONE}
        jumpers = {str(jump.origin) for jump, reason in offered.items() if reason is None}
        return {name: each for name, each in said.items() if name not in jumpers}


def _reading_order(jump: Jump | Escape) -> tuple[object, ...]:
    return (jump.origin, False, jump.landing) if isinstance(jump, Jump) else (jump.origin, True)
