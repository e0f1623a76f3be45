"""Who sits at the table: a built-in bot, which is compiled code in the kernel, or the user's own function."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, cast

from malpy.model.rules import PLAYER_COUNTS
from malpy.model.view import View
from malpy.support.arguments import as_choice, as_count, wrong_type
from malpy.support.errors import InputError, choices_hint
from malpy.support.files import read_text
from malpy.support.messages import Message, excerpt, message

OwnBot = Callable[[View, list[Any], Random], object]
BotsLike = str | OwnBot | Sequence[str | OwnBot]

DEFAULT_BUDGET = 10_000
MOST_BUDGET = 10**7
_SOURCE_LIMIT = 2**22

# What a move costs each kind, about, in moves of the first. A search costs more for each position.
_COSTS = {"random": 1, "greedy": 25, "lookahead": 25, "forgetful": 25, "search": 25}
_COST_OF_PYTHON = 10_000


@dataclass(frozen=True)
class Bot:
    """With `own`, the kind means nothing."""

    name: str
    kind: str = "random"
    budget: int = 0
    own: OwnBot | None = None

    @property
    def cost(self) -> int:
        return _COST_OF_PYTHON if self.own else _COSTS[self.kind] + self.budget


def seated(bots: BotsLike, players: int | None) -> tuple[Bot, ...]:
    """One for each seat, from one for all or one for each."""
    if isinstance(bots, str):
        parts = [part.strip() for part in bots.split(",")]
        bots = [name for part in parts for name in ([part] if ".py" in part else part.split())]
    elif callable(bots):
        bots = [bots]
    elif not isinstance(bots, Sequence):
        raise wrong_type("bots", "str, callable, list", bots)
    found = tuple(map(bot_from, bots or [""]))
    low, high = PLAYER_COUNTS[0], PLAYER_COUNTS[-1]
    players = as_count("players", max(low, len(found)) if players is None else players, low, high)
    if len(found) not in (1, players):
        raise InputError(message("simulate.bots_count", bots=len(found), players=players))
    return found * players if len(found) == 1 else found


def bot_from(given: str | OwnBot) -> Bot:
    if callable(given):
        return Bot(getattr(given, "__name__", type(given).__name__), own=given)
    if not isinstance(given, str):
        raise wrong_type("bots", "str, callable", given)
    if in_file := re.fullmatch(r"(.+\.py)(?::(.*))?", given):
        path, name = in_file.groups("")
        own = BotInFile(path, read_text(path, _SOURCE_LIMIT), name)
        own.function()
        return Bot(f"{Path(path).name}:{name}", own=own)
    kind, colon, budget = given.lower().partition(":")
    if as_choice("bots", kind, _COSTS) != "search" and colon:
        raise InputError(message("simulate.no_budget", bot=kind))
    if not colon:
        return Bot(kind, kind, DEFAULT_BUDGET if kind == "search" else 0)
    number: Any = int(budget) if re.fullmatch("[0-9]{1,18}", budget) else budget
    return Bot(f"search:{number}", kind, as_count("search:N", number, 1, MOST_BUDGET))


@dataclass(frozen=True)
class BotInFile:
    """It carries the file's text, so that a worker on another machine need not have the file."""

    path: str
    source: str
    name: str

    def function(self) -> OwnBot:
        names = vars(_module(self.path, self.source))
        if not callable(found := names.get(self.name)):
            hint = choices_hint(self.name, [name for name, value in names.items() if callable(value)])
            raise InputError(
                message("simulate.no_such_bot", path=self.path, name=excerpt(self.name), hint=hint)
            )
        return cast(OwnBot, found)

    def __call__(self, view: View, steps: list[Any], chance: Random) -> object:
        return self.function()(view, steps, chance)


@lru_cache(maxsize=len(PLAYER_COUNTS) + 1)
def _module(path: str, source: str) -> ModuleType:
    module = sys.modules["malpy_user_bot"] = ModuleType("malpy_user_bot")  # a dataclass looks itself up there
    module.__file__, search_path = path, sys.path[:]
    sys.path.append(str(Path(path).absolute().parent))
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(message("simulate.bad_file", path=path, error=described(error))) from error
    finally:
        sys.path[:] = search_path
    return module


def described(error: BaseException) -> Message:
    """An error in the user's code, with the line that raised it."""
    import traceback

    said = excerpt(f"{type(error).__name__}: {error}", 300)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    if frame.filename == __file__:
        return message("simulate.error", error=said)
    return message("simulate.error_at", error=said, path=frame.filename, line=frame.lineno)
