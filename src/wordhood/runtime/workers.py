"""Runs independent tasks on threads, in a way that never changes their results.

Tasks are cut by the data, not by the thread count, and results come back in order. Tasks are
short, so Ctrl-C takes effect between them.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from copy import copy
from functools import partial
from typing import Any, Self, TypeVar

from wordhood.options import checked
from wordhood.runtime.blas import follow_blas_limit
from wordhood.runtime.memory import Budget
from wordhood.runtime.progress import Progress, silent
from wordhood.runtime.resources import Resources, current

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 1024


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """The threads, resources, progress callback and stop signal of one piece of work.

    A context manager. The resources are its parent's, or else those of the `using` block around it.
    """

    def __init__(
        self, threads: int | None = None, progress: Progress = silent, parent: Self | None = None
    ) -> None:
        threads = available_cores() if threads is None else threads
        self.threads: int = checked("threads", threads, int, 1, MAX_THREADS)
        self.resources: Resources = parent.resources if parent else current()
        self._progress = progress
        self._parent = parent
        self._stopped = False
        self._last_report: tuple[str, float | None] = "Reading", None
        self._pool = ThreadPoolExecutor(self.threads, thread_name_prefix="wordhood")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._stopped = True
        # After a failure, running tasks end by themselves at their next check.
        self._pool.shutdown(wait=failure is None, cancel_futures=True)

    @property
    def keywords(self) -> dict[str, Any]:
        """The keywords that make a public function use this thread count and progress bar."""
        return {"threads": self.threads, "progress": self._progress}

    @property
    def budget(self) -> Budget:
        return self.resources.budget

    @contextmanager
    def scope(self, *key: Any) -> Iterator[Self]:
        """The same threads, with checkpoints apart from all others. See `Resources.scope`."""
        inner = copy(self)
        with self.resources.scope(*key) as inner.resources:
            inner._parent = self
            yield inner

    def check(self) -> None:
        """Raise if this work, or the work that it is part of, has been given up."""
        if self._stopped:
            raise CancelledError
        if self._parent:
            self._parent.check()

    def report(self, stage: str, share: float | None) -> None:
        self.check()
        self._last_report = stage, share
        self._progress(stage, share)

    def pulse(self) -> None:
        """Repeat the last report, to show that work goes on."""
        self.report(*self._last_report)

    def map(self, task: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield results in order, reading `items` only a little ahead."""
        if self.threads == 1:
            for item in items:
                self.check()
                yield task(item)
        else:
            yield from self._in_order(
                partial(self.start, task), items, _result, lambda: self.threads
            )

    def spread(
        self,
        job: Callable[[Item, "Workers"], Result],
        items: Iterable[Item],
        still_waiting: Callable[[], None],
    ) -> Iterator[Result]:
        """Like `map`, but on the cluster."""
        cluster = self.resources.cluster
        assert cluster
        start = cluster.submitter(job, self.resources)

        def result(future: Future[Any]) -> Result:
            found, checkpoints = cluster.result(future, still_waiting)
            self.resources.run.names |= checkpoints
            return found

        return self._in_order(start, items, result, lambda: max(cluster.slots, 1))

    def _in_order(
        self,
        start: Callable[[Item], Future[Result]],
        items: Iterable[Item],
        result: Callable[[Future[Result]], Result],
        slots: Callable[[], int],
    ) -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        try:
            for item in items:
                self.check()
                pending.append(start(item))
                while len(pending) > 2 * slots():
                    yield result(pending.popleft())
            while pending:
                yield result(pending.popleft())
        finally:
            for future in pending:
                future.cancel()

    def run(self, task: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        """All results, in order. The calling thread works too, which suits many brief tasks."""
        results: list[Any] = [None] * len(items)
        unclaimed = deque(range(len(items)))

        def drain() -> None:
            try:
                while True:
                    self.check()
                    try:
                        position = unclaimed.popleft()
                    except IndexError:
                        return
                    results[position] = task(items[position])
            finally:
                unclaimed.clear()

        helpers = [self.start(drain) for _ in range(min(self.threads, len(items)) - 1)]
        drain()
        for helper in helpers:
            if not helper.cancel():
                _result(helper)
        return results

    def jobs(
        self,
        job: Callable[[Item, "Workers"], Result],
        items: Sequence[Item],
        *,
        stage: str,
        at_once: int,
    ) -> Iterator[Result]:
        """Run long independent jobs side by side, on the cluster if there is one. In order.

        Without one, up to `at_once` share out the threads. A job should use only the `Workers`
        that it is given, and return what it finds.
        """
        at_once = 1 if self.resources.gpu else max(1, min(at_once, self.threads, len(items)))
        finished = 0

        def still_working(*_: object) -> None:
            self.report(stage, finished / len(items))

        def run_job(item: Item) -> Result:
            with Workers(self.threads // at_once, still_working, parent=job_threads) as own:
                return job(item, own)

        with Workers(at_once, parent=self) as job_threads:
            remote = self.resources.cluster and len(items)
            results = (
                job_threads.spread(job, items, still_working)
                if remote
                else job_threads.map(run_job, items)
            )
            for result in results:
                finished += 1
                still_working()
                yield result

    def wait_for(self, task: Callable[..., Result], *arguments: Any) -> Result:
        """Run one long call on another thread, so that this one still hears Ctrl-C."""
        return _result(self.start(task, *arguments))

    def start(self, task: Callable[..., Result], *arguments: Any) -> Future[Result]:
        """Run one task in the background."""

        def call() -> Result:
            follow_blas_limit()
            return task(*arguments)

        try:
            return self._pool.submit(copy_context().run, call)
        except RuntimeError as error:
            self.check()  # A pool that has been shut down refuses in the same way.
            raise MemoryError(f"There is no room for another thread: {error}") from error


def _result(future: Future[Result]) -> Result:
    # On Windows, an untimed wait does not hear Ctrl-C.
    while not future.done():
        wait([future], timeout=0.1)
    return future.result()
