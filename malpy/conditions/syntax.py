"""Has Python's parser find the structure of a condition. Nothing is compiled or run."""

import ast
from bisect import bisect_right
from itertools import accumulate

from malpy.conditions.words import ConditionError, Word, words_of
from malpy.support.errors import InputError, nearest_of
from malpy.support.messages import Message, excerpt, message

NESTING_LIMIT = 50
_MOST_DIGITS = 9

_SIGNS = {"==", "!=", "<", "<=", ">", ">=", "+", "-", "%", "&", "|", ",", "and", "or", "not", "in"}
_JOINING_WORDS = ("and", "or", "in", "implies")
_CLOSING = {"(": ")", "{": "}"}
_INSTEAD = {"&&": "and", "||": "or", "!": "not", "~": "not", "->": "implies", "=>": "implies", "[": "{"}


class Syntax:
    """`tree` is Python's tree of the condition. Every name in it is `_`, and `word_at` has the real one."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.words = list(words_of(source))
        if not self.words:
            raise InputError(message("conditions.empty"))
        self._check_brackets()
        pieces = [self._as_python(word) + " " for word in self.words]
        self._offsets = list(accumulate(map(len, pieces), initial=0))
        try:
            self.tree = ast.parse("".join(pieces), mode="eval").body
        except SyntaxError:
            raise self._misplaced_word(pieces) from None
        except (RecursionError, MemoryError):
            raise self.too_deep(self.words[0]) from None

    def word_at(self, node: ast.expr) -> Word:
        return self._word_covering(node.col_offset)

    def slip(self, place: ast.expr | Word, cause: Message) -> ConditionError:
        if isinstance(place, Word):
            return ConditionError(self.source, place.start, place.end, cause)
        last = self._word_covering((place.end_col_offset or 1) - 1)
        return ConditionError(self.source, self.word_at(place).start, last.end, cause)

    def too_deep(self, place: ast.expr | Word) -> ConditionError:
        return self.slip(place, message("conditions.too_deep", limit=NESTING_LIMIT))

    def typed(self, word: Word) -> str:
        return excerpt(self.source[word.start : word.end])

    def _word_covering(self, offset: int) -> Word:
        return self.words[bisect_right(self._offsets, offset) - 1]

    def _as_python(self, word: Word) -> str:
        if word.text == "implies":
            # Python's `a if _ else b` is weaker than `or` and groups to the right, just as `implies` does.
            return "if _ else"
        if word.text in (*_SIGNS, *_CLOSING, *_CLOSING.values()):
            return word.text
        if word.text.isdigit() and len(word.text) > _MOST_DIGITS:
            raise self.slip(word, message("conditions.number_too_long", limit=_MOST_DIGITS))
        if word.text.isidentifier() or (word.text.isascii() and word.text.isdigit()):
            return "_"
        if word.text in _INSTEAD:
            raise self.slip(word, message("conditions.instead", given=word.text, right=_INSTEAD[word.text]))
        raise self.slip(word, message("conditions.bad_sign", given=self.typed(word)))

    def _check_brackets(self) -> None:
        opened: list[Word] = []
        for word in self.words:
            if word.text in _CLOSING:
                opened.append(word)
            elif word.text in _CLOSING.values() and not (opened and _CLOSING[opened.pop().text] == word.text):
                raise self.slip(word, message("conditions.closes_nothing", given=word.text))
            if len(opened) > NESTING_LIMIT:
                raise self.too_deep(word)
        if opened:
            raise self.slip(opened[-1], message("conditions.never_closed", given=opened[-1].text))

    def _misplaced_word(self, pieces: list[str]) -> ConditionError:
        """The first word that cannot follow the one before it. Python's own place varies with its version."""
        needs_value, previous = True, ""
        for word, piece in zip(self.words, pieces, strict=True):
            is_value = piece == "_ "
            if needs_value:
                opens = word.text in ("(", "{", "-", "+") or (previous, word.text) in (
                    ("{", "}"),
                    ("not", "in"),
                )
                starts_test = previous in ("", "(", "not", "and", "or", "implies")
                fits = is_value or opens or (word.text == "not" and starts_test)
            else:
                fits = not is_value and word.text != "{"
            if not fits and is_value and (nearest := nearest_of(word.text, _JOINING_WORDS)):
                cause = message("conditions.misspelt_operator", given=self.typed(word), nearest=nearest)
                return self.slip(word, cause)
            if not fits:
                key = "conditions.value_missing" if needs_value else "conditions.operator_missing"
                return self.slip(word, message(key, given=self.typed(word)))
            needs_value, previous = not is_value and word.text not in _CLOSING.values(), word.text
        last = self.words[-1]
        return self.slip(last, message("conditions.unfinished" if needs_value else "conditions.unreadable"))
