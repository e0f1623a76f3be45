"""Polish for the book's search box, which Sphinx lacks: any form of a word, typed with or without accents."""

import re

from sphinx.search import SearchLanguage

_ACCENTED, _PLAIN = "ąćęłńóśźż", "acelnoszz"
# The endings of nouns and adjectives, without accents. Three letters always stay.
_ENDING = "(?<=...)(i?(ami|ach|om|ow|owi|em|ego|emu|ej|[aeiou])|[iy](ch|mi|m)|y)$"


class PolishSearch(SearchLanguage):
    """The index is made in Python and a query is read in JavaScript, so both must cut words alike."""

    lang = "pl"
    language_name = "Polish"
    js_stemmer_code = f"""
var Stemmer = function () {{
  const plain = (letter) => "{_PLAIN}"["{_ACCENTED}".indexOf(letter)];
  this.stemWord = (word) => word.toLowerCase().replace(/[{_ACCENTED}]/g, plain).replace(/{_ENDING}/, "");
}};
"""

    def stem(self, word: str) -> str:
        return re.sub(_ENDING, "", word.lower().translate(str.maketrans(_ACCENTED, _PLAIN)))
