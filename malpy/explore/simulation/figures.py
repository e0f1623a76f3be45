"""A simulation's figures in words, for the terminal and the chart."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from malpy.explore.intervals import Rate, Spread, rounded
from malpy.support.messages import Language, Message, message

if TYPE_CHECKING:
    from malpy.explore.simulation.simulate import Simulation


def setting_line(result: "Simulation") -> Message:
    bots = result.bots if len(set(result.bots)) > 1 else result.bots[:1]
    facts = {"rounds": result.rounds, "players": len(result.bots), "bots": bots, "seed": result.seed}
    return message("simulate.setting_partial" if result.partial else "simulate.setting", **facts)


def measure_label(name: str, result: "Simulation") -> Message:
    if name.startswith("seat-"):
        seat = int(name.removeprefix("seat-"))
        return message("simulate.seat_wins", seat=seat, bot=result.bots[seat - 1])
    return message(f"simulate.{name}", cap=result.max_moves)


def table(result: "Simulation", lang: Language) -> Iterator[str]:
    """A row for each measure and a column for each rule set."""
    sides = result.sides
    cells = {name: [_rate(side.rates()[name]) for side in sides] for name in result.outcomes.rates()}
    cells["length"] = [_mean(side.length) for side in sides]
    cells["range"] = [_range(side.length) for side in sides]
    if not any(side.rules.repetition for side in sides):
        del cells["repeated"]  # these rules have no such ending, which a rate would not say
    apart = result.differences()
    rows = [
        [measure_label(name, result).text(lang), *(cell.text(lang) for cell in row), "*" * (name in apart)]
        for name, row in cells.items()
    ]
    if result.against:
        rows.insert(0, ["", "A", "B", ""])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "   ".join(map(str.ljust, row, widths)).rstrip()


def notes(result: "Simulation") -> Iterator[Message]:
    yield message("simulate.note_intervals")
    if any(not rate.count for side in result.sides for rate in (*side.wins, side.stuck, side.dead)):
        yield message("simulate.note_zero", rounds=result.rounds)
    if any(side.capped.count for side in result.sides):
        yield message("simulate.note_capped", cap=result.max_moves)
    if undecided := sum(side.dead.unknown for side in result.sides):
        yield message("simulate.note_undecided", count=undecided)
    if any(side.repeated.count for side in result.sides):
        yield message("simulate.note_repeated")
    if len(result.bots) > 2 and any(side.rules.crazy for side in result.sides):
        yield message("simulate.note_first_round")
    if result.against:
        yield message("simulate.note_apart" if result.differences() else "simulate.note_alike")


def _rate(rate: Rate) -> Message:
    low, high = rate.interval()
    low, share, high = rounded(100 * low, 100 * (rate.share or 0), 100 * high)
    key = "simulate.rate" if 0 < rate.count < rate.trials else "simulate.rate_at_edge"
    return message(key, count=rate.count, rounds=rate.trials, share=share, low=low, high=high)


def _mean(length: Spread) -> Message:
    if length.mean is None:
        return message("simulate.none_ended")
    if interval := length.interval():
        return message("simulate.mean", mean=length.mean, low=max(0, interval[0]), high=interval[1])
    return message("simulate.mean_of_few", mean=length.mean)


def _range(length: Spread) -> Message:
    if not length.counts:
        return message("simulate.none_ended")
    low, median, high = map(length.quantile, (0, 0.5, 1))
    return message("simulate.marks", low=low, median=median, high=high)
