"""Finds claims without running them: our own in `spec/` and `proofs/`, and those in a user's file."""

import ast
import hashlib
import pkgutil
import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path
from types import ModuleType

from malpy import specification
from malpy.claims import Claim, Kind, Method
from malpy.claims.claim import naming_own_rules, rule_named
from malpy.claims.own_rules import findings_of
from malpy.claims.stated import read_claims
from malpy.model.rules import Rules
from malpy.support.errors import InputError, MalpyError, choices_hint
from malpy.support.files import MIB, name_of, read_text
from malpy.support.messages import Message, excerpt, message

_PROOFS = "malpy.proofs"
_SPECIFIED = "spec/claims.toml"
_OWN_RULES = "[rule.…]"
_FILE_LIMIT = MIB
_FIRST_TABLE = re.compile(r"(?:\s|#.*|```.*)*+\[")


@dataclass(frozen=True)
class Source:
    """A built-in module's or file's name; or a user's path, with the text that was read from it.

    Its claims may name the rules of the user's own that have the ids `own_rules`.
    """

    name: str
    text: str | None = None
    own_rules: frozenset[str] = frozenset()

    @property
    def is_toml(self) -> bool:
        """By its suffix; with no known one, by whether it begins with a table as only TOML does."""
        suffix = Path(self.name).suffix.lower()
        return suffix == ".toml" or (suffix != ".py" and bool(_FIRST_TABLE.match(self.text or "")))

    @property
    def is_users_code(self) -> bool:
        return self.text is not None and not self.is_toml

    def load(self, rules: Rules | None = None) -> list[Claim]:
        """With `rules`, a slip in a condition is found now, and not when its claim runs."""
        if self.name == _OWN_RULES and self.text is None:
            return findings_of(rules) if rules else []
        with naming_own_rules(self.own_rules):
            return self._declared(rules)

    def _declared(self, rules: Rules | None) -> list[Claim]:
        if self.is_toml:
            return read_claims(
                specification.claims_text() if self.text is None else self.text, self.name, rules
            )
        with self.watched():
            module = import_module(self.name) if self.text is None else _executed(self.name, self.text)
        found = dict.fromkeys(value for value in vars(module).values() if isinstance(value, Claim))
        # A built-in claim that a module merely imports is not one of its own.
        homes = {claim: getattr(claim.check, "__module__", "") for claim in found}
        return [c for c, home in homes.items() if home == module.__name__ or not home.startswith(_PROOFS)]

    def watched(self) -> AbstractContextManager[None]:
        """A user's code may not test a Z3 term for truth, wherever it builds its formulas."""
        if not self.is_users_code:
            return nullcontext()
        from malpy.smt.truth_tests import refusing_truth_tests

        return refusing_truth_tests()

    @contextmanager
    def importable_neighbours(self) -> Iterator[None]:
        """Let a user's file import the modules that lie beside it."""
        before = sys.path[:]
        if self.text is not None:
            sys.path.append(str(Path(self.name).absolute().parent))
        try:
            yield
        finally:
            sys.path[:] = before


@dataclass(frozen=True)
class CatalogueEntry:
    claim: Claim
    source: Source

    @property
    def built_in(self) -> bool:
        return self.source.text is None

    @property
    def is_about_the_game(self) -> bool:
        return self.claim.is_about_the_game


def claims(*files: str | Path) -> tuple[Claim, ...]:
    """The built-in claims, guarantees first, and then those of the files."""
    return tuple(entry.claim for entry in catalogue(files).values())


def catalogue(
    files: Iterable[str | Path] = (), rules: Rules | None = None, *, compared_with: Iterable[Rules] = ()
) -> dict[str, CatalogueEntry]:
    """The built-in claims, a finding for each own rule in `rules`, and then the claims of the files."""
    own_ids = frozenset(own.id for each in (rules, *compared_with) if each for own in each.own_rules)
    of_own_rules = [CatalogueEntry(claim, Source(_OWN_RULES)) for claim in Source(_OWN_RULES).load(rules)]
    of_files = [entry for file in dict.fromkeys(files) for entry in _read(file, rules, own_ids)]
    entries: dict[str, CatalogueEntry] = {}
    for entry in (*_built_in(), *of_own_rules, *of_files):
        if entry.claim.id in entries:
            said = message("verify.id_taken", id=entry.claim.id, other=entries[entry.claim.id].source.name)
            raise InputError(said).at(entry.source.name)
        entries[entry.claim.id] = entry
    _check_needs(entries)
    return entries


def named(claim_id: str, entries: Mapping[str, CatalogueEntry]) -> CatalogueEntry:
    if entry := entries.get(claim_id) or entries.get(str(claim_id).strip().lower().replace("-", "_")):
        return entry
    hint = choices_hint(str(claim_id), entries)
    raise InputError(message("verify.unknown_claim", given=excerpt(str(claim_id)), hint=hint))


