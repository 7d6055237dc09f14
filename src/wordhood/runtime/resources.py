"""What work may use: a memory budget, a folder for checkpoints, a cluster and a GPU."""

import json
import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, Self

from wordhood.arrays import Array
from wordhood.errors import needing_extra
from wordhood.io.folders import checksum
from wordhood.runtime.checkpoints import Checkpoint, RunState
from wordhood.runtime.memory import Budget
from wordhood.version import software

if TYPE_CHECKING:
    from wordhood.runtime.gpu import Gpu


class Cluster(Protocol):
    """Other machines that run jobs."""

    slots: int
    """How many jobs can run at once."""
    memory: int | None
    """The bytes that a job may use on the smallest machine."""

    def require(self, array: Array) -> None:
        """Fail now, and not after hours, if the machines cannot see the file of this array."""

    def submitter(self, job: Any, resources: "Resources") -> Callable[[Any], Future[Any]]:
        """A function that starts `job(item, workers)` for an item, within these resources."""

    def result(self, future: Future[Any], still_waiting: Callable[[], None]) -> Any:
        """Wait for a job. Returns its result, and the names of the checkpoints that it used."""


@dataclass(frozen=True, kw_only=True)
class Resources:
    """Set by `using`, and handed to all code by `Workers`."""

    budget: Budget = field(default_factory=Budget)
    folder: Path | None = None
    """For checkpoints. It is wordhood's own, and is made when first needed."""
    scope_folder: Path | None = None
    """Within `folder`, for the checkpoints of the present `scope`."""
    cluster: Cluster | None = None
    gpu: "Gpu | None" = None
    run: RunState = field(default_factory=RunState)

    @property
    def device(self) -> str:
        return "gpu" if self.gpu else "cpu"

    def result(self, *key: Any) -> Checkpoint:
        """A checkpoint kept until the run is over. `key` is JSON values that fix its content."""
        return Checkpoint(self._entry(key), self.run)

    def checkpoint(self, *key: Any) -> Checkpoint:
        """A checkpoint for one step of the present `scope`. Outside a scope, it saves nothing."""
        return Checkpoint(_named(self.scope_folder, key), self.run)

    @contextmanager
    def scope(self, *key: Any) -> Iterator[Self]:
        """Resources for the piece of work that `key` identifies, whose checkpoints end with it."""
        inner = replace(self, scope_folder=self._entry(key))
        yield inner
        if inner.scope_folder:
            shutil.rmtree(inner.scope_folder, ignore_errors=True)

    def _entry(self, key: Any) -> Path | None:
        if path := _named(self.folder, key):
            self.run.names.add(path.name)
        return path


def _named(folder: Path | None, key: Any) -> Path | None:
    return folder and folder / checksum(json.dumps([key, software("numpy")]).encode())


CURRENT: ContextVar[Resources | None] = ContextVar("resources", default=None)


def current() -> Resources:
    return CURRENT.get() or Resources()


@contextmanager
def assigned(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    """Give a context variable this value for the length of a block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def open_device(device: str) -> Iterator["Gpu | None"]:
    if device == "cpu":
        yield None
        return
    with needing_extra("gpu"):
        from wordhood.runtime import gpu
    with gpu.opened() as card:
        yield card
