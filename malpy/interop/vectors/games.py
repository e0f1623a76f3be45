"""The games that every question is taken from, so that each position asked about can really arise."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, cycle, islice

from malpy.interop.vectors.traits import beyond_the_gap
from malpy.model import moving
from malpy.model.board import Token
from malpy.model.field import DIRECTIONS, Field
from malpy.model.layout import Layout
from malpy.model.move import Escape, Jump, Move, Pass
from malpy.model.placement import leader_tokens
from malpy.model.position import Position, Seats, usual_seats
from malpy.model.round import Round, State
from malpy.model.rules import Rules
from malpy.records.game import Game
from malpy.search.colouring import FaceDownGame
from malpy.search.steering import Line, Steering
from malpy.support.dice import Dice

_RANDOM_MOVES = 60
_LOOP_MOVES = 600
_ATTEMPTS = 4
_STALEMATE_ATTEMPTS = 8


@dataclass(frozen=True)
class GameMoment:
    """A position, and the play that led to it."""

    start: Position
    moves: tuple[Move, ...]
    position: Position

    def then(self, move: Move) -> "GameMoment":
        return GameMoment(self.start, (*self.moves, move), moving.after(self.position, move))


def moments(game: Game) -> list[GameMoment]:
    return [GameMoment(game.start, game.moves[:n], position) for n, position in enumerate(game.positions())]


def set_up(rules: Rules, seats: Seats, colours: Iterable[tuple[Field, Token]]) -> Position:
    return Position(rules.layout.bare_board().put_all(dict(colours)), seats)


def random_set_up(rules: Rules, players: int, dice: Dice) -> Position:
    seats = tuple(dice.shuffled(leader_tokens(players))[:players])
    troops = rules.colours(seats) * rules.troop(players)
    return set_up(rules, seats, zip(dice.shuffled(rules.start_fields), troops, strict=False))


def random_game(rules: Rules, players: int, dice: Dice) -> Game:
    """Every move is as likely as any other. An escape comes with many greys, so games move on briskly."""
    start = random_set_up(rules, players, dice)
    now, played = Round(rules, start), list[Move]()
    while len(played) < _RANDOM_MOVES and (legal := now.legal_moves()):
        played.append(dice.pick(legal))
        now = now.play(played[-1])
    return Game(rules, start, tuple(played))


@dataclass(frozen=True)
class Script:
    """A line of play from monkeys on the fields `taken`, before any has a colour."""

    rules: Rules
    taken: Sequence[Field]
    line: Line

    @property
    def escapes(self) -> int:
        return sum(isinstance(move, Escape) for move in self.line)

    def won_by(self, winner: Token, seats: Seats, escapes: int) -> Game:
        """Coloured so that the winner's last monkey is the one of that escape, if the line gets so far."""
        troop = self.rules.troop(len(seats))
        rivals = [colour for colour in seats if colour is not winner]
        ownerless = self.rules.colours(seats)[len(seats) :] * troop
        others = [*ownerless, *rivals * (troop - 1), *rivals]
        early = max(0, escapes - troop)
        colours = [*others[:early], *[winner] * troop, *others[early:]]
        return FaceDownGame(tuple(self.taken), tuple(self.line)).coloured(self.rules, seats, colours)

    def unfinished(self, seats: Seats) -> Game:
        return self.won_by(seats[0], seats, self.escapes + 1)


def _steerings(rules: Rules, players: int, dice: Dice) -> Iterator[tuple[list[Field], Steering]]:
    """Searches from different set-ups, where the start fields leave a choice."""
    tried = []
    for _ in range(_ATTEMPTS):
        taken = sorted(dice.shuffled(rules.start_fields)[: rules.monkeys_placed(players)])
        if taken not in tried:
            tried.append(taken)
            yield taken, Steering(rules, players, taken)


def race_for_the_forest(rules: Rules, players: int, dice: Dice) -> Script:
    """The line with the most escapes that can be found."""
    scripts = []
    for taken, steering in _steerings(rules, players, dice):
        scripts.append(Script(rules, taken, steering.to_the_last_escape()))
        if scripts[-1].escapes > len(taken) - players:
            break
    return max(scripts, key=lambda script: script.escapes)


