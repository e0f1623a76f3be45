"""One round as an OpenSpiel game. Importing this registers it: `pyspiel.load_game("malpy(players=3)")`."""

from importlib.util import find_spec

if find_spec("pyspiel") is None:
    raise ModuleNotFoundError(
        "OpenSpiel is not installed; it comes with malpy's extra “openspiel”.", name="pyspiel"
    )

import pyspiel

from malpy.interop.openspiel.game import GAME_TYPE, MalpyGame, MalpyState

__all__ = ["MalpyGame", "MalpyState"]

pyspiel.register_game(GAME_TYPE, MalpyGame)
