"""Guesses the colours that a player has not seen, for searches that must not look at the true ones."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from malpy.board.field import Field
from malpy.board.tokens import Token
from malpy.interop.openspiel.decisions import Decision, DecisionPoint
from malpy.model.move import Escape, Jump, Place
from malpy.model.placement import deal


def other_histories(table: DecisionPoint, seat: int, chance: Random) -> Iterator[list[Decision]]:
    """Without end: the same decisions, with each rival's unseen monkeys shuffled among themselves.

    Only the deal, which everybody knows, and what `seat` saw are read.
    """
    match = table.match
    hands = deal(match.rules, match.seats, match.round_number)
    seen = _colours_seen(table, seat)
    while True:
        history = [event.decision for event in table.events]
        for first, hand in enumerate(hands):
            turns = range(first, len(hands) * len(hand), len(hands))  # seats place in turn
            unseen = sorted((Counter(hand) - Counter(seen[n] for n in turns if n in seen)).elements())
            chance.shuffle(unseen)
            for n in turns:
                if n < len(history) and isinstance(step := history[n], Place):
                    history[n] = Place(seen.get(n) or unseen.pop(), step.field)
        yield history


def _colours_seen(table: DecisionPoint, seat: int) -> dict[int, Token]:
    """By the number of the event that placed the monkey: seen then, or later as it escaped."""
    placed_at: dict[Field, int] = {}
    seen = {}
    for number, (decision, shown) in enumerate(table.events):
        if isinstance(decision, Place):
            placed_at[decision.field] = number
            seen[number] = shown[seat - 1]
        elif isinstance(decision, Escape) and decision.origin in placed_at:
            seen[placed_at.pop(decision.origin)] = shown[seat - 1]
        elif isinstance(decision, Jump) and decision.origin in placed_at:
            placed_at[decision.landing] = placed_at.pop(decision.origin)
    return {number: colour for number, colour in seen.items() if colour is not Token.FACE_DOWN}
