"""Runs Sphinx on the book's sources, in a worker: it keeps its language and directives in global state."""

import errno
import gc
import io
import os
import re
from pathlib import Path

from malpy.support.errors import MalpyError
from malpy.support.messages import excerpt, message
from malpy.support.workers import Worker

_LOG_LIMIT = 4000
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def build(sources: Path, site: Path, config: dict[str, object]) -> None:
    """Raises `OSError` if the disk had no room, and `MalpyError` if, say, an example in `spec/` is wrong."""
    with Worker() as worker:
        complaints = worker.submit(_run_sphinx, sources, site, config).result()
    # Sphinx turns a failed write into a warning or an error of its own, so only its text tells the cause.
    for number in map(int, re.findall(r"\[Errno (\d+)", complaints)):
        if number in _NO_ROOM:
            raise OSError(number, os.strerror(number))
    if cause := " ".join(complaints.replace(f"{sources}{os.sep}", "").split()):
        raise MalpyError(message("docs.failed", cause=excerpt(cause, _LOG_LIMIT)))


def _run_sphinx(sources: Path, site: Path, config: dict[str, object]) -> str:
    """Gives every warning and error."""
    gc.set_threshold(100_000)  # Sphinx makes many objects that live long, and they need not be swept often
    from sphinx.application import Sphinx
    from sphinx.util.console import nocolor
    from sphinx.util.docutils import patch_docutils

    from malpy.publish.book.polish_search import PolishSearch

    nocolor()
    log = io.StringIO()
    try:
        with patch_docutils(sources):  # or the user's own docutils.conf would be read
            app = Sphinx(sources, None, site, sources / ".trees", "html", config, status=None, warning=log)
            app.add_search_language(PolishSearch)
            app.build()
    except Exception as error:
        log.write(f"{type(error).__name__}: {error}")
    return log.getvalue()
