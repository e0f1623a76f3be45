"""Progress of a long job, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from malpy.cli.call import Call
from malpy.support.budget import Budget, Progress
from malpy.support.messages import Message, message

_SECONDS_BETWEEN_LINES = 5.0


@contextmanager
def progress(call: Call, label: Message) -> Iterator[Progress]:
    """Gives `report(done, total)`: a live bar on a terminal, and elsewhere a line every few seconds."""
    if not sys.stderr or not sys.stderr.isatty():
        yield _line_reporter(call, label)
        return
    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with rich.Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(label.text(call.lang), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _line_reporter(call: Call, label: Message) -> Progress:
    clock, last_line = Budget(), 0.0

    def report(done: int, total: int | None) -> None:
        nonlocal last_line
        now = clock.spent
        if now - last_line < _SECONDS_BETWEEN_LINES:
            return
        last_line = now
        if total and done:
            seconds = round(now * max(0, total - done) / done)
            left = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
            call.warn(message("cli.progress_of", label=label, done=done, total=total, left=left))
        else:
            call.warn(message("cli.progress", label=label, done=done))

    return report
