"""Runs the jobs of `Workers` on a Dask cluster. Dask schedules them, and redoes those it loses."""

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
from wordhood.io.locks import locked
from wordhood.runtime.cluster.transfer import ClusterError, Packer, unpack
from wordhood.version import VERSION

_CONNECT_SECONDS = 5
_SECONDS_WITHOUT_WORKERS = 30
_SMALL_JOB_BYTES = 1 << 24
_RESUME = "Run the same again to resume."


@contextmanager
def connect(cluster: Any, folder: Path | None) -> Iterator["Cluster"]:
    """`cluster` is an address, or Dask's client or cluster. Files are shared within `folder`."""
    with ExitStack() as stack:
        if not isinstance(cluster, distributed.Client):
            cluster = stack.enter_context(_client(cluster))
        yield Cluster(cluster, stack.enter_context(_shared_folder(folder or Path.cwd())))


@contextmanager
def _shared_folder(parent: Path) -> Iterator[Path]:
    """It holds copies of the texts, so those that killed runs left are removed too."""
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


class Cluster:
    def __init__(self, client: Any, shared: Path) -> None:
        self._client, self._shared, self._packer = client, shared, Packer(shared)
        self._executor = client.get_executor(pure=False)
        self._visit = _visitor(VERSION, str(shared))
        with self._talking():
            complaints = client.run(self._visit, on_error="ignore")
        for complaint in filter(None, complaints.values()):
            raise ClusterError(complaint)
        self._staffed = time.monotonic()
        self._look()
        if not self.slots:
            notify("The cluster has no workers yet.")

    def require(self, array: Array) -> None:
        """Fail now, and not after hours, if the workers cannot see the file of this array."""
        if isinstance(mapping_of(array), FileMapping):
            with self._talking():
                self._client.run(_try_unpacking, self._packer.pack(array))

    def starter(self, job: Any, context: Any) -> Callable[[Any], Future[Any]]:
        """A function that starts `job` on an item. `context` is for `remote.run`."""
        common = self._packer.pack((job, context))
        # As a task of its own, a large job is sent only once. A small one is better sent with each
        # item, since Dask at first places all work where its input already is.
        if len(common) > _SMALL_JOB_BYTES:
            with self._talking():
                common = self._client.submit(bytes, common, pure=False)

        def start(item: Any) -> Future[Any]:
            parcel = self._packer.pack(item)
            with self._talking():
                return self._executor.submit(self._visit, common, parcel)

        return start

    def result(self, future: Future[Any], still_waiting: Callable[[], None]) -> Any:
        self._staffed = time.monotonic()
        while not wait([future], timeout=0.5).done:
            still_waiting()
            self._look()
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

    def _look(self) -> None:
        with self._talking():
            workers = self._client.scheduler_info(n_workers=-1).get("workers", {}).values()
        self.slots = sum(worker["nthreads"] for worker in workers)
        """How many jobs can run at once."""
        shares = [w["memory_limit"] // w["nthreads"] for w in workers if w["memory_limit"]]
        self.memory: int | None = min(shares, default=None)
        """What the worst-off of them may use."""
        if self.slots:
            self._staffed = time.monotonic()
        elif time.monotonic() - self._staffed > _SECONDS_WITHOUT_WORKERS:
            raise ClusterError(
                f"The cluster has had no workers for {_SECONDS_WITHOUT_WORKERS} s. Start some "
                f"with dask worker. {_RESUME}"
            )

    @contextmanager
    def _talking(self) -> Iterator[None]:
        lost = ClusterError(f"The connection to the Dask scheduler is closed. {_RESUME}")
        if self._client.status != "running":
            raise lost
        try:
            # A large vocabulary makes a large task, which is as it should be.
            with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
                yield
        except (OSError, CancelledError, distributed.client.ClosedClientError) as error:
            raise lost from error


def _try_unpacking(parcel: bytes) -> None:
    unpack(parcel)


def _visitor(version: str, shared: str) -> Callable[..., Any]:
    """Being local, the function is sent whole, so it runs even where wordhood is missing."""

    def wordhood_job(*parcels: bytes) -> Any:
        """A complaint about the worker, or else the outcome of the job if there is one."""
        import importlib
        import os
        import socket

        worker, found = f"A Dask worker on {socket.gethostname()}", "no wordhood"
        with suppress(ImportError):
            found = f"wordhood {importlib.import_module('wordhood').__version__}"
        if found != f"wordhood {version}":
            return f"{worker} has {found}, but this is wordhood {version}. Install the same there."
        if not os.access(shared, os.W_OK):
            return (
                f"{worker} cannot see, or cannot write to, {shared}. Give a folder that all "
                "machines share as --work-folder (work_folder= in Python)."
            )
        if parcels:
            return importlib.import_module("wordhood.runtime.cluster.worker").run(shared, *parcels)
        return None

    return wordhood_job
