"""Decides one question: a way back to a set-up, or a search that has shown that there is none."""

from collections.abc import Iterable
from itertools import chain

from malpy.reach.backwards import Node
from malpy.reach.question import Question
from malpy.reach.search import Search

_BOARDS_A_BATCH = 500


def decide(question: Question, deadline: float) -> Node | Search:
    """The turn is ignored at first: that search is smaller, and its "no" holds for every turn."""
    blind = _search(question, Search(question.backwards), deadline)
    turn, players = question.pattern.turn, question.players
    if isinstance(blind, Search) or turn is None or blind.depth % players == turn - 1:
        return blind
    # Starting from the way already found, this usually just adds a loop near the set-up.
    way = [node for node in blind.onwards() if node.later]
    return _search(question, Search(question.backwards, turn=turn, players=players), deadline, way)


def _search(question: Question, search: Search, deadline: float, known: Iterable[Node] = ()) -> Node | Search:
    back, last = question.backwards, question.pattern.last
    search.add(known)
    for batch in question.batches(search.closed_fields):
        if at_once := next(filter(question.is_met_at_once, batch), None):
            return at_once
        search.add(chain.from_iterable(back.endings(node, last) for node in batch))
        if found := search.run(deadline, _BOARDS_A_BATCH):
            return found
    while not search.is_exhausted:
        if found := search.run(deadline, _BOARDS_A_BATCH):
            return found
    return search
