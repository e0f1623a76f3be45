"""Text about the rules, such as the title "Crazy variant". It sets nothing, so it must be true already."""

import re

from malpy import specification
from malpy.model.rules import Rules
from malpy.model.settings import checked
from malpy.notation.cleaning import TextLine, content
from malpy.notation.footer import rules_in_footer
from malpy.notation.vocabulary import NUMBER, number_in
from malpy.support.errors import InputError
from malpy.support.messages import excerpt, message
from malpy.support.text import without_diacritics

_ANY_RULES = r"\b(?:rules?(?! of\b)|ruleset|variants?|edition|zasad\w*|regul(?:[ayeo]|ach|ami)?|wariant\w*)\b"
_CRAZY = r"\b(?:crazy\b(?! monkey| game)|szalon\w++(?! malp| gra))"  # the game is called Szalone Małpy
_GREYS = rf"\b{NUMBER} (?:gr[ea]ys|(?:siw|szar)(?:e|ych|ymi))\b|\b(?:gr[ea]ys|siwe): {NUMBER}\b"
_BANANAS = rf"\b(?:to|do) {NUMBER} (?:banan|kisc|wins|zwyciestw|wygranych)\w*"
_BEST_OF = rf"\bbest of {NUMBER}\b"
_ONE_RULE = (
    rf"{_CRAZY}|{_GREYS}|{_BANANAS}|{_BEST_OF}"
    r"|\b(?:tiny|wide|ban|undo_ban|grey_\w+|next_starter|repetitions?|chains?|allowed|forbidden"
    r"|(?:no|without) (?:undo|passing|gr[ea]ys)|zakaz\w*|bez siwych"
    r"|dozwolon\w+|wolno|cofa(?:c|ni[ae]m?)|powtorzen\w*)\b"
)


def mentions_rules(text: str) -> bool:
    return bool(re.search(f"{_ANY_RULES}|{_ONE_RULE}", without_diacritics(text)))


def require_true_of(rules: Rules, line: TextLine) -> None:
    """Refuses a line that mentions rules, unless all that it says of them is true of these."""
    if (described := rules_in_footer(line.text)) is not None:
        if described != content(str(rules)):
            said = message("notation.other_footer", pasted=excerpt(described, 200), rules=rules)
            raise line.blame(said)
    elif mentions_rules(line.text) and not describes(line.text, rules):
        raise line.blame(message("notation.unread_rules", given=line.quoted, rules=rules))


def describes(text: str, rules: Rules) -> bool:
    """Whether a cleaned line names these rules or something that they have, and nothing else about rules."""
    text = without_diacritics(text)
    if re.search(r"\b(?:not?|non|without|except|but|nie|bez|oprocz|ale)\b", text):
        return False
    names = [re.escape(without_diacritics(content(name))) for name in (str(rules), rules.name) if name]
    if str(rules) == "standard":
        names += [r"standardow\w+"]
    elif rules.name in specification.rule_sets():
        names.pop()  # "standard" is no name for the standard rules with a change
    rest = re.sub(rf"(?<!\w)(?:{'|'.join(names)})(?![\w=])(?! \w+=)", " ", text)
    rest = re.sub(_CRAZY, " ", rest) if rules.crazy else rest
    for phrase, value in (
        (_GREYS, rules.greys),
        (_BANANAS, rules.bananas),
        (_BEST_OF, 2 * rules.bananas - 1),
    ):
        for found in re.findall(phrase, rest):
            rest = rest.replace(found, " ") if number_in(found) == value else rest
    return rest != text and not re.search(f"{_ONE_RULE}|=", rest)


def is_set_so(rules: Rules, name: str, text: str) -> bool:
    """Whether the setting has the value that the text spells."""
    try:
        return checked(specification.settings()[name], text) == rules.settings()[name]
    except InputError:
        return False
