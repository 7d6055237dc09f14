"""The one place that says where, and within what, work runs. `Workers` hands it to all code."""

import json
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from wordhood.io.folders import checksum
from wordhood.runtime.checkpoints import Checkpoint, Saving
from wordhood.runtime.memory import Budget
from wordhood.version import software

if TYPE_CHECKING:
    from wordhood.runtime.cluster.client import Cluster
    from wordhood.runtime.gpu import Gpu


@dataclass(frozen=True, kw_only=True)
class Resources:
    budget: Budget = field(default_factory=Budget)
    folder: Path | None = None
    """For checkpoints. It is wordhood's own, and is made when first needed."""
    scope_folder: Path | None = None
    cluster: "Cluster | None" = None
    gpu: "Gpu | None" = None
    saving: Saving = field(default_factory=Saving)

    @property
    def device(self) -> str:
        return "gpu" if self.gpu else "cpu"

    def for_cluster(self) -> dict[str, Any]:
        """What a job takes with it to another machine."""
        return {
            "memory": self.budget.given,
            "age": time.monotonic() - self.saving.started,
            "device": self.device,
            "folder": self.folder,
            "scope_folder": self.scope_folder,
        }

    def result(self, *key: Any) -> Checkpoint:
        """Kept until the whole run is over. `key` is JSON values that fix the content."""
        return Checkpoint(self._entry(key), self.saving)

    def checkpoint(self, *key: Any) -> Checkpoint:
        """For a step of the work in `scope`. Outside a scope, it saves nothing."""
        return Checkpoint(_named(self.scope_folder, key), self.saving)

    @contextmanager
    def scope(self, *key: Any) -> Iterator[Self]:
        """For the one piece of work that `key` fixes. Its checkpoints go when it is finished."""
        inner = replace(self, scope_folder=self._entry(key))
        yield inner
        if inner.scope_folder:
            shutil.rmtree(inner.scope_folder, ignore_errors=True)

    def _entry(self, key: Any) -> Path | None:
        if path := _named(self.folder, key):
            self.saving.names.add(path.name)
        return path


def _named(folder: Path | None, key: Any) -> Path | None:
    return folder and folder / checksum(json.dumps([key, software("numpy")]).encode())


CURRENT: ContextVar[Resources | None] = ContextVar("resources", default=None)


def current() -> Resources:
    return CURRENT.get() or Resources()


@contextmanager
def setting(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)