def won_rounds(script: Script, players: int, dice: Dice) -> Iterator[Game]:
    """The shortest and the longest round that the script allows, won by the mover and by a rival."""
    escapes = [number for number, move in enumerate(script.line) if isinstance(move, Escape)]
    drawn = tuple(dice.shuffled(leader_tokens(players))[:players])
    for count, seats in ((script.rules.troop(players), usual_seats(players)), (len(escapes), drawn)):
        mover = escapes[count - 1] if 0 < count <= len(escapes) else 0
        for seat in (mover, mover + 1):
            yield script.won_by(seats[seat % players], seats, count)


def stuck_script(rules: Rules, players: int, dice: Dice, *, by_the_ban: bool = False) -> Script | None:
    """A line that leaves no legal jump."""
    steerings = cycle(_steerings(rules, players, dice))
    for wander, (taken, steering) in zip(range(_STALEMATE_ATTEMPTS), steerings, strict=False):
        line = steering.to_stalemate(by_the_ban=by_the_ban, dice=dice, wander=wander)
        if line is not None:
            return Script(rules, taken, line)
    return None


def void_script(rules: Rules, players: int, dice: Dice) -> Script | None:
    """A line that ends the round with no winner."""
    scripts = (find(rules, players, dice) for find in (stuck_script, looping_script))
    endings = (State.STUCK, State.REPEATED)
    return next((s for s in scripts if s and s.unfinished(usual_seats(players)).match.state in endings), None)


def rare_rounds(rules: Rules, dice: Dice) -> Iterator[Game]:
    """Rounds that end stuck, or in a shape that random play seldom makes."""
    for by_the_ban in (False, True) if rules.bans_return else (False,):
        if script := stuck_script(rules, rules.player_counts[0], dice, by_the_ban=by_the_ban):
            yield _played_on(script.unfinished(usual_seats(rules.player_counts[0])), dice)
    players = max(rules.player_counts, key=rules.monkeys_placed)
    taken, steering = next(_steerings(rules, players, dice))
    lines = [steering.to_fill(wanted) for wanted in _rows_to_fill(rules.layout)]
    for line in (*lines, steering.to_two_ways_out(), steering.to_a_grey_at_the_edge()):
        yield Script(rules, taken, line).unfinished(usual_seats(players))


def _rows_to_fill(layout: Layout) -> Iterator[Sequence[Field]]:
    """Two fields beside a stone, the longest line with and without its last field, and two before a gap."""
    longest = max(layout.lines, key=lambda line: (not set(line).isdisjoint(layout.stones), len(line)))
    for at in [number for number, field in enumerate(longest) if field in layout.stones][:1]:
        yield longest[max(0, at - 2) : at] or longest[1:3]
    yield from (longest[:-1], longest)
    for line in layout.lines:
        way = next((way for way in DIRECTIONS if line[1:2] == (line[0].step(way),)), None)
        if way and beyond_the_gap(line[-1].step(way), way):
            yield line[-2:]
            return


def _played_on(game: Game, dice: Dice) -> Game:
    """Where a player has to pass: with the pass, and the jump that it allows."""
    if game.match.legal_steps() != [Pass()]:
        return game
    jump = dice.pick(moving.legal_moves(moving.after(game.end, Pass()), game.rules))
    return Game(game.rules, game.start, (*game.moves, Pass(), jump))


def looping_script(rules: Rules, players: int, dice: Dice) -> Script | None:
    """A line that goes in a circle: until the round is void, or for a while if it never soon is."""
    taken, steering = next(_steerings(rules, players, dice))
    if found := steering.to_a_loop():
        opening, loop = found
        length = _LOOP_MOVES if rules.repetition else 10 * len(loop)
        line = list(islice(chain(opening, cycle(loop)), length))
        return Script(rules, taken, line)
    return None


def with_the_ban_lifted(moment: GameMoment, rules: Rules) -> Game | None:
    """The game continued by an escape after which the last jump can be taken back, if there is one."""
    last = moment.position.last
    if not isinstance(last, Jump):
        return None
    for move in moving.legal_moves(moment.position, rules):
        if not isinstance(move, Escape) or move.origin == last.landing:
            continue
        following = moment.then(move)
        if last.reversed() in moving.legal_jumps(following.position, rules):
            return Game(rules, following.start, following.moves)
    return None
