"""What keeps the source easy to find one's way in, beyond the import contracts."""

import ast
from collections import Counter

from support import ROOT


def test_no_two_types_share_a_name():
    sources = [path for folder in ("malpy", "proofs") for path in (ROOT / folder).rglob("*.py")]
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in sources)
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
