"""The one place that says where, and within what, work runs. `Workers` hands it to all code."""

import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, cast

from wordhood.arrays import SCRATCH_FOLDER
from wordhood.errors import OptionError
from wordhood.io.folders import PathLike, checksum, claimed
from wordhood.options import Options, option
from wordhood.runtime.checkpoints import Checkpoint, Saving, temporary_folder_is_memory, work_folder
from wordhood.runtime.memory import Budget
from wordhood.version import software

if TYPE_CHECKING:
    from wordhood.runtime.cluster.client import Cluster
    from wordhood.runtime.gpu import Gpu

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, kw_only=True)
class DeviceOptions(Options):
    device: Literal["cpu", "gpu"] | None = option(
        None, "A gpu can run sgns, cbow, svd and searches for many words' neighbours."
    )


@dataclass(frozen=True, kw_only=True)
class ResourceOptions(DeviceOptions):
    memory: Any = option(
        None,
        "The most memory to use, such as 6GB; by default 75% of what is free. "
        "The result is the same.",
        flag=str,
    )
    cluster: Any = option(
        None, "The address of a Dask scheduler to share the work. The result is the same.", flag=str
    )
    work_folder: Any = option(
        None,
        "Where to keep checkpoints, and files for the cluster; by default beside the output.",
        flag=Path,
    )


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


def takes_resources(function: Function) -> Function:
    """Let a function with `**settings` also take the keywords of `using`."""

    @wraps(function)
    def call(*arguments: Any, **settings: Any) -> Any:
        own = {name: settings.pop(name) for name in ResourceOptions.names() if name in settings}
        with using(**own):
            return function(*arguments, **settings)

    return cast(Function, call)


@contextmanager
def using(output: PathLike | None = None, /, **settings: Any) -> Iterator[Resources]:
    """Run all of wordhood's work in this block with these `ResourceOptions`.

    Those not given stay as they were. If the block writes an `output`, no other run may meanwhile,
    and its checkpoints lie beside that by default. They go if the block ends without an error.
    """
    options, resources = ResourceOptions.of(settings), current()
    if options.memory is not None:
        resources = replace(resources, budget=Budget(options.memory))
    with ExitStack() as stack:
        if options.work_folder is not None or output is not None:
            resources = _with_work_folder(resources, options.work_folder, output, stack)
        if options.device == "gpu":
            gpu = stack.enter_context(import_extra("wordhood.runtime.gpu", "gpu").opened())
            resources = replace(resources, gpu=gpu)
        elif options.device == "cpu":
            resources = replace(resources, gpu=None)
        if options.cluster is not None:
            connect = import_extra("wordhood.runtime.cluster.client", "cluster").connect
            cluster = stack.enter_context(connect(options.cluster, resources.folder))
            resources = replace(resources, cluster=cluster)
        with setting(CURRENT, resources):
            yield resources


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise OptionError(
            f"This needs {error.name}, which is not installed. Install it with: "
            f"pip install 'wordhood[{extra}]'"
        ) from None


@contextmanager
def setting(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def _with_work_folder(
    resources: Resources, chosen: PathLike | None, output: PathLike | None, stack: ExitStack
) -> Resources:
    if output is not None:
        stack.enter_context(claimed(Path(output).resolve()))
    saving = Saving()
    folder = stack.enter_context(work_folder(chosen, output, saving))
    # The disk of an output may be small, remote or synchronised.
    if chosen is not None or temporary_folder_is_memory():
        stack.enter_context(setting(SCRATCH_FOLDER, next(filter(Path.exists, folder.parents))))
    return replace(resources, folder=folder, saving=saving)
