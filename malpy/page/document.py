"""The page's HTML, which is the same for every position: its script fetches the rest."""

from flask import render_template
from markupsafe import Markup

from malpy.board.tokens import COLOURS
from malpy.conditions.words import LENGTH_LIMIT
from malpy.diagrams.description import sign_name
from malpy.diagrams.tokens import icon_svg
from malpy.model.rules import Rules
from malpy.page.conditions import EXAMPLES, SCOPES, VOCABULARY
from malpy.page.editing import EMPTY, PALETTE, empty_table, first_table
from malpy.page.following import FILE_LIMIT
from malpy.page.routes import GRACE
from malpy.page.rules_in_words import fingerprint
from malpy.page.words import WORDS
from malpy.support.messages import LANGUAGES, Language, message

# A browser waits this many seconds longer than the server, so that it hears why there is no answer.
_IN_TRANSIT = 2.0


def page_html(rules: Rules, lang: Language, timeout: float) -> str:
    icons = {sign: Markup(icon_svg(sign, lang)) for sign in PALETTE if sign != EMPTY}
    return render_template(
        "page.html",
        lang=lang,
        other_lang=next(other for other in LANGUAGES if other != lang),
        say=lambda key: message(f"page.{key}").text(lang),
        fingerprint=fingerprint(rules),
        change_seconds=GRACE + _IN_TRANSIT,
        search_seconds=timeout + GRACE + _IN_TRANSIT,
        first=first_table(rules),
        empty=empty_table(rules),
        words=(*WORDS, "variant"),
        file_limit=FILE_LIMIT,
        palette=[(sign, sign_name(sign).text(lang), icons.get(sign)) for sign in PALETTE],
        usual_tool=COLOURS[0] if rules.needs_colours else PALETTE[0],
        longest_condition=LENGTH_LIMIT,
        scopes=SCOPES,
        examples=EXAMPLES,
        vocabulary=VOCABULARY,
    )
