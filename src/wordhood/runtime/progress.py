"""Progress reports, and the bar that shows them unless the caller takes them."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Progress = Callable[[str, float | None], None]
"""Called, from any thread, with a stage's name and the share of it done (None if unknown)."""

on_compilation: Callable[[], None] = lambda: None  # noqa: E731
"""Called whenever a kernel turns out not to be cached. A front end may replace it."""

_QUIET_SECONDS = 1.0
_LOG_SECONDS = 10.0


def silent(stage: str, share: float | None) -> None:
    """Ignore a report."""


@contextmanager
def reporting(progress: bool | Progress) -> Iterator[Progress]:
    """Turn a `progress` argument into a callback: a bar, silence, or the caller's own."""
    if not isinstance(progress, bool):
        yield progress
    elif not progress:
        yield silent
    else:
        bar = _Bar()
        try:
            yield bar.update
        finally:
            bar.close()


class _Bar:
    """Appears once work proves long. A log file gets an occasional line instead."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._lock = threading.Lock()
        self._live: Any = None
        self._stage = ""

    def update(self, stage: str, share: float | None) -> None:
        with self._lock:
            if time.monotonic() < self._due:
                return
            if sys.stderr.isatty() or "ipykernel" in sys.modules:
                self._draw(stage, share)
            else:
                print(stage if share is None else f"{stage}: {share:.0%}", file=sys.stderr)
                self._due = time.monotonic() + _LOG_SECONDS

    def close(self) -> None:
        with self._lock:
            self._due = float("inf")
            if self._live:
                self._live.stop()

    def _draw(self, stage: str, share: float | None) -> None:
        if self._live is None:
            import rich.console
            import rich.progress

            # Plain terminal codes, which notebooks show too; rich's own would need ipywidgets.
            console = rich.console.Console(stderr=True, force_terminal=True, force_jupyter=False)
            self._live = rich.progress.Progress(
                console=console, transient=True, redirect_stdout=False, refresh_per_second=4
            )
            self._live.start()
        if stage != self._stage:
            for task in self._live.task_ids:
                self._live.remove_task(task)
            self._stage = stage
            self._live.add_task(stage, total=None if share is None else 1)
        self._live.update(self._live.task_ids[0], completed=share or 0)
