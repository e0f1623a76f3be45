"""A claim, and the two decorators that make one from a function."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import StrEnum

from malpy import specification
from malpy.checker.statements import Statement
from malpy.claims.context import Context
from malpy.claims.outcome import Outcome
from malpy.support.arguments import as_choice, as_seconds, wrong_type
from malpy.support.messages import Language, printable

_OWN_RULES: ContextVar[frozenset[str]] = ContextVar("own_rules", default=frozenset())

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
    return _declare(Kind.GUARANTEE, sentence, pl, rules, method, needs, cost, expect)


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
    return _declare(Kind.FINDING, question, pl, rules, method, needs, cost, expect)


def _declare(
    kind: Kind,
    en: str,
    pl: str | None,
    rules: Iterable[str],
    method: str,
    needs: Iterable[str],
    cost: float,
    expect: bool | None,
) -> Callable[[Check], Claim]:
    if not isinstance(expect, bool | None):
        raise wrong_type("expect", "bool", expect)
    for sentence in (en, pl or ""):
        if not isinstance(sentence, str):
            raise wrong_type("sentence", "str", sentence)
    rule_ids = tuple(map(rule_named, _names("rules", rules)))
    how, needed, seconds = as_choice("method", method, list(Method)), _names("needs", needs), as_seconds(cost)
    return lambda check: Claim(check.__name__, kind, en, pl, rule_ids, how, needed, seconds, check, expect)


@contextmanager
def naming_own_rules(ids: Iterable[str]) -> Iterator[None]:
    """Inside, a claim may bear on the rules of the user's own that have these ids."""
    token = _OWN_RULES.set(frozenset(ids))
    try:
        yield
    finally:
        _OWN_RULES.reset(token)


def rule_named(given: str) -> str:
    if own_ids := _OWN_RULES.get():
        return as_choice("rules", given, [*specification.rules(), *sorted(own_ids)])
    return specification.rule(given).id


def _names(argument: str, given: Iterable[str]) -> tuple[str, ...]:
    names = (given,) if isinstance(given, str) else tuple(given)
    for name in names:
        if not isinstance(name, str):
            raise wrong_type(argument, "str", name)
    return names
