"""The `malpy` command. Each module in `commands/` parses its arguments, calls the API and prints."""

import gc
import os
import sys
from collections.abc import Sequence

CRASHED = 70
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    termination = None
    try:
        # Imported here, so that an early Ctrl-C is quiet too.
        from malpy.cli.dispatch import dispatch
        from malpy.support.interrupts import Termination

        if argv is None:  # the process is ours, and makes little garbage that needs the collector
            gc.freeze()
            gc.set_threshold(20_000)
        termination = Termination()
        with termination:
            return dispatch(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return termination.exit_code if termination else INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except Exception:
        sys.excepthook(*sys.exc_info())
        return CRASHED  # Python's own code for a crash is 1, which here means "no"
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Python flushes once more as it exits, and would complain."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
