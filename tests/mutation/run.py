"""Mutation testing of `malpy/model`, with mutmut, in a copy. Needs `pip install mutmut`.

    python tests/mutation/run.py [FOLDER [MUTANT…]]

Prints each surviving mutant and the score. FOLDER keeps the work: run it again to go on, or to try only
the named mutants with the present tests.
"""

import ast
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent

# Only the quick tests: those left out can only kill more.
SETTINGS = """
[tool.mutmut]
source_paths = ["malpy"]
only_mutate = ["malpy/model/*"]
pytest_add_cli_args_test_selection = ["tests/model"]
pytest_add_cli_args = [
    "-k", "not (state_machine or out_of_time or another_process or perft or reveals or legal_face_down)",
    "--deselect", "tests/model/test_values.py::test_the_model_rests_on_the_standard_library_alone",
    "--deselect", "tests/model/test_values.py::test_the_umpire_shares_no_code_with_the_model",
]
use_git_change_detection = false
timeout_multiplier = 5

[tool.pytest.ini_options]
pythonpath = ["tests"]
addopts = "--import-mode=importlib -m 'not slow' -p no:xdist -p no:cacheprovider"
markers = ["slow"]
"""

# A mutant is forked from a process whose caches the true code has filled.
CLEAR_CACHES = """
import sys

import pytest


@pytest.fixture(autouse=True)
def clear_caches():
    for name, module in list(sys.modules.items()):
        if name.startswith("malpy.model."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__module__ == name:
                    value.cache_clear()
"""


class Undecorate(ast.NodeTransformer):
    """mutmut passes over decorated functions, as most of ours are. So `@d def f` becomes `f = d(f)`."""

    def visit_FunctionDef(self, node):
        decorators = [ast.unparse(decorator) for decorator in reversed(node.decorator_list)]
        if decorators == ["staticmethod"]:
            return node
        node.decorator_list = []
        return [node, *(ast.parse(f"{node.name} = {each}({node.name})").body[0] for each in decorators)]


def prepare(folder):
    unwanted = shutil.ignore_patterns("__pycache__")
    if not (folder / "malpy").exists():
        for source, target in (("malpy", "malpy"), ("spec", "malpy/spec"), ("proofs", "malpy/proofs")):
            shutil.copytree(ROOT / source, folder / target, ignore=unwanted)
        for file in (folder / "malpy/model").glob("*.py"):
            tree = Undecorate().visit(ast.parse(file.read_text(encoding="utf-8")))
            file.write_text(ast.unparse(tree), encoding="utf-8")
    for name in ("model", "data"):
        shutil.copytree(ROOT / "tests" / name, folder / "tests" / name, ignore=unwanted, dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/support.py", folder / "tests")
    (folder / "tests/conftest.py").write_text(CLEAR_CACHES, encoding="utf-8")
    (folder / "pyproject.toml").write_text(SETTINGS, encoding="utf-8")


def report(folder):
    from mutmut.mutation.diff_apply import get_diff_for_mutant
    from mutmut.stats import status_by_exit_code

    os.chdir(folder)
    statuses = {
        name: status_by_exit_code[code]
        for file in sorted(Path("mutants/malpy/model").glob("*.meta"))
        for name, code in json.loads(file.read_text())["exit_code_by_key"].items()
    }
    for name, status in statuses.items():
        if status in ("survived", "no tests"):
            changed = [line for line in get_diff_for_mutant(name).splitlines()[2:] if line[0] in "+-"]
            print(f"{status}: {name}", *changed, sep="\n")
    counts = Counter(statuses.values())
    print(f"{counts['killed'] + counts['timeout']} of {counts.total()} mutants caught: {dict(counts)}")


if __name__ == "__main__":
    if len(sys.argv) > 1 and sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    work = Path(sys.argv[1] if len(sys.argv) > 1 else tempfile.mkdtemp(prefix="malpy-mutants-")).resolve()
    print(f"Working in {work}", file=sys.stderr)
    prepare(work)
    command = [sys.executable, "-m", "mutmut", "run", "--max-children", "1", *sys.argv[2:]]
    subprocess.run(command, cwd=work, stdout=sys.stderr, check=True)
    report(work)
