import os
import shutil
import subprocess
import sys

from support import ROOT

SCRIPT = """
import numpy as np
from malpy.kernel.halves import number_sets
from malpy.kernel.layout import list_landings

landings = np.zeros((1, 6), np.int64)
list_landings(np.full((1, 6), -1), np.ones(1, np.int8), landings)
print(landings[0, 0])
"""


def run_in(folder, cache):
    variables = os.environ | {"MALPY_CACHE": str(cache)}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=folder, env=variables, capture_output=True, text=True, check=False
    )
    return done.stdout + done.stderr


def test_it_works_where_no_folder_can_be_written(tmp_path):
    # A file in the way stops even the superuser.
    (tmp_path / "blocked").touch()
    assert run_in(ROOT, tmp_path / "blocked") == "-2\n"


def test_copies_share_compiled_code_until_any_file_of_the_kernel_changes(tmp_path):
    copy, cache = tmp_path / "copy", tmp_path / "cache"
    shutil.copytree(ROOT / "malpy", copy / "malpy", ignore=shutil.ignore_patterns("__pycache__"))
    assert run_in(ROOT, cache) == "-2\n"
    [compiled] = (cache / "compiled").iterdir()
    written = compiled.stat().st_ino
    assert run_in(copy, cache) == "-2\n"
    assert [path.stat().st_ino for path in (cache / "compiled").iterdir()] == [written]
    with (copy / "malpy/kernel/threads.py").open("a") as another_file:
        another_file.write("\nfrom malpy.kernel import layout\nlayout.NO_ROW = -7\n")
    with (copy / "malpy/kernel/halves.py").open("a") as another_file:
        another_file.write("\nimport malpy.kernel.threads\n")
    assert run_in(copy, cache) == "-7\n"
