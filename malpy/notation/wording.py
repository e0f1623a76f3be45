"""The rules in words: the texts in `spec/`, filled in for one rule set.

A text speaks only of what that rule set has. `facts` lists what a text may ask about it.
"""

import re
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from itertools import groupby

from malpy import specification
from malpy.board.field import DIRECTIONS, Direction, Field
from malpy.board.tokens import COLOURS, Token
from malpy.conditions.condition import Decision
from malpy.model.placement import leader_tokens
from malpy.model.rules import PLAYER_COUNTS, Rules
from malpy.support.errors import InputError, choices_hint
from malpy.support.messages import Language, Message, excerpt, fill, message

_COLOURS_NAMED_IN_PRINT = 4
_LONGEST_LINE = 16  # no drawing is wider

# The rules, settings and readings that are about something which a rule set may lack.
_TOPICS = {
    "greys": (
        *("grey-enters", "grey-stays", "grey_fields", "grey_after_win"),
        *("grey-at-the-edge", "greys-can-be-told"),
    ),
    "ownerless": ("ownerless", "ownerless-escape"),
    "ban": ("no-undo", "escape-lifts-the-ban", "stuck"),
    "stones": ("stone", "stone-never-moves"),
    "unnamed_colours": ("unnamed-colours",),
    "hidden_colours": ("greys-can-be-told", "nobody-peeks", "crazy", "crazy-by-rounds", "stuck-round-counts"),
    "two_neighbours": ("crazy-by-rounds", "stuck-round-counts"),
}
_ENGLISH_FOR = {
    "greys": r"gr[ae]ys?",
    "ownerless": "ownerless",
    "ban": "ban(ned|s)?",
    "stones": "stones?",
    "hidden_colours": "face.down|hidden|crazy",
}
_MONKEYS = ("monkeys", "own", "kin")  # like a colour or `grey`, these words can tell a grey from the others
# The printed rule after which a rule of the user's own stands.
_PLACES = {Decision.FORBID: "no-undo", Decision.GREY_ON: "grey-enters", Decision.WINS: "round-win"}


def rule_ids(rules: Rules) -> list[str]:
    """In the rulebook's order, with each of the user's own in its place."""
    return [
        rule_id
        for printed in specification.rules()
        for rule_id in (printed, *(own.id for own in rules.own_rules if _PLACES[own.decides] == printed))
    ]


def rule_named(given: str, rules: Rules) -> str:
    """The id of a printed rule or of one of the user's own, however it is capitalised."""
    ids = rule_ids(rules)
    for rule_id in (given, *ids):
        if rule_id in ids and rule_id.lower() == given.strip().lower():
            return rule_id
    raise InputError(message("settings.unknown_rule", given=excerpt(given), hint=choices_hint(given, ids)))


def rule_title(rule_id: str, rules: Rules, lang: Language) -> str:
    if rules.own_rule(rule_id):
        return message("wording.own_title", id=rule_id).text(lang)
    rule = specification.rule(rule_id)
    return next((title for fact, title in rule.title_if.items() if facts(rules)[fact]), rule.title)[lang]


def rule_clauses(rule_id: str, rules: Rules) -> tuple[str, ...]:
    """Each as a line of a rules file."""
    return tuple(f'{each.decides} = "{each.text}"' for each in rules.clauses if each.rule == rule_id)


def rule_text(rule_id: str, rules: Rules, lang: Language) -> str:
    if own := rules.own_rule(rule_id):
        return own.said.text(lang)
    if idle := why_idle(rule_id, rules):
        return idle.text(lang)
    in_use = specification.in_use(rules.settings())
    sentences = {
        name: _sentence(name, rules, lang) if name in in_use else ""
        for name, setting in specification.settings().items()
        if setting.rule == rule_id
    }
    return _filled(specification.rule(rule_id).template[lang], rules, lang, **sentences)


def setting_text(name: str, rules: Rules, lang: Language) -> str:
    """What the rules say because of the value that they give this setting."""
    if name not in specification.in_use(rules.settings()):
        return message("wording.no_drawing" if rules.is_assumed else "wording.no_hexagon").text(lang)
    return _sentence(name, rules, lang)


def reading_text(reading_id: str, rules: Rules, lang: Language) -> str:
    if idle := why_idle(reading_id, rules):
        return idle.text(lang)
    return _filled(specification.readings()[reading_id].text[lang], rules, lang)


def settings_in_play(rules: Rules) -> list[str]:
    return [name for name in specification.in_use(rules.settings()) if not why_idle(name, rules)]


def why_idle(name: str, rules: Rules) -> Message | None:
    """Why a rule, a setting or a reading never comes into play under these rules, if so."""
    if name == "grey_after_win" and rules.greys:
        return None  # with one monkey each, this very setting decides whether a grey ever comes
    lacking = (
        topic for topic, names in _TOPICS.items() if name in names and not facts(rules)[f"has_{topic}"]
    )
    return next((message(f"wording.no_{topic}", **facts(rules)) for topic in lacking), None)


def names_what_is_lacking(english: str, rules: Rules) -> bool:
    """Whether a sentence speaks of a piece, a rule or a number of players that these rules do not have."""
    lacking = [words for topic, words in _ENGLISH_FOR.items() if not facts(rules)[f"has_{topic}"]]
    lacking += [f"{players} players" for players in PLAYER_COUNTS if players not in rules.player_counts]
    return any(re.search(rf"\b({words})\b", english, re.IGNORECASE) for words in lacking)


