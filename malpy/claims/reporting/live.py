"""Shows a run on standard error as it goes: a live table on a terminal, elsewhere a line now and then."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from malpy.claims import Status
from malpy.claims.running.needs import weighed
from malpy.claims.running.runner import RunProgress
from malpy.support.budget import Budget
from malpy.support.files import tell
from malpy.support.messages import Language, message, printable

if TYPE_CHECKING:
    from rich.table import Table

_STYLES = {Status.REFUTED: "bold red", Status.UNKNOWN: "yellow", Status.SKIPPED: "dim"}
_RECENT = 8
_SECONDS_BETWEEN_LINES = 15.0


@contextmanager
def watching(lang: Language) -> Iterator[Callable[[RunProgress], None]]:
    if not sys.stderr or not sys.stderr.isatty():
        yield _line_by_line(lang)
        return
    from rich.console import Console
    from rich.live import Live

    with Live(console=Console(stderr=True), transient=True, redirect_stdout=False) as live:
        yield lambda progress: live.update(_table(progress, lang))


def _count(progress: RunProgress, lang: Language) -> str:
    key = "verify.cross_checked_of" if progress.cross_checking else "verify.done_of"
    return message(key, done=len(progress.done), total=progress.total).text(lang)


def _line_by_line(lang: Language) -> Callable[[RunProgress], None]:
    pause = Budget(_SECONDS_BETWEEN_LINES)

    def show(progress: RunProgress) -> None:
        nonlocal pause
        if pause.is_over:
            pause = Budget(_SECONDS_BETWEEN_LINES)
            tell(_count(progress, lang))

    return show


def _table(progress: RunProgress, lang: Language) -> "Table":
    from rich.spinner import Spinner
    from rich.table import Table
    from rich.text import Text

    done = weighed({result.id: result for result in progress.done})
    ended = set(done)
    table = Table(box=None, show_header=False, caption=_count(progress, lang), caption_justify="left")
    for result in progress.done[-_RECENT:]:
        if progress.cross_checking or ended.issuperset(result.needs):
            status = (result if progress.cross_checking else done[result.id]).status
            word = Text(message(f"verify.{status}").text(lang), _STYLES.get(status, "green"))
        else:
            word = Text(message("verify.waiting").text(lang), "dim")
        table.add_row(
            word, Text(printable(result.id)), message("verify.seconds", n=result.seconds).text(lang)
        )
    for claim_id in progress.running:
        table.add_row(Spinner("dots"), Text(printable(claim_id)), "")
    return table
