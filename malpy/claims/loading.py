"""Turns a source into its claims: a TOML file, a Python module, or the user's own rules."""

import ast
import hashlib
import re
import sys
import traceback
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from malpy import specification
from malpy.claims.claim import OWN_RULE_IDS, Claim, Source
from malpy.claims.own_rules import findings_of
from malpy.claims.stated.reading import read_claims
from malpy.model.rules import Rules
from malpy.support.errors import InputError, MalpyError
from malpy.support.files import MIB, name_of, read_text
from malpy.support.messages import Message, excerpt, message

PROOFS = "malpy.proofs"
OWN_RULES = Source("[rule.…]")
_FILE_LIMIT = MIB


def load(source: Source, rules: Rules | None) -> list[Claim]:
    """With `rules`, a slip in a condition is found now, and not when its claim runs."""
    token = OWN_RULE_IDS.set(source.own_rule_ids)
    try:
        return [replace(claim, source=source) for claim in _declared(source, rules)]
    finally:
        OWN_RULE_IDS.reset(token)


def _declared(source: Source, rules: Rules | None) -> list[Claim]:
    if source == OWN_RULES:
        return findings_of(rules) if rules else []
    if source.is_toml:
        text = specification.claims_text() if source.text is None else source.text
        return read_claims(text, source.name, rules)
    with watched(source):
        module = import_module(source.name) if source.text is None else _executed(source.name, source.text)
    # A built-in claim that a module merely imports is not one of its own.
    found = (value for value in vars(module).values() if isinstance(value, Claim))
    homes = {claim: getattr(claim.check, "__module__", "") for claim in found}
    return [claim for claim, home in homes.items() if home == module.__name__ or not home.startswith(PROOFS)]


def load_file(file: str | Path, rules: Rules | None, own_rule_ids: tuple[str, ...]) -> list[Claim]:
    source = Source(str(file), read_text(file, _FILE_LIMIT), own_rule_ids)
    import_path = sys.path[:]
    try:
        with redirect_stdout(sys.stderr):
            found = load(source, rules)
    except (Exception, SystemExit) as error:
        if source.is_toml:  # its errors name their place already
            raise
        raise InputError(failure(error, source.name)) from None
    finally:
        sys.path[:] = import_path
    if not found:
        raise InputError(message("verify.no_claims")).at(name_of(file))
    digest = _digest(source) if source.is_users_code else None
    return [replace(claim, code_digest=digest) for claim in found]


def watched(source: Source) -> AbstractContextManager[None]:
    """A user's code may not test a Z3 term for truth, wherever it builds its formulas."""
    if not source.is_users_code:
        return nullcontext()
    from malpy.smt.truth_tests import refusing_truth_tests

    return refusing_truth_tests()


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


def _executed(path: str, text: str) -> ModuleType:
    module = ModuleType("malpy_user_claims")
    module.__file__ = path
    sys.modules[module.__name__] = module  # dataclasses look their module up
    sys.path.append(str(Path(path).absolute().parent))  # it may import the modules beside it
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
