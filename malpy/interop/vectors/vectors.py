"""Test vectors for other implementations: the same rules and seed always give the same ones."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from types import MappingProxyType

from malpy.interop.vectors import games, match_vectors
from malpy.interop.vectors.corners import CornerCase, examples
from malpy.interop.vectors.games import GameMoment
from malpy.interop.vectors.match_questions import MatchQuestion
from malpy.interop.vectors.match_vectors import Draft
from malpy.interop.vectors.protocol import EngineQuestion, reply_for
from malpy.model import moving
from malpy.model.game import Game
from malpy.model.rules import Rules
from malpy.notation.given import RulesLike
from malpy.notation.rule_files import load_rules
from malpy.notation.wording import rule_ids
from malpy.support import formats
from malpy.support.arguments import as_count
from malpy.support.dice import Dice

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
_COMMONPLACE = {"direction", "not-own-monkey", "row-with-a-rival", "greys-on-the-board", "escape"}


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
    drafts = [*(_draft(each, rules) for each in material(rules, seed).examples), *match_drafts(rules, seed)]
    numbers = Counter[str]()
    cases = []
    for kind, tags, corners, content, _ in drafts:
        numbers[kind] += 1
        in_order = tuple(rule for rule in rule_ids(rules) if rule in tags)
        named = tuple(sorted(corners - _COMMONPLACE))
        cases.append(Vector(f"{kind}-{numbers[kind]}", kind, in_order, named, MappingProxyType(content)))
    return Vectors(rules, seed, tuple(cases))


@dataclass(frozen=True)
class Material:
    """What vectors are made of. `endings` are by the number of players."""

    endings: Mapping[int, games.Endings]
    rounds: tuple[Game, ...]
    examples: tuple[CornerCase, ...]

    def questions(self) -> Iterator[EngineQuestion]:
        """The vectors about single positions, and the rounds move by move."""
        yield from (example.question for example in self.examples)
        for game in self.rounds:
            yield from walk_through(game)


def walk_through(game: Game) -> Iterator[EngineQuestion]:
    for moment in games.moments(game):
        yield EngineQuestion(moment)
        yield from (EngineQuestion(moment, move) for move in game.moves[len(moment.moves) :][:1])


@lru_cache(maxsize=8)
def material(rules: Rules, seed: int) -> Material:
    dice = Dice("vectors", seed)
    endings = {players: games.endings(rules, players, dice) for players in rules.player_counts}
    rounds = [game for each in endings.values() for game in each.values()]
    rounds += [game for players in rules.player_counts for game in games.long_rounds(rules, players, dice)]
    rounds += games.rare_rounds(rules, dice)
    rounds += [games.random_game(rules, players, dice) for players in rules.player_counts]
    lifted = (games.with_the_ban_lifted(moment, rules) for moment in _pool(rounds))
    rounds += islice(filter(None, lifted), 2)
    rounds = list(dict.fromkeys(rounds))
    return Material(endings, tuple(rounds), tuple(examples(_pool(rounds), rules, dice)))


def _pool(rounds: Iterable[Game]) -> list[GameMoment]:
    """Each position once, the simplest first."""
    found = [moment for game in rounds for moment in games.moments(game)]
    found.sort(key=lambda moment: (moment.position.players, len(moment.moves)))
    first = {moment.position: moment for moment in reversed(found)}
    return [moment for moment in found if first[moment.position] is moment]


def _draft(example: CornerCase, rules: Rules) -> Draft:
    position, move = example.question.position, example.question.move
    content: dict[str, object] = {"position": position.spelled_out()}
    if move is not None:
        content["move"] = str(move)
        if refused := moving.refusal(position, move, rules):
            return Draft("refused", set(example.tags), set(example.corners), content | {"rule": refused.rule})
    content |= reply_for(example.question.answer(rules))
    return Draft("moves" if move is None else "play", set(example.tags), set(example.corners), content)


@lru_cache(maxsize=8)
def match_drafts(rules: Rules, seed: int) -> tuple[Draft, ...]:
    chosen, dice = material(rules, seed), Dice("matches", seed)
    drafts = list(map(match_vectors.whole_game, chosen.rounds))
    if loop := games.looping_round(rules, rules.player_counts[0], dice):
        drafts.append(match_vectors.whole_game(loop, "loop"))
    for players, endings in chosen.endings.items():
        game = next(game for game in chosen.rounds if game.players == players)
        drafts += match_vectors.whole_matches(endings, dice)
        drafts += match_vectors.spoiled_placements(game)
        drafts += match_vectors.views(game)
    return tuple(drafts)


def match_questions(rules: Rules, seed: int) -> list[MatchQuestion]:
    """The vectors about placement and matches, with the score asked after every round."""
    whole = filter(None, (draft.question for draft in match_drafts(rules, seed)))
    return list(dict.fromkeys(part for question in whole for part in question.at_each_rounds_end()))
