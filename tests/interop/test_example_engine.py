"""The JavaScript engine of the manual."""

import os
import shutil

import pytest

from support import ROOT, run

EXAMPLE = ROOT / "docs" / "examples" / "engine.js"

pytestmark = pytest.mark.skipif(
    not shutil.which("node") and os.environ.get("MALPY_REQUIRE_NODE") != "1",
    reason="node is not installed; MALPY_REQUIRE_NODE=1 makes that a failure",
)
slow = pytest.mark.slow


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--rules tiny --set grey_fields=start --set undo_ban=off --games 5",
        "--rules tiny --set undo_ban=same-monkey --set stuck=pass --set grey_fields=not-vacated",
        "--rules tiny --set start=star --set grey_fields=start --set greys=2 --set grey_after_win=true",
        pytest.param("--rules wide", marks=slow),
        pytest.param("--set radius=6 --set start=inner --set grey_fields=start --set monkeys=3", marks=slow),
        pytest.param("--set stuck=pass --set grey_after_win=true --set crazy=true --games 200", marks=slow),
    ],
)
def test_it_conforms(options):
    result = run("conform", *options.split(), "--timeout", "120", "--budget", "900", "--", "node", EXAMPLE)
    assert result.code == 0, result.out + result.err
