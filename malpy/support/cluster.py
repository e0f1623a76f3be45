"""A Dask cluster as the place where pieces run. Dask itself reruns the pieces of a lost worker."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from malpy.support.budget import Budget
from malpy.support.cache import source_digest
from malpy.support.errors import InputError, WorkError
from malpy.support.messages import excerpt, message

CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60
_POLL_SECONDS = 1
_CODE = ("malpy", "malpy.spec")
_CLIENT_LOG = logging.getLogger("distributed.client")


class Cluster:
    def __init__(self, address: str) -> None:
        self._address = excerpt(str(address))
        self._client = _connect(address)
        self.size = 1
        _CLIENT_LOG.addFilter(_is_not_a_traceback)
        try:
            self._wait_for_workers()
            self._require_the_same_malpy()
        except BaseException:
            self.close()
            raise

    def submit(self, work: Callable[[Any], Any], piece: Any) -> Any:
        if self._client.status != "running":
            raise self._lost()
        return self._client.submit(_done_by_the_same_code, _our_code(), work, piece, pure=False)

    def result(self, future: Any) -> Any:
        from distributed import KilledWorker

        while True:
            try:
                return future.result(timeout=_POLL_SECONDS)
            except TimeoutError:
                self._wait_for_workers()
            except KilledWorker:
                raise WorkError(message("pieces.workers_die")) from None
            except (CancelledError, OSError):
                raise self._lost() from None

    def close(self) -> None:
        self._client.close()
        _CLIENT_LOG.removeFilter(_is_not_a_traceback)

    def _lost(self) -> WorkError:
        return WorkError(message("pieces.scheduler_lost", address=self._address))

    def _wait_for_workers(self) -> None:
        patience = Budget(SECONDS_WITHOUT_WORKERS)
        while not (threads := self._threads()):
            if patience.is_over:
                facts = {"address": self._address, "seconds": SECONDS_WITHOUT_WORKERS}
                raise WorkError(message("pieces.no_workers", **facts))
            time.sleep(_POLL_SECONDS / 5)
        self.size = threads

    def _threads(self) -> int:
        if self._client.status != "running":
            raise self._lost()
        try:
            return sum(self._client.nthreads().values())
        except OSError:
            raise self._lost() from None

    def _require_the_same_malpy(self) -> None:
        """Other code could give other results for the same seed, even under the same version number."""
        for worker, theirs in self._client.run(source_digest, *_CODE, on_error="return").items():
            if isinstance(theirs, str | ImportError) and theirs != _our_code():
                raise InputError(message("pieces.other_malpy", worker=worker))


def _our_code() -> str:
    return source_digest(*_CODE)


def _done_by_the_same_code(code: str, work: Callable[[Any], Any], piece: Any) -> Any:
    """Runs on a worker, which may have joined the cluster after the others were checked."""
    if code != _our_code():
        from distributed import get_worker

        raise InputError(message("pieces.other_malpy", worker=get_worker().address))
    return work(piece)


def _is_not_a_traceback(entry: logging.LogRecord) -> bool:
    """Dask logs one for a lost scheduler, which we report in a sentence."""
    return not entry.exc_info


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(message("pieces.no_dask")) from None
    if not isinstance(address, str) or not address.rpartition(":")[2].isdecimal():
        # Given nothing that it can use, Dask would start a cluster or guess a host.
        raise InputError(message("pieces.bad_address", given=excerpt(str(address))))
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        facts = {"address": excerpt(address), "seconds": CONNECT_SECONDS}
        raise InputError(message("pieces.no_answer", **facts)) from None
    except (ValueError, TypeError, RuntimeError):
        raise InputError(message("pieces.bad_address", given=excerpt(address))) from None
