"""The rulebook's Sphinx configuration. It is copied beside the pages, with `edition.json`."""

import json
from dataclasses import replace
from pathlib import Path

from sphinx.application import Sphinx

from malpy.notation.rule_files import load_rules
from malpy.publish import book
from malpy.publish.book import theme
from malpy.publish.book.polish_search import PolishSearch
from malpy.support.messages import message

_edition = json.loads(Path(__file__).with_name("edition.json").read_text(encoding="utf-8"))
_ours = Path(book.__file__).parent

extensions = ["malpy.publish.sphinx"]
malpy_rules = replace(load_rules(**_edition["settings"]), name=_edition["name"])
malpy_timeout = _edition["timeout"]
malpy_report = "report.json" if "report" in _edition["saved"] else None
malpy_census = "census.json" if "census" in _edition["saved"] else None

language = _edition["lang"]
project = html_title = "Szalone Małpy"
html_theme = "furo"
html_theme_options: dict[str, object] = {"top_of_page_buttons": []}
html_context = {
    "rule_set": _edition["label"],
    "unofficial": message("book.footer").text(language),
    "theme_words": theme.words(language),
    "search_words": theme.search_words(language),
    "synonyms": theme.SYNONYMS[language],
}
templates_path = [str(_ours / "templates")]
html_static_path = [str(_ours / "static")]
html_css_files = ["rulebook.css"]
html_js_files = [("rulebook.js", {"defer": "defer"})]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False


def setup(app: Sphinx) -> None:
    app.add_search_language(PolishSearch)
