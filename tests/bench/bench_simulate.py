"""Simulated rounds against a plain C++ program, and the strength of the bot that searches.

python tests/bench/bench_simulate.py speed PLAYOUTS.cpp   one core, by CPU time; needs a C++ compiler
python tests/bench/bench_simulate.py cores                two cores against one, by the clock
python tests/bench/bench_simulate.py memory               ten million rounds against ten thousand (Unix)
python tests/bench/bench_simulate.py strength             `search` against `lookahead`, and in won positions

The C++ program takes a number of rounds, plays them at random, and prints JSON with `rounds`, `moves` and
`seconds`.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time

import malpy
from malpy.explore.simulation.bots import seated
from malpy.explore.simulation.playing import BotTable
from malpy.model.match import Match
from malpy.model.position import usual_seats


def timed(clock, *rules, **options):
    began = clock()
    return malpy.simulate(*rules, **options).outcomes, clock() - began


def speed(source):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["c++", "-O2", "-o", f"{folder}/playouts", source], check=True)
        plain = json.loads(subprocess.check_output([f"{folder}/playouts", "100000"]))
    theirs = plain["moves"] / plain["seconds"]
    print(f"C++: {plain['rounds'] / plain['seconds']:,.0f} rounds and {theirs:,.0f} moves a second")
    for clause in (None, "over & kin != {}", "origin in own"):
        rules = malpy.load_rules(rule={"mine": {"en": "A rule.", "forbid": clause}} if clause else {})
        outcomes, seconds = timed(time.process_time, rules, bots="random", rounds=300_000, jobs=1)
        moves = sum(length * times for length, times in outcomes.length.counts) + 500 * outcomes.capped.count
        rates = f"{300_000 / seconds:,.0f} rounds and {moves / seconds:,.0f} moves a second"
        print(f"{clause or 'standard'}: {rates}, {moves / seconds / theirs:.1f} times the moves of C++")


def cores():
    for bots, rounds in (("random", 1_500_000), ("search", 300)):
        (one, alone), (two, shared) = (
            timed(time.perf_counter, bots=bots, rounds=rounds, jobs=n) for n in (1, 2)
        )
        assert one == two
        print(
            f"{bots}: {alone:.1f} s on one core and {shared:.1f} s on two, {alone / shared:.2f} times as fast"
        )


def memory():
    for rounds in (10**4, 10**7):
        command = [sys.executable, "-m", "malpy", "simulate", "--bots", "random", "--rounds", str(rounds)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        print(f"{rounds:,} rounds: {os.wait4(process.pid, 0)[2].ru_maxrss / 1024:.0f} MiB")


def strength():
    for seat, bots in enumerate(("search,lookahead", "lookahead,search")):
        outcomes, seconds = timed(time.process_time, bots=bots, rounds=200, jobs=1)
        won = sum(rate.count for rate in outcomes.wins)
        print(f"{bots}: search wins {outcomes.wins[seat].count} of {won}; {200 / seconds:.0f} rounds/s")
    rules, chance, found = malpy.load_rules("tiny"), random.Random(0), []
    bot = BotTable(rules, seated("search", 2), 0, 1).compiled()
    while len(found) < 300:
        match = Match.begin(rules, usual_seats(2))
        for _ in range(4 + chance.randrange(12)):
            match = match.play(chance.choice(match.legal_steps())) if match.legal_steps() else match
        if (wins := dict(malpy.solve(match.position, rules, depth=5).wins)) and min(wins.values()) > 1:
            found.append((min(wins.values()), bot.next_step(match, len(found)) in wins))
    for moves in sorted({moves for moves, _ in found}):
        right = [is_right for length, is_right in found if length == moves]
        print(f"tiny, won in {moves}: a winning move in {sum(right)} of {len(right)}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, cores, memory, strength)}
    if len(sys.argv) < 2 or sys.argv[1] not in parts:
        sys.exit(__doc__)
    malpy.simulate(rounds=1)  # compiles
    parts[sys.argv[1]](*sys.argv[2:])