def colours_used(rules: Rules) -> tuple[Token, ...]:
    """By the most players that the start fields have room for."""
    return leader_tokens(max(rules.player_counts))


def greys_come(rules: Rules) -> bool:
    """With one monkey each the first escape wins, and as a rule that one brings no grey."""
    return rules.greys > 0 and (rules.troop(min(rules.player_counts)) > 1 or rules.grey_after_win)


@lru_cache(maxsize=32)
def facts(rules: Rules) -> Mapping[str, object]:
    """What a text may fill in, or make a part of itself depend on."""
    layout, counts, colours = rules.layout, rules.player_counts, colours_used(rules)
    with_ownerless = tuple(players for players in counts if rules.has_ownerless(players))
    boxed = {colour: rules.monkeys or specification.box().monkeys[colour.name.lower()] for colour in colours}
    return {
        **_facts_of_added_rules(rules),
        "assumed": rules.is_assumed,
        "has_greys": greys_come(rules),
        "has_ownerless": bool(with_ownerless),
        "has_ban": rules.bans_return,
        "has_stones": bool(layout.stones),
        "has_gaps": any(is_in_a_gap(field.step(way)) for field in layout.rim for way in DIRECTIONS),
        "has_unnamed_colours": len(colours) > _COLOURS_NAMED_IN_PRINT,
        "has_two_neighbours": max(counts) > 2,
        "has_spare_monkeys": rules.monkeys is None or len(counts) > 1,
        "fields": len(layout.fields),
        "starts": len(layout.start_fields),
        "stones": len(layout.stones),
        "stone_fields": layout.stones,
        "player_counts": (f"{counts[0]}–{counts[-1]}",) if len(counts) > 2 else counts,
        "colours": colours_in_words(max(counts)),
        "leaders": len(colours),
        "boxed_bananas": specification.box().bananas,
        "boxed_monkeys": sum(boxed.values()),
        "boxed_by_colour": tuple(message(f"wording.{c.name.lower()}", n=n) for c, n in boxed.items()),
        "ownerless_players": with_ownerless,
        "ownerless_monkeys": sum(map(rules.troop, with_ownerless)),
        "troop_sizes": tuple(
            message("wording.troop_size", troop=rules.troop(group[0]), players=group)
            for group in _alike(counts, rules.troop)
        ),
        "colours_by_players": tuple(
            message("wording.colours_of", players=group, colours=colours_in_words(group[0]))
            for group in _alike(counts, leader_tokens)
        ),
    }


def _facts_of_added_rules(rules: Rules) -> dict[str, object]:
    """What steps, chains and the user's own rules make untrue of the printed game."""
    own = {kind: [c for c in rules.clauses if c.is_own and c.decides is kind] for kind in Decision}
    owner_matters = any(clause.colours or clause.uses("own") for clause in own[Decision.FORBID])
    barring = [part for clause in own[Decision.FORBID] for part in clause.term.parts()]
    reads_last_jump = any(c.is_own and c.uses("last_origin", "last_landing") for c in rules.clauses)
    moves = {"jump": True, "step": rules.steps, "chain": rules.chain > 1 and not rules.bans_jumper}
    return {
        "has_steps": moves["step"],
        "has_chain": moves["chain"],
        "more_moves": moves["step"] or moves["chain"],
        "kinds_of_move": tuple(message(f"wording.a_{kind}") for kind, is_one in moves.items() if is_one),
        "has_bars": bool(own[Decision.FORBID]),
        "owner_matters": owner_matters,
        "limited_choice": bool(own[Decision.FORBID]) and not owner_matters,
        "greys_matter": any(
            part.token not in (None, Token.STONE) or part.operator in _MONKEYS for part in barring
        ),
        "has_grey_rule": bool(own[Decision.GREY_ON]),
        "has_wins": bool(own[Decision.WINS]),
        "several_winners": message("wording.several_winners"),
        "when_stuck": message("wording.when_stuck", may_win=bool(own[Decision.WINS])),
        "reads_last_jump": reads_last_jump,
        "only_the_ban_reads_it": rules.bans_return and not reads_last_jump,
        "faces_up": rules.faces_up,
        "has_hidden_colours": not rules.faces_up,
    }


def colours_in_words(players: int) -> Message:
    """The colours of the leaders that so many players draw from."""
    if leader_tokens(players) == COLOURS:
        return message("wording.all_colours")
    return message("wording.these_colours", colours=tuple(colour.label for colour in leader_tokens(players)))


def _alike(counts: tuple[int, ...], key: Callable[[int], Hashable]) -> list[tuple[int, ...]]:
    return [tuple(group) for _, group in groupby(counts, key)]


def is_in_a_gap(place: Field) -> bool:
    """Whether this bit of forest cuts some straight line of fields in two."""

    def has_fields_ahead(way: Direction) -> bool:
        lengths = range(1, _LONGEST_LINE)
        return any((place.r + n * way.down, place.q + n * way.right) in place.outline for n in lengths)

    opposites = zip(DIRECTIONS[:3], DIRECTIONS[3:], strict=True)
    return place.in_forest and any(all(map(has_fields_ahead, ways)) for ways in opposites)


def _sentence(name: str, rules: Rules, lang: Language) -> str:
    setting, value = specification.settings()[name], getattr(rules, name)
    return _filled(setting.says[setting.kind(value)][lang], rules, lang, value=value)


def _filled(template: str, rules: Rules, lang: Language, /, **more: object) -> str:
    return " ".join(fill(template, {**facts(rules), **more}, lang).split())
