"""What a followed round gives away. The page asks for it only when the reader does, as it spoils the game."""

from collections import defaultdict

from malpy.diagrams.board import board_svg
from malpy.diagrams.description import sign_name
from malpy.model.position import Pattern
from malpy.model.rules import Rules
from malpy.page.following import followed, records_in
from malpy.refereeing.replay import replay
from malpy.support.messages import Language, message


def colours_json(text: str, rules: Rules, lang: Language) -> dict[str, object]:
    record, match = followed(records_in(text, {}, rules)[-1], {}, rules)
    colours, alike = replay(record).colours, defaultdict(list)
    for field in sorted(colours):
        alike[colours[field]].append(field)
    board = Pattern(match.position.board.face_down())
    return {
        "colours": {str(field): "".join(each) for field, each in colours.items()},
        "summary": message("page.deduced" if colours else "page.nothing_to_deduce").text(lang),
        "svg": board_svg(board, record.rules, colours=colours, lang=lang),
        "lines": [
            message("page.may_be", fields=tuple(fields), colours=tuple(map(sign_name, each))).text(lang)
            for each, fields in alike.items()
        ],
    }
