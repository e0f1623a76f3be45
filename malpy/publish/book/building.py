"""Runs Sphinx on the book's sources, in a worker: it keeps its language and directives in global state."""

import errno
import os
import re
import tempfile
from pathlib import Path

from malpy.support.errors import MalpyError
from malpy.support.messages import excerpt, message
from malpy.support.workers import Worker

_LOG_LIMIT = 4000
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class BuildError(MalpyError):
    """Sphinx refused the rulebook, as it does when an example in `spec/` is wrong."""


def build(sources: Path, site: Path) -> None:
    """Raises `OSError` if the disk had no room."""
    with Worker(capture=True) as worker:
        code = worker.submit(_run_sphinx, sources, site).result()
    if not code:
        return
    # Sphinx turns a failed write into a warning or a traceback, so only its text tells the cause.
    for number in map(int, re.findall(r"(?:\[Errno |OSError\()(\d+)", worker.output)):
        if number in _NO_ROOM:
            raise OSError(number, os.strerror(number))
    log = worker.output.rpartition("\nTraceback\n=========")[2]  # a crash begins with a list of versions
    lines = [line.strip().removeprefix(f"{sources}{os.sep}") for line in log.splitlines()]
    cause = " ".join(filter(None, lines)) or str(code)
    raise BuildError(message("docs.failed", cause=excerpt(cause, _LOG_LIMIT)))


def _run_sphinx(sources: Path, site: Path) -> int:
    from sphinx.cmd.build import main

    tempfile.tempdir = str(sources)  # so that the log of a crash is removed with them
    options = ["--fail-on-warning", "--nitpicky", "--quiet", "--no-color"]
    return main([*options, f"--doctree-dir={sources / '.trees'}", str(sources), str(site)])
