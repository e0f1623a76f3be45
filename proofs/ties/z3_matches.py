"""The tie of the Z3 match to the model's."""

import random
from functools import lru_cache
from itertools import product

import z3

from malpy.claims import Context, Outcome, exhausted, guarantee, refuted, tested
from malpy.model.history import History
from malpy.model.match import Match
from malpy.model.position import Position, usual_seats
from malpy.model.round import Round, occurrence
from malpy.model.rules import Rules
from malpy.smt.matches import Score
from malpy.smt.terms import constant, filled_in
from malpy.support.errors import IllegalMoveError
from malpy.support.messages import message

_MOST_SCORES = 1000
_SAMPLES = 100
_MOST_WINS = 12


@guarantee(
    "A win in the Z3 match does what it does in the model: to the score, to the box, and to the match's end.",
    pl="Wygrana w Z3 działa tak jak w modelu: na wynik, na pudełko i na koniec gry.",
    rules=["round-win", "match-win", "box"],
    method="enumeration",
)
def z3_matches_equal_the_models(context: Context) -> Outcome:
    rules, chance = context.rules, random.Random(0)
    cases, complete = 0, rules.bananas <= _MOST_WINS
    for players in context.players:
        score, winner = Score.unknown(rules, players), z3.Int("winner")
        after = score.after_win(winner)
        formulas = [score.is_start(), score.is_over(), *after.terms(), after.is_over()]
        counts = range(min(rules.bananas, _MOST_WINS))
        if len(counts) ** players <= _MOST_SCORES:
            scores = list(product(counts, repeat=players))
        else:
            scores, complete = [tuple(chance.choices(counts, k=players)) for _ in range(_SAMPLES)], False
        for wins, player in product(scores, range(players)):
            context.check_time()
            before, won = _match(rules, wins, None), _match(rules, wins, player)
            given = [*wins, before.bananas_in_box(), player]
            said = [
                not any(wins),
                _is_over(before),
                *won.bananas().values(),
                won.bananas_in_box(),
                _is_over(won),
            ]
            same = z3.And([formula == constant(value) for formula, value in zip(formulas, said, strict=True)])
            if not z3.is_true(filled_in(same, [*score.terms(), winner], given)):
                return refuted(detail=message("ties.match_differs", wins=wins, seat=player + 1))
            cases += 1
    return exhausted(context.scope(cases=cases)) if complete else tested(context.scope(samples=cases))


def _match(rules: Rules, wins: tuple[int, ...], winner: int | None) -> Match:
    """At the end of a round that this player won, or that is void."""
    seats = usual_seats(len(wins))
    left = {rules.start_fields[player]: colour for player, colour in enumerate(seats) if player != winner}
    position = Position(rules.layout.bare_board().put_all(left), seats)
    # Not every board has a stuck position, but any position can have been repeated.
    repeating = _with_repetition(rules)
    ended = Round(repeating, position, earlier=History().add(occurrence(position, repeating)))
    earlier = tuple(colour for colour, won in zip(seats, wins, strict=True) for _ in range(won))
    return Match(rules, ended, len(earlier) + 1, earlier)


@lru_cache(maxsize=1)
def _with_repetition(rules: Rules) -> Rules:
    return rules.changed(repetition=2)


def _is_over(match: Match) -> bool:
    try:
        match.next_round()
    except IllegalMoveError:
        return True
    return False
