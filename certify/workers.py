"""Running one function over many tasks: in this process, on this machine's cores, or on a Dask cluster."""

import math
import queue
import signal
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from certify.kernel.errors import InputError
from certify.memory import collect_rarely

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 1024
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's to handle
    collect_rarely()


@dataclass
class Workers:
    """Use as `with Workers(jobs, scheduler) as workers: for index, result in workers.run(f, tasks): ...`.

    Local processes start only once this one has worked alone for `alone_seconds`, and as much work seems
    to be left. A cluster is waited for, when it does not answer or has no worker, for `patience_seconds`.
    """

    jobs: int | None = None  # None: every core
    scheduler: str | None = None
    alone_seconds: float = 1.5
    patience_seconds: float = 10.0
    _pool: Any = field(default=None, init=False, repr=False)
    _client: Any = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        if self.jobs is not None and not (isinstance(self.jobs, int) and 1 <= self.jobs <= MAX_JOBS):
            raise InputError(f"--jobs must be a whole number from 1 to {MAX_JOBS}")

    def __enter__(self) -> Self:
        if self.scheduler is not None:
            self._client = _connect(self.scheduler, self.patience_seconds)
        return self

    def __exit__(self, *_: object) -> None:
        self._stop_processes()
        if self._client is not None:
            self._client.close(timeout=self.patience_seconds)
            self._client = None

    def run(
        self, function: Callable[[Task], Result], tasks: Sequence[Task], deadline: float = math.inf
    ) -> Generator[tuple[int, Result], None, None]:
        """Yields (index of the task, its result) as tasks finish, and raises what a task raises.

        At `deadline`, a `time.monotonic()`, it stops with the rest undone; a task that is running in this
        process finishes first. Leaving the loop early drops the rest too.
        """
        if self.scheduler is not None:
            yield from self._on_cluster(function, tasks, deadline)
            return
        started = time.monotonic()
        for index, task in enumerate(tasks):
            now = time.monotonic()
            if now >= deadline:
                return
            left = len(tasks) - index
            seems_long = (now - started) * min(1, left / max(index, 1)) >= self.alone_seconds
            if self.jobs != 1 and left > 1 and (seems_long or self._pool is not None):
                yield from self._on_processes(function, tasks, index, deadline)
                return
            yield index, function(task)

    def _on_processes(
        self, function: Callable[[Task], Result], tasks: Sequence[Task], start: int, deadline: float
    ) -> Iterator[tuple[int, Result]]:
        # Unlike multiprocessing, loky never runs the user's main script again in a worker.
        import loky

        if self._pool is None:
            self._pool = loky.ProcessPoolExecutor(
                min(self.jobs or loky.cpu_count(), len(tasks) - start),
                timeout=60,
                initializer=_start_worker,
                env=_ONE_THREAD,
            )
        futures = {self._pool.submit(function, tasks[index]): index for index in range(start, len(tasks))}
        try:
            yield from _as_finished(futures, deadline, lambda: None)
        finally:
            if futures:
                self._stop_processes()

    def _stop_processes(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=True)
            self._pool = None

    def _on_cluster(
        self, function: Callable[[Task], Result], tasks: Sequence[Task], deadline: float
    ) -> Iterator[tuple[int, Result]]:
        from distributed.client import FutureCancelledError

        client, last_seen = self._client, time.monotonic()

        def require_workers() -> None:
            nonlocal last_seen
            if client.status == "running" and client.nthreads():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > self.patience_seconds:
                raise InputError(f"the Dask scheduler at {self.scheduler} has no workers")

        futures: dict[Any, int] = {}
        try:
            with warnings.catch_warnings(action="ignore"):  # Dask warns of any large argument
                # The function may carry data. As a task's result it travels once, and outlives a lost worker.
                shared = client.submit(_Parcel.opened, _Parcel(function), pure=False)
                for index, task in enumerate(tasks):
                    futures[client.submit(_call, shared, _Parcel(task), pure=False)] = index
            yield from _as_finished(futures, deadline, require_workers)
        except (FutureCancelledError, ConnectionError) as error:
            raise InputError(f"lost the Dask scheduler at {self.scheduler}") from error
        finally:
            for future in futures:
                future.release()


class _Parcel:
    """Keeps Dask from reading tuples, lists and strings in an argument as parts of its own task graph."""

    def __init__(self, content: Any) -> None:
        self.content = content

    def opened(self) -> Any:
        return self.content


def _call(function: Callable[[Any], Result], task: _Parcel) -> Result:
    return function(task.content)


def _as_finished(
    futures: dict[Any, int], deadline: float, while_waiting: Callable[[], None]
) -> Iterator[tuple[int, Any]]:
    """Removes each future from `futures` as its result is yielded."""
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    for future in list(futures):
        future.add_done_callback(finished.put)
    while futures and (remaining := deadline - time.monotonic()) > 0:
        try:
            future = finished.get(timeout=min(remaining, 0.5))
        except queue.Empty:
            while_waiting()
        else:
            yield futures.pop(future), future.result()


def _connect(address: str, seconds: float) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask; install it with: pip install 'dask[distributed]'") from None
    try:
        if not address.strip():
            raise ValueError("the address is empty")
        return Client(address, timeout=seconds, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
