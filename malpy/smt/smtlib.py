"""Writes circuits as standard SMT-LIB, for a person to read and for any solver to answer."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence

from malpy.smt.circuits import All, AtLeast, Bit, Count, Fact, Named, Not, Variable, parts_first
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


def _is_written_turned(count: Count) -> bool:
    """A set is counted as it was given, except that a complement such as `free` is counted as `taken`."""
    if count.is_of_the_false:
        return not all(isinstance(truth, Named | Variable) for truth in count.truths)
    return all(
        isinstance(truth, Not) and isinstance(truth.parts[0], Named | Variable) for truth in count.truths
    )


def _negated(text: str) -> str:
    return text[len("(not ") : -1] if text.startswith("(not ") else f"(not {text})"


class _Writer:
    """Each bit has two texts, for itself and for its negation, so that `not` stands only before names."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.variables: dict[str, None] = {}
        self.counting: dict[str, str] = {}
        self._texts: dict[int, tuple[str, str]] = {}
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
                if not isinstance(bit, Not):
                    self._uses.update(
                        id(each.parts[0] if isinstance(each, Not) else each) for each in bit.parts
                    )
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
            self._texts[id(bit)] = self._both_texts(bit)
        return self._texts[id(root)][0]

    def _both_texts(self, bit: Bit) -> tuple[str, str]:
        parts = [self._texts[id(part)] for part in bit.parts]
        if isinstance(bit, Not):
            return parts[0][1], parts[0][0]
        if isinstance(bit, Variable):
            text = symbol(bit.name)
        elif isinstance(bit, Named):
            text = self._define(bit.name, parts[0][0])
        elif isinstance(bit, AtLeast):
            text = self._at_least(bit.count, bit.number)
        else:
            text = applied("and", [holds for holds, _ in parts])
        if self._uses[id(bit)] > 1 and len(text) > _LONGEST_REPEATED:
            text = self._defined[text] = self._defined.get(text) or self._define("part", text)
        elif isinstance(bit, All):
            return text, applied("or", [fails for _, fails in parts])
        return text, _negated(text)

    def _define(self, name: str, text: str) -> str:
        name = symbol(self._unused(name))
        self._definitions.append(f"(define-fun {name} () Bool {text})\n")
        return name

    def _at_least(self, count: Count, number: int) -> str:
        if not count.is_sum and _is_written_turned(count):
            # A solver would not see that counting the false ones comes to the same.
            truths = [self._texts[id(truth)][1] for truth in count.truths]
            return _negated(self._at_least_of(truths, len(truths) - number + 1))
        if not count.is_sum:
            return self._at_least_of([self._texts[id(truth)][0] for truth in count.truths], number)
        if (id(count), number) not in self._sums:
            left, right = count.halves
            ways = (
                applied(
                    "and", [self._at_least(half, n) for half, n in zip(count.halves, way, strict=True) if n]
                )
                for way in _shares(number, len(left.truths), len(right.truths))
            )
            self._sums[id(count), number] = self._define(f"sum_at_least_{number}", applied("or", [*ways]))
        return self._sums[id(count), number]

    def _at_least_of(self, truths: Sequence[str], number: int) -> str:
        if number in (1, len(truths)):
            return applied("or" if number == 1 else "and", truths)
        if (name := f"at_least_{number}_of_{len(truths)}") not in self.counting:
            arguments = [f"x{n}" for n in range(1, len(truths) + 1)]
            halves = arguments[: len(truths) // 2], arguments[len(truths) // 2 :]
            ways = [
                applied("and", [self._at_least_of(half, n) for half, n in zip(halves, way, strict=True) if n])
                for way in _shares(number, *map(len, halves))
            ]
            # That one fewer is reached too follows, but a solver is slow to see it.
            body = applied("and", [self._at_least_of(arguments, number - 1), applied("or", ways)])
            typed = " ".join(f"({argument} Bool)" for argument in arguments)
            self.counting[name] = f"(define-fun {name} ({typed}) Bool\n{body})\n"
        return applied(name, truths)


def _shares(number: int, left: int, right: int) -> list[tuple[int, int]]:
    """Each way to share the number out between two halves of these sizes."""
    return [(share, number - share) for share in range(max(0, number - right), min(number, left) + 1)]
