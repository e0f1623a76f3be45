"""How long the readers take on junk at their size limits, and `replay` on a million moves."""

import time
from contextlib import suppress

from malpy.model.rules import named_rules
from malpy.notation.given import POSITION_LIMIT, read_pattern
from malpy.notation.records import MOVES_LIMIT, RECORD_LIMIT, read_record
from malpy.notation.rule_files import RULES_LIMIT, read_rules
from malpy.refereeing.replay import replay
from malpy.support.errors import InputError

START = "..../.ryr./.y..y./.r.@.r./.y..y./.ryr./...."
JUNK = [
    *(
        "a",
        "a\n",
        " ",
        "\n",
        "\r",
        "#\n",
        ".",
        "./",
        "m ",
        "1",
        "1. ",
        "a=",
        "a:",
        "b2 ",
        "b2-",
        "red: ",
        "> ",
    ),
    *("`", "'\n", "ż", "…", "\u00a0", "[", "x   ", "b2-b5 ", "r@b2 ", "round\n", "turn=1\n", "pass\n"),
    *(
        "#a",
        "two ",
        "red ",
        "players ",
        "3 players, ",
        "Ola: b2-b5\n",
        "Ola: ",
        "last move ",
        "?position=",
        "(",
    ),
]


def seconds(read, text):
    began = time.process_time()
    with suppress(InputError):
        read(text)
    return time.process_time() - began


def junk():
    readers = {
        "position": (lambda text: read_pattern(text, named_rules()), POSITION_LIMIT),
        "rules file": (read_rules, RULES_LIMIT),
        "record": (read_record, RECORD_LIMIT),
    }
    for name, (read, limit) in readers.items():
        opening = "" if read is read_rules else f"{START}\n"
        times = {
            unit: seconds(read, opening + unit * ((limit - 50) // len(unit.encode())) + "!") for unit in JUNK
        }
        worst = sorted(times, key=times.get, reverse=True)[:6]
        print(
            f"{name}, {limit:,} bytes of junk, slowest:", *(f"{unit!r} {times[unit]:.2f} s" for unit in worst)
        )


def long_record():
    shuttle = "rules standard undo_ban=off\n" + START + "\nb2-b5\nb5-b2" * (MOVES_LIMIT // 2)
    print(f"refusing {MOVES_LIMIT + 1:,} moves: {seconds(read_record, shuttle + ' b2-b5'):.2f} s")
    began = time.process_time()
    record = read_record(shuttle)
    print(f"reading {MOVES_LIMIT:,} moves: {time.process_time() - began:.1f} s")
    began = time.process_time()
    assert replay(record).legal
    print(f"refereeing them: {time.process_time() - began:.1f} s")


if __name__ == "__main__":
    junk()
    long_record()
