"""`using`, and the keywords that say where and on how many threads a function works."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Protocol

from wordhood.arrays import SCRATCH_FOLDER
from wordhood.errors import needing_extra
from wordhood.io.outputs import PathLike, claimed
from wordhood.keywords import public
from wordhood.options import Options, option
from wordhood.runtime.checkpoints import RunState
from wordhood.runtime.memory import Budget
from wordhood.runtime.progress import Progress, reporting
from wordhood.runtime.resources import CURRENT, Resources, assigned, current, open_device
from wordhood.runtime.work_folder import temporary_folder_is_memory, work_folder
from wordhood.runtime.workers import Workers


class DaskClient(Protocol):
    """Dask's `Client` or one of its cluster objects, described without importing Dask."""

    @property
    def dashboard_link(self) -> str: ...


@dataclass(frozen=True, kw_only=True)
class ThreadOptions(Options):
    threads: int | None = option(
        None, "Threads to use; all cores by default. The result is the same."
    )
    progress: bool | Progress = option(
        True, "Show a bar, or call a function with each stage's name and the share of it done."
    )

    @contextmanager
    def applied(self) -> Iterator[Workers]:
        with reporting(self.progress) as report, Workers(self.threads, report) as workers:
            yield workers


@dataclass(frozen=True, kw_only=True)
class DeviceOptions(Options):
    device: Literal["cpu", "gpu"] | None = option(
        None, "A gpu can run stable, svd, sgns, cbow and searches for many words' neighbours."
    )


@dataclass(frozen=True, kw_only=True)
class ResourceOptions(DeviceOptions):
    memory: int | str | None = option(
        None,
        "The most memory to use, such as 6GB; by default 75% of what is free. "
        "The result is the same.",
        flag=str,
    )
    cluster: str | DaskClient | None = option(
        None, "The address of a Dask scheduler to share the work. The result is the same.", flag=str
    )
    work_folder: PathLike | None = option(
        None,
        "Where to keep checkpoints, and files for the cluster; by default beside the output.",
        flag=Path,
    )


@dataclass(frozen=True, kw_only=True)
class WorkOptions(ResourceOptions, ThreadOptions):
    @contextmanager
    def applied(self) -> Iterator[Workers]:
        resources = {name: getattr(self, name) for name in ResourceOptions.names()}
        with using(**resources), super().applied() as workers:
            yield workers


@public
@contextmanager
def using(output: PathLike | None = None, /, *, options: ResourceOptions) -> Iterator[Resources]:
    """Run all of wordhood's work in a `with` block within these resources.

    Those that are not given stay as they were.

    Parameters
    ----------
    output
        A folder that the block writes. No other run may write it meanwhile, and checkpoints lie
        beside it until the block ends without an error.

    Examples
    --------
    >>> with wordhood.using(memory="2GB"):
    ...     vectors = wordhood.train("speeches", dim=20)
    """
    resources = current()
    if options.memory is not None:
        resources = replace(resources, budget=Budget(options.memory))
    with ExitStack() as stack:
        if options.work_folder is not None or output is not None:
            resources = _with_work_folder(resources, options.work_folder, output, stack)
        if options.device is not None:
            resources = replace(resources, gpu=stack.enter_context(open_device(options.device)))
        if options.cluster is not None:
            with needing_extra("cluster"):
                from wordhood.runtime.cluster.client import connect
            cluster = stack.enter_context(connect(options.cluster, resources.folder))
            resources = replace(resources, cluster=cluster)
        with assigned(CURRENT, resources):
            yield resources


def _with_work_folder(
    resources: Resources, chosen: PathLike | None, output: PathLike | None, stack: ExitStack
) -> Resources:
    if output is not None:
        stack.enter_context(claimed(Path(output).resolve()))
    run = RunState()
    folder = stack.enter_context(work_folder(chosen, output, run))
    # The disk of an output may be small, remote or synchronised.
    if chosen is not None or temporary_folder_is_memory():
        stack.enter_context(assigned(SCRATCH_FOLDER, next(filter(Path.exists, folder.parents))))
    return replace(resources, folder=folder, run=run)
