"""Writes circuits as standard SMT-LIB, for a person to read and for any solver to answer."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from malpy.smt.circuits import Any, AtLeast, Bit, Count, Fact, Named, Not, Variable, parts_first
from malpy.support import formats
from malpy.support.messages import printable

_WIDTH = 110
# A part that is needed twice is written out twice, unless it is longer than this.
_LONGEST_REPEATED = 160
_SIMPLE_SYMBOL = re.compile(r"[A-Za-z][\w.-]*", re.ASCII)
_MEANINGS = {
    "unsat": "The assertions cannot all hold, so a solver must answer unsat.",
    "sat": "The assertions can all hold, so a solver must answer sat.",
}


def comment(text: str) -> str:
    lines = textwrap.wrap(printable(text), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return "".join(f"; {line}\n" for line in lines)


def symbol(name: str) -> str:
    return name if _SIMPLE_SYMBOL.fullmatch(name) else "|" + re.sub(r"[^ -~]|[|\\]", "?", name) + "|"


def assertion(name: str, says: str, text: str) -> str:
    return f"\n{comment(says)}(assert (! {text} :named {symbol(name)}))\n"


def whole_file(
    title: str, about: Sequence[str], facts: Sequence[Fact], answer: str, logic: str, body: str
) -> str:
    """The comment at the top has the lines `about`, and lists every assertion but the hints."""
    listed = [f"- {fact.name}: {fact.says}" for fact in facts if not fact.is_hint]
    head = map(comment, [formats.OBLIGATION.stamp, title, *about, "It asserts:", *listed, _MEANINGS[answer]])
    return f"{''.join(head)}\n(set-logic {logic})\n(set-info :status {answer})\n{body}\n(check-sat)\n"


def script(title: str, facts: Iterable[Fact], answer: str, about: Sequence[str] = ()) -> str:
    stated = [fact for fact in facts if not (fact.is_hint and isinstance(fact.truth, int))]
    writer = _Writer(stated)
    assertions = "".join(map(writer.asserted, stated))
    variables = "".join(f"(declare-const {symbol(name)} Bool)\n" for name in writer.variables)
    counting = comment("at_least_K_of_N: at least K of the N arguments are true. Each is built from halves.")
    body = f"\n{variables}\n{counting * bool(writer.counting)}{''.join(writer.counting.values())}{assertions}"
    return whole_file(title, about, stated, answer, "QF_UF", body)


def applied(operator: str, parts: Sequence[str]) -> str:
    """On one line if it fits; else short parts fill the lines, and long ones have a line each."""
    if len(parts) == 1 and operator in ("and", "or"):
        return parts[0]
    if len(line := f"({operator} {' '.join(parts)})") <= _WIDTH:
        return line
    lines = [f"({operator}"]
    for part in parts:
        if len(part) < _WIDTH // 3 and len(lines[-1]) + len(part) < _WIDTH and "\n" not in part:
            lines[-1] += f" {part}"
        else:
            lines.append("  " + part.replace("\n", "\n  "))
    return "\n".join(lines) + ")"


def _negated(text: str) -> str:
    return text[len("(not ") : -1] if text.startswith("(not ") else f"(not {text})"


class _Writer:
    def __init__(self, facts: Sequence[Fact]) -> None:
        self.variables: dict[str, None] = {}
        self.counting: dict[str, str] = {}
        self._texts: dict[int, str] = {}
        self._defined: dict[str, str] = {}
        self._definitions: list[str] = []
        self._sums: dict[tuple[int, int], str] = {}
        self._last_comment = ""
        self._uses: Counter[int] = Counter()
        self._names: Counter[str] = Counter()
        # For each fact, the named bits that it is the first to need, in the order in which they were made.
        self._named: dict[int, list[Named]] = {id(fact): [] for fact in facts}
        seen: set[int] = set()
        for fact in facts:
            for bit in parts_first(fact.truth, seen) if isinstance(fact.truth, Bit) else ():
                seen.add(id(bit))
                self._uses.update(map(id, bit.parts))
                if isinstance(bit, Variable):
                    self.variables[bit.name], self._names[bit.name] = None, 1
                elif isinstance(bit, Named):
                    self._named[id(fact)].append(bit)

    def asserted(self, fact: Fact) -> str:
        self._definitions, self._last_comment = [], ""
        for bit in sorted(self._named[id(fact)], key=lambda each: each.serial):
            if bit.says != self._last_comment:
                self._definitions.append(f"\n{comment(bit.says)}")
                self._last_comment = bit.says
            self._text(bit)
        text = self._text(fact.truth) if isinstance(fact.truth, Bit) else "true" if fact.truth else "false"
        return "".join(self._definitions) + assertion(self._unused(fact.name), fact.says, text)

    def _unused(self, name: str) -> str:
        self._names[name] += 1
        return name if self._names[name] == 1 else self._unused(f"{name}_{self._names[name]}")

    def _text(self, root: Bit) -> str:
        for bit in parts_first(root, self._texts):
            text = self._written_out(bit, [self._texts[id(part)] for part in bit.parts])
            if self._uses[id(bit)] > 1 and len(text) > _LONGEST_REPEATED:
                text = self._defined[text] = self._defined.get(text) or self._define("part", text)
            self._texts[id(bit)] = text
        return self._texts[id(root)]

    def _written_out(self, bit: Bit, parts: list[str]) -> str:
        match bit:
            case Variable():
                return symbol(bit.name)
            case Named():
                return self._define(bit.name, parts[0])
            case AtLeast():
                return self._at_least(bit.count, bit.number)
            case Not():
                return _negated(parts[0])
        return applied("or" if isinstance(bit, Any) else "and", parts)

    def _define(self, name: str, text: str) -> str:
        name = symbol(self._unused(name))
        self._definitions.append(f"(define-fun {name} () Bool {text})\n")
        return name

    def _at_least(self, count: Count, number: int) -> str:
        if not count.is_sum:
            truths = [self._texts[id(truth)] for truth in count.truths]
            if not isinstance(count.truths[0], Not):
                return self._at_least_of(truths, number)
            # A complement is counted as its set, since a solver would not see that they come to the same.
            return _negated(self._at_least_of([*map(_negated, truths)], len(truths) - number + 1))
        if (id(count), number) not in self._sums:
            halves = [(len(half.truths), partial(self._at_least, half)) for half in count.halves]
            self._sums[id(count), number] = self._define(f"sum_at_least_{number}", _shared(number, *halves))
        return self._sums[id(count), number]

    def _at_least_of(self, truths: Sequence[str], number: int) -> str:
        if number in (1, len(truths)):
            return applied("or" if number == 1 else "and", truths)
        if (name := f"at_least_{number}_of_{len(truths)}") not in self.counting:
            arguments = [f"x{n}" for n in range(1, len(truths) + 1)]
            parts = arguments[: len(truths) // 2], arguments[len(truths) // 2 :]
            halves = [(len(half), partial(self._at_least_of, half)) for half in parts]
            # That one fewer is reached too follows, but a solver is slow to see it.
            body = applied("and", [self._at_least_of(arguments, number - 1), _shared(number, *halves)])
            typed = " ".join(f"({argument} Bool)" for argument in arguments)
            self.counting[name] = f"(define-fun {name} ({typed}) Bool\n{body})\n"
        return applied(name, truths)


def _shared(number: int, *halves: tuple[int, Callable[[int], str]]) -> str:
    """That two halves reach the number together. Each has a size, and can say that it reaches a share."""
    (left, _), (right, _) = halves
    ways = ((share, number - share) for share in range(max(0, number - right), min(number, left) + 1))
    both = (
        [reaches(share) for (_, reaches), share in zip(halves, way, strict=True) if share] for way in ways
    )
    return applied("or", [applied("and", parts) for parts in both])
