"""How large and quick a diagram is, and how soon the page is answered while slow searches run."""

import statistics
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from select import select

sys.path.insert(0, str(Path(__file__).parent.parent))

from serving import SLOW, ask, send, served

from malpy.diagrams.board import board_svg
from malpy.notation.rule_files import load_rules
from support import position, table

SLOW_SEARCHES = 3
QUICK = "monkeys: e5 e6 e7 f5 f8 g5 g9 h5 h8 i5 i6 i7"


def diagrams():
    rules = load_rules()
    positions = [position(row[1]) for row in table("possible.tsv")]
    began = time.process_time()
    sizes = [len(board_svg(each, rules).encode()) for each in positions]
    each_ms = 1000 * (time.process_time() - began) / len(sizes)
    print(f"a diagram of 37 fields: {min(sizes):,} to {max(sizes):,} bytes, {each_ms:.2f} ms of CPU")


def median_ms(url, route):
    seconds = []
    for _ in range(15):
        began = time.perf_counter()
        status, _ = ask(url, route, {"position": QUICK})
        seconds.append(time.perf_counter() - began)
        assert status == 200
    return 1000 * statistics.median(seconds)


def page():
    routes = ("board", "moves", "possible")
    with served("--set", "radius=6", "--timeout", 600) as (_, url), ExitStack() as stack:
        idle = [median_ms(url, route) for route in routes]
        slow = [
            stack.enter_context(closing(send(url, "possible", {"position": SLOW}))).sock
            for _ in range(SLOW_SEARCHES)
        ]
        busy = [median_ms(url, route) for route in routes]
        running = SLOW_SEARCHES - len(select(slow, [], [], 0)[0])
    for route, alone, beside in zip(routes, idle, busy, strict=True):
        print(f"/api/{route}, 127 fields: {alone:.0f} ms alone, {beside:.0f} ms beside slow searches")
    print(f"{running} of {SLOW_SEARCHES} slow searches were still running at the end")


if __name__ == "__main__":
    diagrams()
    page()
