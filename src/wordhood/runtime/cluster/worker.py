"""What a Dask worker does with one job."""

import time
from concurrent.futures import CancelledError
from functools import cache
from pathlib import Path
from typing import Any

import distributed

from wordhood.arrays import SCRATCH_FOLDER
from wordhood.runtime.blas import single_threaded_blas
from wordhood.runtime.checkpoints import Saving
from wordhood.runtime.cluster.transfer import Packer, unpack
from wordhood.runtime.memory import SHARE_OF_FREE, Budget
from wordhood.runtime.resources import CURRENT, Resources, setting
from wordhood.runtime.using import using
from wordhood.runtime.workers import Workers


def run(shared: str, common: bytes, parcel: bytes) -> tuple[bytes, list[str]]:
    """Returns the packed result and names of its checkpoints, and the files written for it."""
    (job, context), item, folder = unpack(common), unpack(parcel), Path(shared)
    worker, looked = distributed.get_worker(), time.monotonic()
    limits = context.pop("memory"), SHARE_OF_FREE * (worker.memory_manager.memory_limit or 0)
    budget = _budget(min(filter(None, limits), default=None))
    device, saving = context.pop("device"), Saving(started=looked - context.pop("age"))
    resources = Resources(budget=budget, saving=saving, **context)

    def stop_if_abandoned(*_: Any) -> None:
        """Dask cannot interrupt a task, but the shared folder goes when the run ends."""
        nonlocal looked
        if time.monotonic() - looked > 1:
            looked = time.monotonic()
            if not folder.exists():
                raise CancelledError

    cores = int(worker.state.total_resources.get("cores", 0))
    with (
        setting(CURRENT, resources),
        using(device=device),
        setting(SCRATCH_FOLDER, Path(worker.local_directory)),
        single_threaded_blas(),
        Workers(max(1, cores // worker.state.nthreads), stop_if_abandoned) as own,
    ):
        result, packer = job(item, own), Packer(folder)
        return packer.pack((result, saving.names)), packer.files


@cache
def _budget(limit: float | None) -> Budget:
    """One for all the jobs of this process."""
    return Budget(limit)