def chosen(
    entries: Mapping[str, CatalogueEntry],
    rule_sets: Sequence[Rules],
    *,
    only: Sequence[str],
    rule: Sequence[str],
    built_in: bool,
) -> list[str]:
    """The ids of the claims to run: those that `only` or `rule` pick, or else all that are on offer.

    With a user's file, the built-in claims are on offer only if `built_in` is set, or by their very ids.
    """
    own = [claim_id for claim_id, entry in entries.items() if not entry.built_in]
    offered = own if own and not built_in else list(entries)
    picked = [claim_id for pattern in only for claim_id in _matching(pattern.strip(), offered, entries)]
    for given in rule:
        with naming_own_rules(own.id for rules in rule_sets for own in rules.own_rules):
            rule_id = rule_named(given.strip())
        claims = (entries[claim_id].claim for claim_id in offered)
        if not (bearing := [c.id for c in claims if c.is_about_the_game and rule_id in c.rules]):
            raise InputError(message("verify.none_bears", rule=rule_id))
        picked += bearing
    return list(dict.fromkeys(picked)) or offered


def _matching(pattern: str, offered: list[str], entries: Mapping[str, CatalogueEntry]) -> list[str]:
    if not set(pattern) & set("*?["):
        return [named(pattern, entries).claim.id]
    if not (found := [claim_id for claim_id in offered if fnmatchcase(claim_id, pattern)]):
        raise InputError(message("verify.no_match", given=excerpt(pattern)))
    return found


def failure(error: BaseException, file: str) -> Message:
    """An exception in a claim's code, with the last line of `file` that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == file]
    cause: Message | str = excerpt(f"{type(error).__name__}: {error}".removesuffix(": "), 300)
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, cause = [error.lineno], f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, MalpyError):
        cause = error.message
    place = message("verify.line_of", file=file, line=str(lines[-1])) if lines else file
    return message("input.at", place=place, cause=cause)


@cache
def _built_in() -> tuple[CatalogueEntry, ...]:
    sources = [
        Source(f"{_PROOFS}.{folder}.{module.name}")
        for folder in ("game", "model", "ties")
        for module in pkgutil.iter_modules(import_module(f"{_PROOFS}.{folder}").__path__)
        if not module.name.startswith("_")
    ]
    entries = [
        CatalogueEntry(
            replace(claim, is_about_the_game=source.name.startswith((_SPECIFIED, f"{_PROOFS}.game."))), source
        )
        for source in (Source(_SPECIFIED), *sources)
        for claim in source.load()
    ]
    return tuple(sorted(entries, key=lambda entry: _rank(entry.claim)))


def _rank(claim: Claim) -> int:
    """Guarantees by the strength of their method, and then the findings as they are written."""
    return len(Method) if claim.kind is Kind.FINDING else list(Method).index(claim.method)


def _read(file: str | Path, rules: Rules | None, own_ids: frozenset[str]) -> list[CatalogueEntry]:
    source = Source(str(file), read_text(file, _FILE_LIMIT), own_ids)
    try:
        with source.importable_neighbours(), redirect_stdout(sys.stderr):
            found = source.load(rules)
    except (Exception, SystemExit) as error:
        if source.is_toml:  # its errors name their place already
            raise
        raise InputError(failure(error, source.name)) from None
    if not found:
        raise InputError(message("verify.no_claims")).at(name_of(file))
    digest = _digest(source) if source.is_users_code else None
    return [CatalogueEntry(replace(claim, code_digest=digest), source) for claim in found]


def _digest(source: Source) -> str:
    """Of a Python file and of the modules that it imports from its own folder."""
    folder, texts = Path(source.name).absolute().parent, [source.text or ""]
    for text in texts:  # grows as it is read
        for name in re.findall(r"\w+", " ".join(re.findall(r"^\s*(?:from|import)\s.*", text, re.MULTILINE))):
            files = [folder / f"{name}.py"]
            if name != "malpy" and (folder / name / "__init__.py").is_file():
                files += sorted((folder / name).rglob("*.py"))
            found = (read_text(file, _FILE_LIMIT) for file in files if file.is_file())
            texts += [each for each in found if each not in texts]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def _executed(path: str, text: str) -> ModuleType:
    module = ModuleType("malpy_user_claims")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses look their module up
    tree = ast.parse(text, path)
    exec(compile(tree, path, "exec", dont_inherit=True), vars(module))
    # A second function of the same name would silently replace a claim.
    seen = set()
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and isinstance(vars(module).get(node.name), Claim):
            if node.name in seen:
                raise InputError(message("verify.defined_twice", id=node.name, line=str(node.lineno)))
            seen.add(node.name)
    return module


def _check_needs(entries: Mapping[str, CatalogueEntry]) -> None:
    for entry in entries.values():
        for need in entry.claim.needs:
            if need not in entries:
                said = message("verify.unknown_claim", given=excerpt(need), hint=choices_hint(need, entries))
                raise InputError(said).at(f"{entry.source.name}, {entry.claim.id}")
    try:
        TopologicalSorter({key: entry.claim.needs for key, entry in entries.items()}).prepare()
    except CycleError as error:
        raise InputError(message("verify.circular", ids=" → ".join(error.args[1]))) from None
