"""Runs the jobs of `Workers` on a Dask cluster. Dask schedules them, and redoes those it loses."""

import os
import secrets
import shutil
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import dask
import distributed

from wordhood.arrays import Array, FileMapping, mapping_of
from wordhood.errors import OptionError, StorageError, notify, writing
from wordhood.io.folders import checksum
from wordhood.io.outputs import locked
from wordhood.runtime.cluster.transfer import ClusterError, Packer, unpack
from wordhood.runtime.cluster.worker import RemoteJob
from wordhood.runtime.resources import Cluster, Resources
from wordhood.version import VERSION

_CONNECT_SECONDS = 5
_SECONDS_WITHOUT_WORKERS = 30
_SMALL_JOB_BYTES = 1 << 24
_RESUME = "Run the same again to resume."


@contextmanager
def connect(cluster: Any, folder: Path | None) -> Iterator[Cluster]:
    """`cluster` is an address, or Dask's client or cluster. Files are shared within `folder`."""
    with ExitStack() as stack:
        if not isinstance(cluster, distributed.Client):
            cluster = stack.enter_context(_client(cluster))
        yield DaskCluster(cluster, stack.enter_context(_shared_folder(folder or Path.cwd())))


@contextmanager
def _shared_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder for all machines. It holds texts, so those of killed runs are removed."""
    # Some file systems show a lock only on the machine that holds it.
    prefix = f".wordhood-{checksum(socket.gethostname().encode())[:8]}"
    for other in parent.glob(prefix + "[0-9a-f]" * 16):
        with suppress(StorageError), locked(other) as is_abandoned:
            if is_abandoned:
                shutil.rmtree(other, ignore_errors=True)
    shared = parent / f"{prefix}{secrets.token_hex(8)}"
    with locked(shared):
        with writing(parent):
            shared.mkdir(parents=True)
        try:
            yield shared
        finally:
            shutil.rmtree(shared, ignore_errors=True)


def _client(address: Any) -> Any:
    if not (isinstance(address, str | distributed.deploy.Cluster) and address):
        raise OptionError(f"cluster must be an address or a Dask client, got {address!r}.")
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise ClusterError(
            f"Cannot reach a Dask scheduler at {address} ({error}). Check that it is running, "
            "and give the address that it printed, such as tcp://node1:8786."
        ) from None


class DaskCluster(Cluster):
    def __init__(self, client: Any, shared: Path) -> None:
        self._client, self._shared, self._packer = client, shared, Packer(shared)
        self._executor = client.get_executor(pure=False)
        self._task = _remote_task(VERSION, str(shared))
        with self._connected():
            complaints = client.run(self._task, on_error="ignore")
        for complaint in filter(None, complaints.values()):
            raise ClusterError(complaint)
        self._had_workers_at = time.monotonic()
        self._count_workers()
        if not self.slots:
            notify("The cluster has no workers yet.")

    def require(self, array: Array) -> None:
        if isinstance(mapping_of(array), FileMapping):
            with self._connected():
                self._client.run(_try_unpacking, self._packer.pack(array))

    def submitter(self, job: Any, resources: Resources) -> Callable[[Any], Future[Any]]:
        remote = RemoteJob(
            job,
            memory=resources.budget.given,
            device=resources.device,
            folder=resources.folder,
            scope_folder=resources.scope_folder,
            seconds_run=time.monotonic() - resources.run.started,
        )
        packed_job = self._packer.pack(remote)
        # As a task of its own, a large job is sent only once. A small one is better sent with each
        # item, since Dask at first places all work where its input already is.
        if len(packed_job) > _SMALL_JOB_BYTES:
            with self._connected():
                packed_job = self._client.submit(bytes, packed_job, pure=False)

        def start(item: Any) -> Future[Any]:
            packed_item = self._packer.pack(item)
            with self._connected():
                return self._executor.submit(self._task, packed_job, packed_item)

        return start

    def result(self, future: Future[Any], still_waiting: Callable[[], None]) -> Any:
        self._had_workers_at = time.monotonic()
        while not wait([future], timeout=0.5).done:
            still_waiting()
            self._count_workers()
        try:
            outcome = future.result()
        except distributed.KilledWorker:
            raise ClusterError(
                "Several workers died at the same job, probably for lack of memory. Give "
                f"them more, or lower --memory. {_RESUME}"
            ) from None
        except CancelledError:
            raise ClusterError(f"The Dask scheduler went away, or gave up. {_RESUME}") from None
        if isinstance(outcome, str):
            raise ClusterError(outcome)
        return unpack(*outcome)

    def _count_workers(self) -> None:
        with self._connected():
            workers = self._client.scheduler_info(n_workers=-1).get("workers", {}).values()
        self.slots = sum(worker["nthreads"] for worker in workers)
        shares = [w["memory_limit"] // w["nthreads"] for w in workers if w["memory_limit"]]
        self.memory = min(shares, default=None)
        if self.slots:
            self._had_workers_at = time.monotonic()
        elif time.monotonic() - self._had_workers_at > _SECONDS_WITHOUT_WORKERS:
            raise ClusterError(
                f"The cluster has had no workers for {_SECONDS_WITHOUT_WORKERS} s. Start some "
                f"with dask worker. {_RESUME}"
            )

    @contextmanager
    def _connected(self) -> Iterator[None]:
        lost = ClusterError(f"The connection to the Dask scheduler is closed. {_RESUME}")
        if self._client.status != "running":
            raise lost
        try:
            # A large vocabulary makes a large task, which is as it should be.
            with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
                yield
        except (OSError, CancelledError, distributed.client.ClosedClientError) as error:
            raise lost from error


def _try_unpacking(packed: bytes) -> None:
    unpack(packed)


def _remote_task(version: str, shared: str) -> Callable[..., Any]:
    """The function that Dask calls. Being local, it is sent whole, and runs without wordhood."""

    def wordhood_job(*job_and_item: bytes) -> Any:
        """Say why this worker is unfit, or else run the job if one is given."""
        worker, found = f"A Dask worker on {socket.gethostname()}", "no wordhood"
        with suppress(ImportError):
            from wordhood.version import VERSION

            found = f"wordhood {VERSION}"
        if found != f"wordhood {version}":
            return f"{worker} has {found}, but this is wordhood {version}. Install the same there."
        if not os.access(shared, os.W_OK):
            return (
                f"{worker} cannot see, or cannot write to, {shared}. Give a folder that all "
                "machines share as --work-folder (work_folder= in Python)."
            )
        from wordhood.runtime.cluster.worker import run_job

        return run_job(shared, *job_and_item) if job_and_item else None

    return wordhood_job
