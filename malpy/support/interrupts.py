"""Stopping early without leaving a mess or losing what was finished."""

import atexit
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_REQUESTS_TO_END = tuple(
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
)
_SECONDS_TO_NOTICE = 2
_SECONDS_TO_CLEAN_UP = 15


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a long job. `partial` is the result for the part that was finished."""

    def __init__(self, partial: Any) -> None:
        super().__init__()
        self.partial = partial


@contextmanager
def keeping(finished_part: Callable[[], object]) -> Iterator[None]:
    """Ctrl-C inside becomes `Interrupted` with `finished_part()`, unless that is None."""
    try:
        yield
    except KeyboardInterrupt:
        if (partial := finished_part()) is None:
            raise
        raise Interrupted(partial) from None


class Termination:
    """While it is entered, SIGTERM and SIGHUP act as Ctrl-C does, so that every `with` block cleans up.

    This is for the command line only: a library leaves signals to the program that uses it.
    """

    def __init__(self) -> None:
        self.exit_code = 128 + signal.SIGINT
        self._noticed = threading.Event()
        self._undo = ExitStack()

    def __enter__(self) -> None:
        if threading.current_thread() is not threading.main_thread():
            return
        # One that is ignored, as under `nohup`, stays ignored.
        ours = [number for number in _REQUESTS_TO_END if signal.getsignal(number) is signal.SIG_DFL]
        for number in ours:
            signal.signal(number, self._interrupt)
            self._undo.callback(signal.signal, number, signal.SIG_DFL)
        if os.name == "posix":
            atexit.register(self._die_of_the_signal)
            self._undo.callback(atexit.unregister, self._die_of_the_signal)
            reading, writing = os.pipe()
            os.set_blocking(writing, False)
            self._undo.callback(os.close, writing)
            self._undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(writing))
            threading.Thread(target=self._watch, args=(reading, ours), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        if not self._noticed.is_set():  # or else a repeated signal could still cut the last steps short
            self._undo.close()

    def _interrupt(self, number: int, _: object) -> None:
        if not self._noticed.is_set():  # `timeout`, for one, sends it twice
            self._noticed.set()
            self.exit_code = 128 + number
            raise KeyboardInterrupt

    def _die_of_the_signal(self) -> None:
        """Whoever sent it can then tell that we were stopped, and did not fail."""
        signal.signal(self.exit_code - 128, signal.SIG_DFL)
        signal.raise_signal(self.exit_code - 128)

    def _watch(self, pipe: int, ours: list[int]) -> None:
        """Python runs no handler during a long call into a solver, and we must end all the same."""
        with os.fdopen(pipe, "rb", buffering=0) as signals:
            while received := signals.read(1):
                if received[0] in ours:
                    if self._noticed.wait(_SECONDS_TO_NOTICE):
                        time.sleep(_SECONDS_TO_CLEAN_UP)
                    os._exit(128 + received[0])
