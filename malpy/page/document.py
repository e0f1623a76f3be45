"""The page's HTML, which is the same for every position: its script fetches the rest."""

import hashlib
import json

from flask import render_template

from malpy.board.tokens import COLOURS, sign_name
from malpy.conditions.words import LENGTH_LIMIT
from malpy.diagrams.tokens import icon_svg
from malpy.model.rules import Rules
from malpy.page.editing import EMPTY, PALETTE, first_table
from malpy.page.following import FILE_LIMIT
from malpy.page.lists import WORDS
from malpy.page.routes import GRACE
from malpy.page.verdicts import SCOPES
from malpy.support.messages import LANGUAGES, Language, message

# A browser waits this many seconds longer than the server, so that it hears why there is no answer.
_IN_TRANSIT = 2.0

# Conditions to start from, each with its scope. None names a field, so each suits any board.
EXAMPLES = {
    "last_monkey": ("count(red) == 1 and grey in rim", "any"),
    "stuck_early": ("stuck and escapes == 0", "any"),
    "three_leavers": ("count(leavers) >= 3", "from"),
    "red_ready": ("count(red & leavers) >= 1", "board"),
}

# The words of the condition language, in groups. The catalogue says what each group means.
VOCABULARY = {
    "colours": "red yellow blue green purple white",
    "tokens": "monkeys grey stone taken free",
    "fields": "board rim start a1 {a1, b1} near(…)",
    "movers": "jumpers leavers",
    "last": "last_origin last_landing",
    "sets": "& | -",
    "numbers": "count(…) players turn escapes escaped(red)",
    "tests": "== != < <= > >= in",
    "endings": "won won(red) stuck",
    "matches": "round bananas(red) champion seat_of(red) placing",
    "logic": "not and or implies",
}


def fingerprint(rules: Rules) -> str:
    """Tells an open page that the server now runs under other rules."""
    return hashlib.sha256(json.dumps(rules.to_json()).encode()).hexdigest()[:16]


def page_html(rules: Rules, lang: Language, timeout: float) -> str:
    return render_template(
        "page.html",
        lang=lang,
        other_lang=next(other for other in LANGUAGES if other != lang),
        say=lambda key: message(f"page.{key}").text(lang),
        fingerprint=fingerprint(rules),
        change_seconds=GRACE + _IN_TRANSIT,
        search_seconds=timeout + GRACE + _IN_TRANSIT,
        first=first_table(rules),
        empty=rules.layout.bare_board(),
        words=(*WORDS, "variant"),
        file_limit=FILE_LIMIT,
        palette=[(s, sign_name(s).text(lang), s != EMPTY and icon_svg(s, lang)) for s in PALETTE],
        usual_tool=COLOURS[0] if rules.needs_colours else PALETTE[0],
        longest_condition=LENGTH_LIMIT,
        scopes=SCOPES,
        examples=EXAMPLES,
        vocabulary=VOCABULARY,
    )
