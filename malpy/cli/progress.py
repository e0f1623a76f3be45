"""Progress of a long job, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from malpy.cli.call import Call
from malpy.support.messages import Message, message

Report = Callable[[int, int | None], None]
_SECONDS_BETWEEN_LINES = 5.0


@contextmanager
def progress(call: Call, label: Message) -> Iterator[Report]:
    """Gives `report(done, total)`: a live bar on a terminal, and elsewhere a line every few seconds."""
    if not sys.stderr.isatty():
        yield _line_reporter(call, label)
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(label.text(call.lang), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _line_reporter(call: Call, label: Message) -> Report:
    began = last_line = time.monotonic()

    def report(done: int, total: int | None) -> None:
        nonlocal last_line
        now = time.monotonic()
        if now - last_line < _SECONDS_BETWEEN_LINES:
            return
        last_line = now
        if total and done:
            seconds = round((now - began) * max(0, total - done) / done)
            left = f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
            call.warn(message("cli.progress_of", label=label, done=done, total=total, left=left))
        else:
            call.warn(message("cli.progress", label=label, done=done))

    return report
