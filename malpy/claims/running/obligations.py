"""A second opinion on a claim's obligations: as SMT-LIB files for any solver, or from cvc5."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from importlib.util import find_spec
from operator import add

from malpy.smt.obligations import Obligation
from malpy.support.budget import Budget
from malpy.support.errors import InputError
from malpy.support.folders import OutputFolder
from malpy.support.messages import message

# A quick pass over all comes first, so that one hard obligation cannot use up the others' time.
_SECONDS_PER_PASS = (2.0, 20.0)


@dataclass(frozen=True)
class CrossCheck:
    """How many obligations cvc5 answered as our solver did, and the names of the others.

    The `unfinished` ones were too hard for it, and the `unread` ones it could not take in at all.
    """

    agreed: int = 0
    disagreed: tuple[str, ...] = ()
    unfinished: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()

    @staticmethod
    def of(verdicts: Mapping[str, str]) -> "CrossCheck":
        agreed, *others = (
            tuple(name for name in verdicts if verdicts[name] == each) for each in asdict(CrossCheck())
        )
        return CrossCheck(len(agreed), *others)

    def __add__(self, other: "CrossCheck") -> "CrossCheck":
        return CrossCheck(*map(add, astuple(self), astuple(other)))

    def to_json(self) -> dict[str, object]:
        return {key: value if key == "agreed" else list(value) for key, value in asdict(self).items()}


def by_name(claim_id: str, obligations: Sequence[Obligation]) -> dict[str, Obligation]:
    """As each is called in a file's name and in the cross-check."""
    numbered = enumerate(obligations, 1)
    return {f"{_slug(claim_id)}.{number:03}.{_slug(each.name)[:80]}": each for number, each in numbered}


def export_to(folder: OutputFolder, obligations: Mapping[str, Sequence[Obligation]]) -> None:
    """Files that an earlier run wrote for these claims go, lest they pass for part of these proofs."""
    scripts = {
        f"{name}.smt2": obligation.script
        for claim_id, of_claim in obligations.items()
        for name, obligation in by_name(claim_id, of_claim).items()
    }
    slugs = set(map(_slug, obligations))
    folder.replace(scripts, outdated=lambda name: name.partition(".")[0] in slugs)


def _slug(text: str) -> str:
    return re.sub(r"\W+", "-", text).strip("-")


def require_cvc5() -> None:
    if find_spec("cvc5") is None:
        raise InputError(message("verify.no_cvc5"))


def cvc5_verdicts(obligations: Mapping[str, Obligation], timeout: float) -> Iterator[tuple[str, str]]:
    """For each that cvc5 finishes or cannot read, its name and the part of a `CrossCheck` that it goes in."""
    budget, waiting = Budget(timeout), dict(obligations)
    for seconds in _SECONDS_PER_PASS:
        for name, obligation in list(waiting.items()):
            if budget.left and (verdict := _verdict(obligation, min(seconds, budget.left))):
                del waiting[name]
                yield name, verdict


def _verdict(obligation: Obligation, seconds: float) -> str | None:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(max(1, round(seconds * 1000))))
    solver.setOption("incremental", "false")
    parser = cvc5.InputParser(solver)
    unprompted = re.sub(r"^\(set-info :status \w+\)$", "", obligation.script, flags=re.MULTILINE)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, unprompted, "obligation")
    answer = ""
    try:
        while not (command := parser.nextCommand()).isNull():
            answer = command.invoke(solver, parser.getSymbolManager()).strip()
            if answer.startswith("(error"):
                return "unread"
    except RuntimeError:  # a user's obligation may use what only Z3 knows
        return "unread"
    return "agreed" if answer == obligation.answer else "disagreed" if answer in ("sat", "unsat") else None
