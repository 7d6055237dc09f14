"""Holds BLAS to one thread, since its sums depend on how many it has.

Some builds keep one limit for the process and others one for each thread, so both are set.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_lock = threading.Lock()
_users = 0
_original: list[tuple[Any, int]] = []


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Overlapping users share the limit, and the last one to leave lifts it."""
    from threadpoolctl import ThreadpoolController

    global _users
    with _lock:
        if not _users:
            libraries = ThreadpoolController().select(user_api="blas").lib_controllers
            _original[:] = [(library, library.num_threads) for library in libraries]
        _users += 1
    try:
        follow_blas_limit()
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                for library, threads in _original:
                    _set_threads(library, threads)


def follow_blas_limit() -> None:
    """Apply the limit, if one is held, to the calling thread."""
    with _lock:
        for library, _ in _original if _users else ():
            _set_threads(library, 1)


def _set_threads(library: Any, threads: int) -> None:
    # threadpoolctl ignores all but the thread that set OpenBLAS's limit first, unless cleared.
    clear = getattr(library, "clear_controlling_thread", lambda force: None)
    clear(force=True)
    library.set_num_threads(threads)
    clear(force=False)
