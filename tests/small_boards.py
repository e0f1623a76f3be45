"""Seeded rule sets on small drawn boards, with gaps, stones and every kind of field for the greys."""

from malpy import specification
from malpy.notation.rule_files import load_rules

POND = """
  . . . . . .
 . s s s s s .
. s @ .   @ s .
 . s s s s s .
  . . . . . .
"""
SMALL = """
 s . s
. @ . .
 s   s .
  . .
"""


def any_value(chance, setting):
    return chance.choice(specification.settings()[setting].named_values)


def random_drawing(chance, fields, start_fields):
    height = chance.randint(1 + fields // 12, max(2, fields // 3))
    height = min(height, 13)
    width = min(-(-fields // height) + chance.randint(0, 1), 15)
    points = [(row, chance.randrange(width)) for row in range(height)]
    others = [(row, place) for row in range(height) for place in range(width) if (row, place) not in points]
    points += chance.sample(others, fields - height)
    stones = min(chance.choice([0, 1, 1, 2, 6]), (fields - start_fields) // 2)
    signs = list(("s" * start_fields + "@" * stones).ljust(fields, "."))
    chance.shuffle(signs)
    drawn = dict(zip(points, signs, strict=True))
    lines = (
        " " * (row % 2) + " ".join(drawn.get((row, n), " ") for n in range(width)) for row in range(height)
    )
    return "\n".join(lines) + "\n"


def random_rules(chance, fields, troop, **fixed):
    """For two players with that many monkeys each."""
    start_fields = min(fields, 2 * troop + chance.choice([0, 0, 1, 2]))
    rules = load_rules(board=random_drawing(chance, fields, start_fields), monkeys=troop)
    listed = [str(field) for field in chance.sample(rules.layout.monkey_fields, chance.randint(1, 2))]
    settings = {
        "greys": chance.choice([0, 1, 2, 10, 10]),
        "grey_fields": listed if chance.random() < 0.35 else any_value(chance, "grey_fields"),
        "grey_after_win": chance.random() < 0.3,
        "undo_ban": any_value(chance, "undo_ban"),
        "stuck": any_value(chance, "stuck"),
    }
    return rules.changed(**settings | fixed)
