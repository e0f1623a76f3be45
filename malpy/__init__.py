"""The rules of Szalone Małpy (Crazy Monkeys), executable and verified. The board is assumed.

The names here are the public API. Each is imported when it is first used, so `import malpy` loads no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from malpy.checker.answers import Check, check
    from malpy.diagrams.draw import Diagram, draw
    from malpy.explore.best_play.solve import Solution, solve
    from malpy.explore.census.exact import Census, census
    from malpy.explore.census.sampling import SampledCensus, sample_census
    from malpy.explore.graphs.graph import Graph, graph
    from malpy.explore.perft import Perft, perft
    from malpy.explore.simulation.simulate import Simulation, simulate
    from malpy.interop.conformance.conform import Conformance, conform
    from malpy.interop.vectors.vectors import Vectors, vectors
    from malpy.model.board import Board, Token
    from malpy.model.field import Field
    from malpy.model.match import Match
    from malpy.model.move import Escape, Jump, Move, Pass, Place
    from malpy.model.position import Last, Pattern, Position
    from malpy.model.round import State
    from malpy.model.rules import Rules
    from malpy.model.view import View, view
    from malpy.notation.rule_files import load_rules
    from malpy.page.server import serve
    from malpy.publish.site import Rulebook, docs
    from malpy.reach.answer import Answer, Verdict
    from malpy.reach.goals.find import Found, find
    from malpy.reach.possible import possible
    from malpy.records.game import Game
    from malpy.rulings.moves import Moves, moves
    from malpy.rulings.play import new_match, play, position
    from malpy.rulings.replay import Replay, replay
    from malpy.rulings.rule import RuleText, rule
    from malpy.schemas import schema
    from malpy.support.errors import IllegalMoveError, InputError, MalpyError, Reason, WorkError
    from malpy.verification.api import verify
    from malpy.verification.report import Report

_MODULES = {
    "checker.answers": ("Check", "check"),
    "diagrams.draw": ("Diagram", "draw"),
    "support.errors": ("IllegalMoveError", "InputError", "MalpyError", "Reason", "WorkError"),
    "explore.census.exact": ("Census", "census"),
    "reach.goals.find": ("Found", "find"),
    "explore.graphs.graph": ("Graph", "graph"),
    "explore.perft": ("Perft", "perft"),
    "explore.census.sampling": ("SampledCensus", "sample_census"),
    "explore.simulation.simulate": ("Simulation", "simulate"),
    "explore.best_play.solve": ("Solution", "solve"),
    "interop.conformance.conform": ("Conformance", "conform"),
    "schemas": ("schema",),
    "interop.vectors.vectors": ("Vectors", "vectors"),
    "model.board": ("Board", "Token"),
    "model.field": ("Field",),
    "records.game": ("Game",),
    "model.match": ("Match",),
    "model.move": ("Escape", "Jump", "Move", "Pass", "Place"),
    "model.position": ("Last", "Pattern", "Position"),
    "model.round": ("State",),
    "model.rules": ("Rules",),
    "model.view": ("View", "view"),
    "notation.rule_files": ("load_rules",),
    "page.server": ("serve",),
    "publish.site": ("Rulebook", "docs"),
    "reach.answer": ("Answer", "Verdict"),
    "reach.possible": ("possible",),
    "rulings.moves": ("Moves", "moves"),
    "rulings.play": ("new_match", "play", "position"),
    "rulings.replay": ("Replay", "replay"),
    "rulings.rule": ("RuleText", "rule"),
    "verification.api": ("verify",),
    "verification.report": ("Report",),
}

__all__ = [
    "Answer",
    "Board",
    "Census",
    "Check",
    "Conformance",
    "Diagram",
    "Escape",
    "Field",
    "Found",
    "Game",
    "Graph",
    "IllegalMoveError",
    "InputError",
    "Jump",
    "Last",
    "MalpyError",
    "Match",
    "Move",
    "Moves",
    "Pass",
    "Pattern",
    "Perft",
    "Place",
    "Position",
    "Reason",
    "Replay",
    "Report",
    "RuleText",
    "Rulebook",
    "Rules",
    "SampledCensus",
    "Simulation",
    "Solution",
    "State",
    "Token",
    "Vectors",
    "Verdict",
    "View",
    "WorkError",
    "census",
    "check",
    "conform",
    "docs",
    "draw",
    "find",
    "graph",
    "load_rules",
    "moves",
    "new_match",
    "perft",
    "play",
    "position",
    "possible",
    "replay",
    "rule",
    "sample_census",
    "schema",
    "serve",
    "simulate",
    "solve",
    "vectors",
    "verify",
    "view",
]

if not TYPE_CHECKING:  # else a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"malpy.{module}"), name)
        raise AttributeError(f"module 'malpy' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
