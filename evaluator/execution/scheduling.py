"""Run plain functions on this machine's threads, or on a Dask cluster."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from strandline.common.errors import StrandlineError
from strandline.common.machine import Resources

T = TypeVar("T")

CONNECT_SECONDS = 5
_FEWEST_THREADS = 4
_QUIET_SECONDS = 2  # short work shows no progress bar
_thread = threading.local()


def run_tasks(
    functions: Sequence[Callable[[], T]], resources: Resources, title: str = ""
) -> list[T]:
    """Call the functions on this process's threads. Results come in the same order."""
    with _threads(resources.workers) as pool:
        futures = [pool.submit(function) for function in functions]
        for future in counted(as_completed(futures), len(futures), title, resources):
            future.result()  # the first fault ends them all
    return [future.result() for future in futures]


def stop_if_abandoned() -> None:
    """A long task calls this between its steps, or Ctrl-C would wait for its end."""
    if (abandoned := getattr(_thread, "abandoned", None)) and abandoned.is_set():
        raise CancelledError


@contextmanager
def _threads(count: int) -> Iterator[ThreadPoolExecutor]:
    abandoned = threading.Event()
    with ThreadPoolExecutor(count, "", partial(setattr, _thread, "abandoned", abandoned)) as pool:
        try:
            yield pool
        finally:
            abandoned.set()
            pool.shutdown(cancel_futures=True)


class Cluster:
    """A connection to a scheduler."""

    def __init__(self, client: Any) -> None:
        self._client = client
        # A batch system's workers may still be waiting in its queue.
        self.threads = max(sum(client.nthreads().values()), _FEWEST_THREADS)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """A future. Futures among the arguments arrive as their results."""
        return self._client.submit(function, *arguments, pure=False, retries=1)

    def share(self, value: Any) -> Any:
        """A future of a value that many jobs need, so that it travels to each worker once."""
        return self.submit(partial(_itself, value))

    def results(self, futures: list[Any], resources: Resources, title: str) -> Iterator[Any]:
        """In order. It empties the list, so that the workers can drop each result."""
        results = (_result(futures.pop(0)) for _ in range(len(futures)))
        return counted(results, len(futures), title, resources)


def _itself(value: Any) -> Any:
    return value


def _result(future: Any) -> Any:
    from distributed import KilledWorker
    from distributed.comm import CommClosedError

    try:
        return future.result()
    except KilledWorker as error:
        raise StrandlineError(
            "One job ended several workers in a row, most likely for lack of memory. "
            "Give each worker thread more than --memory."
        ) from error
    except (CommClosedError, CancelledError) as error:
        raise StrandlineError(
            "The Dask scheduler stopped or dropped the work. Finished runs are kept: "
            "run the command again."
        ) from error


@contextmanager
def cluster_of(resources: Resources | None) -> Iterator[Cluster | None]:
    if resources is None or resources.scheduler is None:
        yield None
        return
    with _client(resources.scheduler) as client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # a fine grid's maps
        yield Cluster(client)


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise StrandlineError("--scheduler needs the package `distributed`. Install it.") from error
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StrandlineError(
            f"No Dask scheduler answers at {address} ({error}). Check --scheduler."
        ) from error


def counted(results: Iterator[T], total: int, title: str, resources: Resources) -> Iterator[T]:
    with _progress(total, title, resources) as tick:
        for result in results:
            tick()
            yield result


@contextmanager
def _progress(total: int, title: str, resources: Resources) -> Iterator[Callable[[], object]]:
    if not (resources.progress and title):
        yield lambda: None
        return
    from tqdm import tqdm

    with tqdm(total=total, desc=title, delay=_QUIET_SECONDS, leave=False, unit="") as bar:
        yield bar.update
