"""Rule sets on drawn boards, each odd in its own way."""

from malpy.model.rules import named_rules


def drawn(*rows, **settings):
    return named_rules().changed(board="\n".join(rows), **settings)


DRAWN = {
    "pond": drawn(
        "  . . . . . .",
        " . s s s s s .",
        ". s @ .   @ s .",
        " . s s s s s .",
        "  . . . . . .",
        grey_fields="rim",
    ),
    "small": drawn(" s . s", ". @ . .", " s   s .", "  . .", monkeys=2, grey_fields="a2,b3"),
    "no stone": drawn("  s s s", " s s s s", "  s s s", monkeys=2),
    "one row": drawn(". s s . s s . @", monkeys=2, undo_ban="off"),
    "two islands": drawn("s s .     . s @", " . s .   s . .", monkeys=1, grey_fields="not-vacated"),
    "stuck at once": drawn("s . . s   @", " . . .", monkeys=1),
}
