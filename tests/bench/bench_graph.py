"""Times `to_networkx()` against building the graph, in CPU seconds: python tests/bench/bench_graph.py"""

import time

import networkx  # noqa: F401  (so that loading it is not timed)

from malpy.explore.graphs.graph import graph

START = "..../.ryr./.y..y./.r.@.r./.y..y./.ryr./.... players=2"
CASES = {
    "tiny, face down": {"rules": "tiny", "face_down": True},
    "tiny, face down, up to symmetry": {"rules": "tiny", "face_down": True, "symmetry": True},
    "a set-up on 37 fields, cut": {"position": START},
}

for name, options in CASES.items():
    began = time.process_time()
    result = graph(**options)
    built = time.process_time() - began
    result.to_networkx()
    labelled = time.process_time() - began - built
    print(
        f"{name}: {result.nodes:,} nodes in {built:.1f} s; to_networkx takes {labelled / built:.2f} of that"
    )
