"""A simulation's figures in words, for the terminal."""

from collections.abc import Iterator, Sequence

from malpy.explore.intervals import Rate, Spread, rounded
from malpy.explore.simulation.simulation import Simulation
from malpy.support.messages import Language, Message, fill, message


def table(result: Simulation, lang: Language) -> Iterator[str]:
    """A row for each measure and a column for each rule set."""
    sides, labels, apart = result.sides, result.labels(), result.differences()
    cells = {name: [label, *(_rate(side.rates()[name]) for side in sides)] for name, label in labels.items()}
    cells["length"] = [message("simulate.length"), *(_mean(side.length) for side in sides)]
    cells["range"] = [message("simulate.range"), *(_range(side.length) for side in sides)]
    rows = [[*(cell.text(lang) for cell in row), "*" * (name in apart)] for name, row in cells.items()]
    return _aligned([["", "A", "B", ""], *rows] if result.against else rows)


def table_of_counts(results: Sequence[Simulation], lang: Language) -> Iterator[str]:
    """A row for each number of players, and for each rule set."""
    labels = results[-1].labels(with_bots=False) | {"length": message("simulate.column_length")}
    labels["capped"] = message("simulate.column_capped")
    rows = [[label.text(lang) for label in (message("simulate.column_players"), *labels.values())]]
    for result in results:
        for letter, side in zip(("A", "B") if result.against else ("",), result.sides, strict=True):
            cells = {
                name: fill("{n:.1%}", {"n": rate.share or 0}, lang) for name, rate in side.rates().items()
            }
            cells["length"] = (
                "" if side.length.mean is None else fill("{n:.1f}", {"n": side.length.mean}, lang)
            )
            starred = (cells.get(name, "") + "*" * (name in result.differences()) for name in labels)
            rows.append([f"{len(result.bots)} {letter}", *starred])
    return _aligned(rows)


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def notes(results: Sequence[Simulation], *, in_rows: bool = False) -> Iterator[Message]:
    """For the simulations of one run. Those `in_rows` were shown without their intervals."""
    first, sides = results[0], [side for result in results for side in result.sides]
    if in_rows:
        rates = [rate for side in sides for rate in side.rates().values()]
        widest = max(abs(end - (rate.share or 0)) for rate in rates for end in rate.interval())
        yield message("simulate.note_rows", points=rounded(0, 0, 100 * widest, digits=2)[-1])
    else:
        yield message("simulate.note_intervals")
    if any(not rate.count for side in sides for rate in (*side.wins, side.stuck, side.dead)):
        yield message("simulate.note_zero", rounds=first.rounds)
    if any(side.capped.count for side in sides):
        yield message("simulate.note_capped", cap=first.max_moves)
    if undecided := sum(side.dead.unknown for side in sides):
        yield message("simulate.note_undecided", count=undecided)
    if any(side.repeated.count for side in sides):
        yield message("simulate.note_repeated")
    if any(len(side.wins) > 2 and side.rules.crazy for side in sides):
        yield message("simulate.note_first_round")
    if first.against and not any(result.can_differ for result in results):
        yield message("simulate.note_cannot_differ")
    elif first.against:
        is_apart = any(result.differences() for result in results)
        yield message("simulate.note_apart" if is_apart else "simulate.note_alike")


def _rate(rate: Rate) -> Message:
    low, share, high = rate.in_per_cent()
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
