import os
import subprocess
import sys

import pytest

SOURCE = """
from malpy.kernel.compiling import count_bits, entry, highest_bit, lowest_bit

@entry
def bits_of(word):
    return count_bits(word), lowest_bit(word), highest_bit(word)

print(bits_of(0b101100), bits_of(-2))
"""
EXPECTED = "(3, 2, 5) (63, 1, 63)\n"


@pytest.fixture
def run_script(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(SOURCE)

    def run(**variables):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
        done = subprocess.run(
            [sys.executable, script], env=inherited | variables, capture_output=True, text=True, check=False
        )
        return done.stdout + done.stderr

    return run


def test_it_works_where_no_folder_can_be_written(run_script, tmp_path):
    # A file in the way stops even the superuser.
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    assert (
        run_script(**dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))) == EXPECTED
    )
    assert not list(tmp_path.rglob("*.nbi"))


def test_a_damaged_cache_is_replaced(run_script, tmp_path):
    assert run_script() == EXPECTED
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"junk")
    assert run_script() == EXPECTED
    assert index.read_bytes() != b"junk"
