"""The model behind the engine protocol. Arguments such as undo_ban=off override the rules that it is sent."""

import json
import sys

from malpy.model.round import Round
from malpy.model.rules import named_rules
from malpy.notation.given import as_move, as_position
from malpy.notation.records import read_record
from malpy.refereeing.records import referee
from malpy.support.errors import IllegalMoveError


class ModelEngine:
    def __init__(self, **overrides):
        self.overrides = overrides

    def answer(self, request):
        if request["ask"] == "rules":
            self.rules = named_rules().changed(**request["rules"] | self.overrides)
            return {"ok": True, "matches": True}
        if request["ask"] == "match":
            lines = [
                f"round seats={r['seats']}\n{' '.join(r['placement'] + r['moves'])}"
                for r in request["rounds"]
            ]
            ruling = referee(read_record("\n".join(lines), self.rules))
            if ruling.refusal:
                return {"illegal": True}
            match = ruling.match
            score = {"bananas": match.bananas(), "champion": match.champion()}
            return {"state": match.state, "winner": match.winner, **score}
        now = Round(self.rules, as_position(request["position"], self.rules))
        if request["ask"] == "moves":
            return {"moves": [str(move) for move in now.legal_moves()]}
        try:
            now = now.play(as_move(request["move"], self.rules))
        except IllegalMoveError:
            return {"illegal": True}
        after = now.position
        return {"board": str(after.board), "turn": after.turn, "last": str(after.last), "winner": now.winner}


def serve(alter=lambda request, reply: json.dumps(reply), **overrides):
    """`alter` makes the line to print from the request and the right reply."""
    engine = ModelEngine(**overrides)
    for line in sys.stdin:
        request = json.loads(line)
        print(alter(request, engine.answer(request)), flush=True)


if __name__ == "__main__":
    serve(**dict(pair.split("=") for pair in sys.argv[1:]))
