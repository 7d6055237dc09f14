"""What a Dask worker does with one job."""

import time
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import distributed

from wordhood.arrays import SCRATCH_FOLDER
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.checkpoints import RunState
from wordhood.runtime.cluster.transfer import Packer, unpack
from wordhood.runtime.memory import SHARE_OF_FREE, Budget
from wordhood.runtime.resources import CURRENT, Resources, assigned, open_device
from wordhood.runtime.workers import Workers


class RemoteJob(NamedTuple):
    """A function for a worker to call on each item, with the portable parts of `Resources`."""

    function: Any
    memory: int | None
    device: str
    folder: Path | None
    scope_folder: Path | None
    seconds_run: float
    """How long the run had lasted, which decides whether checkpoints are worth saving."""


def run_job(shared: str, packed_job: bytes, packed_item: bytes) -> tuple[bytes, list[str]]:
    """Returns the packed result and names of its checkpoints, and the files written for it."""
    job, item, folder = unpack(packed_job), unpack(packed_item), Path(shared)
    worker, checked_at = distributed.get_worker(), time.monotonic()
    limits = job.memory, SHARE_OF_FREE * (worker.memory_manager.memory_limit or 0)
    budget = _budget(min(filter(None, limits), default=None))
    run = RunState(started=checked_at - job.seconds_run)
    resources = Resources(budget=budget, folder=job.folder, scope_folder=job.scope_folder, run=run)

    def stop_if_abandoned(*_: Any) -> None:
        """Dask cannot interrupt a task, but the shared folder goes when the run ends."""
        nonlocal checked_at
        if time.monotonic() - checked_at > 1:
            checked_at = time.monotonic()
            if not folder.exists():
                raise CancelledError

    cores = int(worker.state.total_resources.get("cores", 0))
    with (
        open_device(job.device) as gpu,
        assigned(CURRENT, replace(resources, gpu=gpu)),
        assigned(SCRATCH_FOLDER, Path(worker.local_directory)),
        single_threaded_blas(),
        Workers(max(1, cores // worker.state.nthreads), stop_if_abandoned) as own,
    ):
        result, packer = job.function(item, own), Packer(folder)
        return packer.pack((result, run.names)), packer.files


@cache
def _budget(limit: float | None) -> Budget:
    """The budget that all the jobs of this process share."""
    return Budget(limit)
