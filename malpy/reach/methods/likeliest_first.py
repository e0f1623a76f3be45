"""Plays forwards, best first. It finds a game quickly where it has a guide, or lists a small future whole."""

from dataclasses import replace

from malpy.board.tokens import Token
from malpy.model.traits import Trait
from malpy.reach.future import Future, may_ignore_the_ban, tried_in_turn
from malpy.reach.inquiry import Inquiry, Work, method
from malpy.reach.target import Target
from malpy.search.states import Packed
from malpy.search.tree import Tree
from malpy.search.winning import greedily


@method()
def likeliest_first(inquiry: Inquiry) -> Work:
    target, space = inquiry.target, inquiry.target.space
    for ignores_ban in (True, False) if may_ignore_the_ban(target) else (False,):
        tree: Tree[Packed] = Tree(space.without_ban if ignores_ban else None)
        met = greedily(space, target.roots(), target.following, target.effort or (lambda _: 0), tree)
        if not (yield from tried_in_turn(inquiry, met, tree)):
            return
        # The start's own ban is the one that may have kept a board out of sight.
        unbanned = (each for root in target.roots() for each in target.following(space.without_ban(root)))
        if not ignores_ban or all(each in tree for each in unbanned):
            inquiry.rule_out(Future(target, tree, ignores_ban).proof)
            return


@method(Trait.FACE_DOWN)
def with_fewer_colours(inquiry: Inquiry) -> Work:
    """The colours that the question does not name are turned face down, which makes the boards far fewer.

    That can only add moves. So a no holds, and a yes means nothing.
    """
    case, target = inquiry.case, inquiry.target
    space, start = target.space, target.space.origin
    named = {*case.pattern.board.values(), *(case.condition.colours if case.condition else ())}
    others = [field for field in start.board.monkeys() if start.board[field] not in named]
    colours = {start.board[field] for field in others}
    if len(colours) < 2 or start.board.count(Token.FACE_DOWN) or space.root >= space.won:
        return
    hidden = replace(start, board=start.board.put_all(dict.fromkeys(others, Token.FACE_DOWN)))
    told_apart = [colour for colour in space.colours if colour in named]
    trial = Inquiry(replace(case, start=hidden))
    trial.target = blurred = Target(trial.case, told_apart)
    for cost in likeliest_first.run(trial):
        blurred.least |= {k: n for k, n in target.least.items() if k is Token.FACE_DOWN or k in told_apart}
        yield cost
    if trial.none_exists:
        inquiry.rule_out(trial.proof)
