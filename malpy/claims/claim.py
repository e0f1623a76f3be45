"""A claim, and the two decorators that make one from a function."""

import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from malpy import specification
from malpy.checker.statements import Statement
from malpy.claims.context import Context
from malpy.claims.outcome import Outcome
from malpy.support.arguments import as_choice, as_seconds, as_texts, wrong_type
from malpy.support.messages import Language, printable

# While a file is being read: the ids of the user's own rules, on which its claims may bear too.
OWN_RULE_IDS: ContextVar[tuple[str, ...]] = ContextVar("own_rule_ids", default=())
_FIRST_TABLE = re.compile(r"(?:\s|#.*|```.*)*+\[")

Check = Callable[[Context], Outcome]


class Kind(StrEnum):
    GUARANTEE = "guarantee"
    FINDING = "finding"


class Method(StrEnum):
    INDUCTION = "induction"
    SOLVER = "solver"
    BOUNDED = "bounded"
    ENUMERATION = "enumeration"
    SEARCH = "search"
    SAMPLING = "sampling"
    EXAMPLES = "examples"


@dataclass(frozen=True)
class Source:
    """A built-in module's or file's name; or a user's path, with the text that was read from it."""

    name: str = ""
    text: str | None = None
    own_rule_ids: tuple[str, ...] = ()

    @property
    def is_toml(self) -> bool:
        """By its suffix; with no known one, by whether it begins with a table as only TOML does."""
        suffix = Path(self.name).suffix.lower()
        return suffix == ".toml" or (suffix != ".py" and bool(_FIRST_TABLE.match(self.text or "")))

    @property
    def is_users_code(self) -> bool:
        return self.text is not None and not self.is_toml


@dataclass(frozen=True)
class Claim:
    """`rules` has the ids of the rules that it rests on, and `needs` those of the claims.

    `expect` is the answer that a finding must have, or whether a guarantee is known to hold. A claim without
    code has its `statement`, and one in a user's Python file the `code_digest` of that code. The claims that
    are not `is_about_the_game` check our own engines.
    """

    id: str
    kind: Kind
    en: str
    pl: str | None
    rules: tuple[str, ...]
    method: Method
    needs: tuple[str, ...]
    cost: float
    check: Check
    expect: bool | None = None
    statement: Statement | None = None
    code_digest: str | None = None
    is_about_the_game: bool = True
    source: Source = Source()

    @property
    def built_in(self) -> bool:
        return self.source.text is None

    @property
    def condition(self) -> str | None:
        return str(self.statement) if self.statement else None

    def sentence(self, lang: Language = "en") -> str:
        return printable(self.pl if lang == "pl" and self.pl else self.en)

    def __call__(self, context: Context) -> Outcome:
        return self.check(context)

    def to_json(self, lang: Language = "en") -> dict[str, object]:
        return {
            "id": self.id,
            "kind": self.kind,
            "sentence": self.sentence(lang),
            "rules": list(self.rules),
            "method": self.method,
            "needs": list(self.needs),
            "condition": self.condition,
            "only_players": self.statement and self.statement.players,
            "code_digest": self.code_digest,
            "expect": self.expect,
            "about_the_game": self.is_about_the_game,
        }


def guarantee(
    sentence: str,
    *,
    pl: str | None = None,
    rules: Iterable[str],
    method: str,
    needs: Iterable[str] = (),
    cost: float = 1.0,
    expect: bool | None = None,
) -> Callable[[Check], Claim]:
    """Declare something that must hold.

    `needs` names claims, such as the ties of an encoding to the model, that are run with this one: unless
    they hold, a proof here counts as `unknown`. `cost` is a guess in seconds; dear claims start first.
    With `expect=False` it is known to fail: a refutation passes the run, and a proof fails it.
    """
    if not isinstance(expect, bool | None):
        raise wrong_type("expect", "bool", expect)
    as_texts("sentence", [sentence, pl or ""])
    rule_ids = tuple(rule_named(each, OWN_RULE_IDS.get()) for each in as_texts("rules", rules))
    how = as_choice("method", method, list(Method))
    needed, seconds = as_texts("needs", needs), as_seconds(cost)
    return lambda check: Claim(
        check.__name__, Kind.GUARANTEE, sentence, pl, rule_ids, how, needed, seconds, check, expect
    )


def finding(
    question: str,
    *,
    pl: str | None = None,
    rules: Iterable[str],
    method: str,
    needs: Iterable[str] = (),
    cost: float = 1.0,
    expect: bool | None = None,
) -> Callable[[Check], Claim]:
    """Declare a question. Yes is `witnessed`; no is `proved` or `exhausted`. Arguments as for `guarantee`.

    With `expect`, the other answer fails the run, as a refuted guarantee does.
    """
    declared = guarantee(question, pl=pl, rules=rules, method=method, needs=needs, cost=cost, expect=expect)
    return lambda check: replace(declared(check), kind=Kind.FINDING)


def rule_named(given: str, own_ids: tuple[str, ...]) -> str:
    if own_ids:
        return as_choice("rules", given, [*specification.rules(), *own_ids])
    return specification.rule(given).id
