"""A small graph as SVG: a board for each node, and a labelled arrow for each move."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise

from malpy.diagrams.board import board_svg
from malpy.diagrams.geometry import frame
from malpy.diagrams.refereeing import banned
from malpy.explore.graphs.export import rules_as_text
from malpy.explore.graphs.node_placing import Edge, NodePlacing, NodeSlot
from malpy.explore.graphs.nodes import Nodes
from malpy.model.move import Jump
from malpy.model.rules import rules_in_force
from malpy.support import formats
from malpy.support.messages import Language, Message, message

MOST_DRAWN, MOST_CHOSEN = 48, 500

_SCALE = 0.6
_MARGIN, _HEADING, _CAPTION, _GAP = 20, 84, 26, 24
_LABEL_HEIGHT, _CURVE = 20, 44
_FORWARD, _BACKWARD = "#14509e", "#8a4b00"
_FRAMES = {"playing": "#857e6b", "open": "#857e6b", "won": "#1c7f45", "stuck": "#b3261e", "dead": "#2b2118"}


class Picture:
    """Of all nodes, or of those chosen, the nearest are drawn."""

    def __init__(self, nodes: Nodes, chosen: Sequence[int] | None, lang: Language) -> None:
        self.nodes, self.lang, self.is_chosen = nodes, lang, chosen is not None
        self.wanted = sorted(set(chosen)) if chosen else range(len(nodes.states))
        self.shown = self.wanted[: MOST_CHOSEN if chosen else MOST_DRAWN]
        self.moves = {
            (node, target): str(nodes.space.shape.move(moves[0]))
            for node in self.shown
            for target, moves in nodes.moves_from(node).items()
            if target in self.shown
        }
        box = frame(nodes.space.rules.layout.outline)
        self.width, self.height = box.width * _SCALE + 8, box.height * _SCALE + _CAPTION + 8
        label_width = max(map(_label_width, self.moves.values()), default=0) + 8
        depths = {node: nodes.depths[node] for node in self.shown}
        self.layout = NodePlacing(depths, self.moves, self.width + _GAP, label_width)
        self.tops = [float(_HEADING)]
        for row, slots in enumerate(self.layout.rows):
            reach = max((abs(s.x - o.x) for s in slots for o in s.linked if o.row > row), default=0)
            # Edges that run far sideways need more height to stay apart.
            self.tops.append(self.tops[-1] + self._height(row) + min(_CURVE + reach / 10, 6 * _CURVE))
        self.ports = self._ports()

    def _height(self, row: int) -> float:
        return _LABEL_HEIGHT if row % 2 else self.height

    def _ports(self) -> dict[tuple[Edge, int], float]:
        """Where each end of each edge meets its node: along the side, in the order that they fan out."""
        sides: dict[tuple[NodeSlot, int], list[tuple[float, Edge, int]]] = {}
        for edge, route in self.layout.routes.items():
            for end, beside in ((0, route[1]), (-1, route[-2])):
                sides.setdefault((route[end], beside.row), []).append((beside.x, edge, end))
        return {
            (edge, end): node.x + self.width * (place / (len(ends) + 1) - 0.5)
            for (node, _), ends in sides.items()
            for place, (_, edge, end) in enumerate(sorted(ends), 1)
        }

    def _text(self, said: Message) -> str:
        return escape(said.text(self.lang))

    def svg(self) -> str:
        lines = [self._text(line) for line in self._heading()]
        width = round(max(self.layout.width, 7.5 * max(map(len, lines))) + 2 * _MARGIN)
        shift = (width - self.layout.width) / 2 - self.layout.left
        height = round(self.tops[-1] - _CURVE + _MARGIN)
        return "\n".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
                f'height="{height}" lang="{self.lang}" data-theme="light" '
                f'data-format="{formats.GRAPH.stamp}" '
                f'data-rules="{escape(rules_as_text(self.nodes.space.rules))}" '
                'font-family="system-ui,sans-serif" font-size="13" fill="#2b2118">',
                f'<title>{lines[0]}</title><rect width="{width}" height="{height}" fill="#fff"/>',
                *(f'<text x="{_MARGIN}" y="{24 + 19 * n}">{line}</text>' for n, line in enumerate(lines)),
                f'<g transform="translate({shift:.0f})" text-anchor="middle">',
                *map(self._arrow, self.moves),
                *map(self._label, self.moves),
                *map(self._node, self.shown),
                "</g></svg>\n",
            ]
        )

    def _heading(self) -> Iterator[Message]:
        nodes, rules = self.nodes, self.nodes.space.rules
        key = "graph.complete" if nodes.complete else "graph.picture_incomplete"
        yield message(key, size=nodes.size(), turns=nodes.space.keeps_turn)
        yield rules_in_force(rules)
        if rules.repetition:
            yield message("graph.picture_repetition")
        if len(self.wanted) > len(self.shown):
            yield message("graph.picture_part", shown=len(self.shown))
        elif self.is_chosen:
            yield message("graph.picture_chosen", shown=len(self.shown))

    def _arrow(self, edge: Edge) -> str:
        route = self.layout.routes[edge]
        xs = [self.ports[edge, 0], *(slot.x for slot in route[1:-1]), self.ports[edge, -1]]
        path = ""
        for (one, other), (x1, x2) in zip(pairwise(route), pairwise(xs), strict=True):
            down = other.row > one.row
            y1 = self.tops[one.row] + down * self._height(one.row)
            y2 = self.tops[other.row] + (not down) * self._height(other.row)
            y2 -= (9 if down else -9) * (other is route[-1])
            middle = (y1 + y2) / 2
            path += f"{'L' if path else 'M'}{x1:.0f} {y1:.0f}"
            path += f"C{x1:.0f} {middle:.0f} {x2:.0f} {middle:.0f} {x2:.0f} {y2:.0f}"
        colour = self._colour(edge)
        head = f"M{x2 - 5:.0f} {y2:.0f}h10l-5 {9 if down else -9}z"
        line = f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.5"/>'
        return f'{line}<path d="{head}" fill="{colour}"/>'

    def _colour(self, edge: Edge) -> str:
        source, *_, target = self.layout.routes[edge]
        return _FORWARD if target.row > source.row else _BACKWARD

    def _label(self, edge: Edge) -> str:
        slot, colour, text = self.layout.routes[edge][1], self._colour(edge), self.moves[edge]
        top, width = self.tops[slot.row], _label_width(text)
        return (
            f'<rect x="{slot.x - width / 2:.0f}" y="{top:.0f}" width="{width:.0f}" height="{_LABEL_HEIGHT}" '
            f'rx="9" fill="#fff" stroke="{colour}"/>'
            f'<text x="{slot.x:.0f}" y="{top + 14:.0f}" fill="{colour}">{text}</text>'
        )

    def _node(self, node: int) -> str:
        nodes, rules, slot = self.nodes, self.nodes.space.rules, self.layout.nodes[node]
        kind, pattern, ban = nodes.kinds[node], nodes.pattern(node), banned(nodes.position(node), rules)
        cut = kind == "open" or any(target not in self.shown for target in nodes.following(node))
        notes = [] if nodes.depths[node] else [message("graph.node_root")]
        if winner := nodes.winner(node):
            notes.append(message("graph.node_winner", colour=winner.label))
        elif kind in ("won", "stuck", "dead"):
            notes.append(message(f"graph.node_{kind}"))
        elif distance := nodes.distances_to_win.get(node):
            notes.append(message("graph.node_distance", count=distance))
        if ban:
            notes.append(message("graph.node_ban", ban=str(ban)))
        barred = [ban] if isinstance(ban, Jump) else []  # this arrow and the caption show the ban
        board = board_svg(pattern, rules, barred=barred, lang=self.lang, title=str(pattern), ban=False)
        caption = " · ".join(map(self._text, notes))
        dashes = ' stroke-dasharray="7 5"' if cut else ""
        return (
            f'<g transform="translate({slot.x - self.width / 2:.0f} {self.tops[slot.row]:.0f})">'
            f'<rect width="{self.width:.0f}" height="{self.height:.0f}" rx="8" fill="#fff" '
            f'stroke="{_FRAMES[kind]}" stroke-width="{1.5 if kind in ("playing", "open") else 3}"{dashes}/>'
            f'<text x="{self.width / 2:.0f}" y="19" font-size="12">{caption}</text>'
            f'<g transform="translate(4 {_CAPTION}) scale({_SCALE})">{board}</g></g>'
        )


def _label_width(text: str) -> float:
    return 7.5 * len(text) + 14
