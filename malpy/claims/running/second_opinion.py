"""Has cvc5 re-solve obligations from their SMT-LIB text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec

from malpy.claims.reporting.report import CrossCheck
from malpy.claims.running.export import names
from malpy.smt.obligations import Obligation
from malpy.support.budget import Budget
from malpy.support.errors import InputError
from malpy.support.messages import message

# A quick pass over all comes first, so that one hard obligation cannot use up the others' time.
_SECONDS_PER_PASS = (2.0, 20.0)
_UNREAD = "unread"


def require_cvc5() -> None:
    if find_spec("cvc5") is None:
        raise InputError(message("verify.no_cvc5"))


def answers(scripts: Sequence[str], timeout: float) -> Iterator[tuple[int, str]]:
    """The index and answer of each script that cvc5 finishes, or cannot read."""
    budget = Budget(timeout)
    open_scripts = dict(enumerate(scripts))
    for seconds in _SECONDS_PER_PASS:
        for index, script in list(open_scripts.items()):
            left = min(seconds, budget.left)
            if left > 0 and (answer := _solved(script, left)) != "unknown":
                del open_scripts[index]
                yield index, answer


def compared(
    claim_id: str, obligations: Sequence[Obligation], found: Mapping[int, str], *, has_crashed: bool
) -> CrossCheck:
    """If cvc5 `has_crashed`, it was not for lack of time that it left some obligations open."""
    agreed, disagreed, unfinished, unread = 0, [], [], []
    for index, name in enumerate(names(claim_id, obligations)):
        answer = found.get(index, _UNREAD if has_crashed else None)
        if answer is None:
            unfinished.append(name)
        elif answer == _UNREAD:
            unread.append(name)
        elif answer != obligations[index].answer:
            disagreed.append(name)
        else:
            agreed += 1
    return CrossCheck(agreed, tuple(disagreed), tuple(unfinished), tuple(unread))


def _solved(script: str, seconds: float) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(max(1, round(seconds * 1000))))
    solver.setOption("incremental", "false")
    parser = cvc5.InputParser(solver)
    unprompted = re.sub(r"^\(set-info :status \w+\)$", "", script, flags=re.MULTILINE)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, unprompted, "obligation")
    answer = ""
    try:
        while not (command := parser.nextCommand()).isNull():
            answer = command.invoke(solver, parser.getSymbolManager()).strip()
            if answer.startswith("(error"):
                return _UNREAD
    except RuntimeError:  # a user's obligation may use what only Z3 knows
        return _UNREAD
    return answer if answer in ("sat", "unsat") else "unknown"
