"""The words of the theme and of the search page, which neither Furo nor Sphinx has in Polish."""

import json
from functools import partial

from malpy.support.messages import Language, catalogue, message

# What Sphinx's script asks for when a search ends.
_FOUND = "Search finished, found one page matching the search query."
_NOT_FOUND = (
    "Your search did not match any documents. Please make sure that all words are spelled correctly"
    " and that you've selected enough categories."
)

# What a reader may type, as a JavaScript pattern, and the book's words for it.
_SYNONYMS = {
    "en": {
        r"\bgray": "grey",
        r"\brock(?=s?\b)": "stone",
        r"\b(hop|leap)(?=s?\b)": "jump",
        r"^(no )?(undo(ing)?|tak(e|ing) ?back|revers(e|ing))( an?| the)?( move| jump)?s?$": "the undo ban",
    },
    "pl": {
        r"\bszar(?=[aąey])": "siw",
        r"\bremis\p{L}*": "pat",
        r"^(zakaz )?(wy)?cof\p{L}*( (ruch|skok)\p{L}*)?$": "zakaz cofania",
    },
}


def context(lang: Language) -> dict[str, object]:
    """For `templates/page.html`. The count of results follows a label, so one plural form serves."""
    results = {
        _FOUND: [message("book.search_found", count="${resultCount}").text(lang)],
        _NOT_FOUND: message("book.search_not_found").text(lang),
    }
    return {
        "unofficial": message("book.footer").text(lang),
        "theme_words": _words(lang),
        "search_words": {"locale": lang, "plural_expr": "0", "messages": results},
        "synonyms": _SYNONYMS[lang],
    }


def gettext_catalogue(lang: Language) -> str:
    entries = {"": "Content-Type: text/plain; charset=UTF-8\n", **_words(lang)}
    quoted = partial(json.dumps, ensure_ascii=False)
    return "".join(f"msgid {quoted(key)}\nmsgstr {quoted(text)}\n\n" for key, text in entries.items())


def _words(lang: Language) -> dict[str, str]:
    """Ours for each of the theme's English labels."""
    return {entry["en"]: entry[lang] for entry in catalogue("theme").values()}
