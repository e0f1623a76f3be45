"""Test vectors for other implementations: the same rules and seed always give the same ones."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from malpy.interop.vectors.match_vectors import match_vectors
from malpy.interop.vectors.position_vectors import position_vectors
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.notation.wording import rule_ids
from malpy.support import formats
from malpy.support.arguments import as_count

LARGEST_SEED = 2**53 - 1  # a JavaScript number holds it exactly

# The header names any of these that has no vector.
SOUGHT_CORNERS = (
    "row-through-the-stone",
    "grey-at-the-edge",
    "escape-in-two-directions",
    "ban-after-an-escape",
    "ownerless-last-monkey",
    "last-grey",
    "win-by-a-rival",
    "stuck",
    "stuck-by-the-ban-alone",
    "match-without-a-loss",
    "longest-match",
    "round-after-a-stuck-one",
)
# These sort vectors into varied ones, but are too common to be worth a name in the file.
_COMMONPLACE = {
    *("playing", "direction", "not-own-monkey", "row-of-one", "row-with-a-rival", "greys-on-the-board"),
    *("escape", "instead-of-an-escape", "from-the-edge", "from-a-corner"),
}


@dataclass(frozen=True)
class Vector:
    """`tags` has the ids of the rules that it exercises; `content` the keys of its kind."""

    id: str
    kind: str
    tags: tuple[str, ...]
    corners: tuple[str, ...]
    content: Mapping[str, object]

    def to_json(self) -> dict[str, object]:
        labels = {"kind": self.kind, "id": self.id, "tags": list(self.tags), "corners": list(self.corners)}
        return {**labels, **self.content}


@dataclass(frozen=True)
class Vectors:
    rules: Rules
    seed: int
    cases: tuple[Vector, ...]

    def __iter__(self) -> Iterator[Vector]:
        return iter(self.cases)

    def __len__(self) -> int:
        return len(self.cases)

    @property
    def untagged(self) -> tuple[str, ...]:
        """The rules that no vector exercises, such as `ownerless` where five cannot play."""
        return tuple(rule for rule in rule_ids(self.rules) if not any(rule in v.tags for v in self))

    @property
    def not_found(self) -> tuple[str, ...]:
        """The sought corners with no vector. The search is bounded, so they may yet be able to arise."""
        return tuple(name for name in SOUGHT_CORNERS if not any(name in v.corners for v in self))

    def to_json(self) -> dict[str, object]:
        """The header: the first line of the file."""
        return {
            "kind": "header",
            "format": formats.VECTORS.version,
            "rules": self.rules.to_json(),
            "start_fields": [str(field) for field in self.rules.start_fields],
            "seed": self.seed,
            "count": len(self),
            "untagged": list(self.untagged),
            "not_found": list(self.not_found),
        }

    def lines(self) -> Iterator[str]:
        """The JSON Lines file, without line ends."""
        yield json.dumps(self.to_json())
        yield from (json.dumps(vector.to_json()) for vector in self)


def vectors(rules: RulesLike = "standard", *, seed: int = 0) -> Vectors:
    """Legal moves, results of moves, refused moves and whole games, each tagged with its rules."""
    rules, seed = load_rules(rules), as_count("seed", seed, 0, LARGEST_SEED)
    numbers, cases = Counter[str](), []
    for kind, _, tags, corners, content in (*position_vectors(rules, seed), *match_vectors(rules, seed)):
        numbers[kind] += 1
        in_order = tuple(rule for rule in rule_ids(rules) if rule in tags)
        named = tuple(sorted(filter(None, corners - _COMMONPLACE)))
        cases.append(Vector(f"{kind}-{numbers[kind]}", kind, in_order, named, dict(content)))
    return Vectors(rules, seed, tuple(cases))
