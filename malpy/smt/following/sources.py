"""Finds the source of a running function, and reads off what following it needs to know."""

import ast
import linecache
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from types import CodeType

Definition = ast.FunctionDef | ast.Lambda
_GATHERING = ("append", "add", "extend", "update")


def definition_of(code: CodeType) -> Definition | None:
    """None unless the file still compiles to this very code, so that no other text is proved in its stead."""
    return _definitions(code.co_filename).get(code)


@cache
def _definitions(file: str) -> dict[CodeType, Definition]:
    tree = ast.parse("".join(linecache.getlines(file)), file)
    by_line: dict[tuple[int, str], list[Definition]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            first_line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            by_line.setdefault((first_line, node.name), []).append(node)
        elif isinstance(node, ast.Lambda):
            by_line.setdefault((node.lineno, "<lambda>"), []).append(node)
    found = {}
    for code in _nested(compile(tree, file, "exec", dont_inherit=True)):
        if len(nodes := by_line.get((code.co_firstlineno, code.co_name), [])) == 1:
            found[code] = nodes[0]
    return found


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Those below it, but not those of a nested function or comprehension."""
    scopes = (ast.FunctionDef, ast.Lambda, ast.comprehension)
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, scopes):
            yield from _own_nodes(child)


@cache
def is_generator(function: Definition) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in _own_nodes(function))


@cache
def names_set_in(node: ast.AST) -> frozenset[str]:
    names = (each for each in _own_nodes(node) if isinstance(each, ast.Name))
    return frozenset(name.id for name in names if not isinstance(name.ctx, ast.Load))


@cache
def names_read_in(node: ast.AST) -> frozenset[str]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return frozenset(name.id for name in names if isinstance(name.ctx, ast.Load))


def names_set_by_walrus(*nodes: ast.AST) -> frozenset[str]:
    return frozenset().union(*map(_walrus_targets, nodes))


@lru_cache(maxsize=4096)
def _walrus_targets(node: ast.AST) -> frozenset[str]:
    return frozenset(each.target.id for each in ast.walk(node) if isinstance(each, ast.NamedExpr))


@cache
def scratch_names(loop: ast.For) -> frozenset[str] | None:
    """The names that each turn of the loop sets for its own use; None if the order of turns may matter.

    It cannot matter if the loop only gathers (adds up, collects, or sets flags that it never reads), or if it
    only looks for something and always leaves in the same way.
    """
    nodes = [node for statement in loop.body for node in ast.walk(statement)]
    flags: dict[str, set[str]] = {}
    gathered, gathering, exits = set(), set(), {}
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name() as name], value=ast.Constant() as value):
                flags.setdefault(name.id, set()).add(ast.dump(value))
                gathering.add(name)
            case ast.AugAssign(target=ast.Name() as name, op=ast.Add() | ast.Sub()):
                gathered.add(name.id)
                gathering.add(name)
            case ast.Call(func=ast.Attribute(value=ast.Name() as name, attr=method)) if method in _GATHERING:
                gathered.add(name.id)
                gathering.add(name)
            case ast.Yield() | ast.YieldFrom():
                gathered.add("yield")
            case ast.Return() | ast.Break():
                exits[ast.dump(node)] = names_read_in(node)
            case ast.Raise():  # which reason is given first is no part of the rules
                exits["raise"] = frozenset()
    used_otherwise = {node.id for node in nodes if isinstance(node, ast.Name) and node not in gathering}
    true_flags = {name for name, values in flags.items() if len(values) == 1} - used_otherwise - gathered
    scratch = names_set_in(loop) - gathered - true_flags
    if gathered & (used_otherwise | flags.keys()) or len(exits) > 1:
        return None
    if exits and (gathered or any(read & scratch for read in exits.values())):
        return None
    return None if exits and true_flags and not _flags_only_on_leaving(loop) else scratch


def _flags_only_on_leaving(loop: ast.For) -> bool:
    """As in `if …: found = True; break`, and nowhere else."""
    tests = [node for node in ast.walk(loop) if isinstance(node, ast.If)]
    breaks = [node for node in ast.walk(loop) if isinstance(node, ast.Break | ast.Return | ast.Raise)]
    leaving = [line for test in tests if test.body[-1] in breaks for line in test.body]
    constants = (n for n in ast.walk(loop) if isinstance(n, ast.Assign) and isinstance(n.value, ast.Constant))
    return len(breaks) == 1 and all(assignment in leaving for assignment in constants)


@cache
def can_leave_function(loop: ast.For | ast.While) -> bool:
    """Or an outer loop, from its `else`."""
    return bool(loop.orelse) or any(isinstance(node, ast.Return) for node in _own_nodes(loop))


@cache
def method_name(prefix: str, kind: str) -> str:
    """`run_aug_assign` for `ast.AugAssign`."""
    return prefix + re.sub("[A-Z]", r"_\g<0>", kind).lower()
