import os
import shutil
import subprocess
import sys

from support import ROOT, START

SCRIPT = """
import numpy as np
from malpy.kernel import components

print(components.number_sets(np.array([0, 0, 2])))
"""


def run_in(folder, cache, script=SCRIPT, **variables):
    variables = os.environ | {"MALPY_CACHE": str(cache)} | variables
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, env=variables, capture_output=True, text=True, check=False
    )
    return done.stdout + done.stderr


def test_it_works_where_no_folder_can_be_written(tmp_path):
    # A file in the way stops even the superuser.
    (tmp_path / "blocked").touch()
    assert run_in(ROOT, tmp_path / "blocked") == "2\n"


def test_copies_share_compiled_code_until_any_file_of_the_kernel_changes(tmp_path):
    copy, cache = tmp_path / "copy", tmp_path / "cache"
    shutil.copytree(ROOT / "malpy", copy / "malpy", ignore=shutil.ignore_patterns("__pycache__"))
    assert run_in(ROOT, cache) == "2\n"
    [compiled] = (cache / "compiled").iterdir()
    written = compiled.stat().st_ino
    assert run_in(copy, cache) == "2\n"
    assert [path.stat().st_ino for path in (cache / "compiled").iterdir()] == [written]
    with (copy / "malpy/kernel/running.py").open("a") as another_file:
        another_file.write("\n")
    assert run_in(copy, cache) == "2\n"
    assert len(list((cache / "compiled").iterdir())) == 2


def test_code_that_was_compiled_with_other_settings_is_not_used(tmp_path):
    for variables, kept in (({"NUMBA_OPT": "0"}, 1), ({}, 2), ({"NUMBA_NUM_THREADS": "1"}, 2)):
        assert run_in(ROOT, tmp_path, **variables) == "2\n"
        assert len(list((tmp_path / "compiled").iterdir())) == kept


def test_it_compiles_even_where_numba_is_told_not_to(tmp_path):
    script = f"import malpy; print(malpy.perft({START!r}, depth=4).counts[-1])"
    assert run_in(ROOT, tmp_path, script, NUMBA_DISABLE_JIT="1") == "22576164\n"
