"""Against a real `dask scheduler` and two `dask worker` processes, on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support import planted_texts, python

import wordhood
from wordhood import Corpus, TrainingError, WordhoodError
from wordhood.corpus.tokenize import build, scan
from wordhood.runtime.using import using
from wordhood.runtime.workers import Workers
from wordhood.training import sample

distributed = pytest.importorskip("distributed")


def start(stack, folder, *arguments):
    options = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    options += "--scheduler-file", folder / "scheduler.json"
    log = stack.enter_context((folder / "log").open("a"))
    command = [sys.executable, "-m", "dask", *arguments, *options]
    process = stack.enter_context(subprocess.Popen(command, stderr=log, cwd=folder))
    stack.callback(process.kill)
    return process


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    with ExitStack() as stack:
        scheduler = start(stack, folder, "scheduler", "--port", "0")
        own = "--nthreads", "1", "--no-nanny", "--memory-limit", "2GB", "--local-directory", folder
        workers = [start(stack, folder, "worker", *own) for _ in range(2)]
        client = distributed.Client(
            scheduler_file=str(folder / "scheduler.json"), timeout=60, set_as_default=False
        )
        stack.enter_context(client).wait_for_workers(2, timeout=60)
        address = json.loads((folder / "scheduler.json").read_text())["address"]
        yield SimpleNamespace(client=client, address=address, workers=workers, scheduler=scheduler)


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def jobs_done(dask):
    """By each worker, so far."""
    return np.array(
        list(dask.client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    )


def same_files(one, other):
    return {f.name: f.read_bytes() for f in one.iterdir()} == {
        f.name: f.read_bytes() for f in other.iterdir()
    }


@pytest.mark.parametrize("options", [(), ("--historical",), ("--tokenizer", "builtins:str.split")])
def test_shards_of_text_give_the_same_corpus(dask, cli, tmp_path, monkeypatch, options):
    monkeypatch.setattr(build, "BATCH_BYTES", 4000)
    monkeypatch.setattr(scan, "_SHARD_BYTES", 10_000)
    (tmp_path / "texts").mkdir()
    for number, text in enumerate([*planted_texts(12), "", "Größe, Grö-\nße! ſo"]):
        (tmp_path / "texts" / f"{number}.txt").write_text(text.title(), "utf-8")
    assert cli("prepare", "texts", "-o", "here", *options).status == 0
    before = jobs_done(dask)
    assert cli("prepare", "texts", "-o", "there", "--cluster", dask.address, *options).status == 0
    assert (jobs_done(dask) > before).all()
    assert same_files(tmp_path / "here", tmp_path / "there")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["here", "texts", "there"]


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("ppmi", {"subsample_mode": "dirty", "subsample": 0.01}),
        ("glove", {"dim": 8, "epochs": 1}),
        ("stable", {"dim": 8}),
    ],
)
def test_shards_of_counts_give_the_same_model(dask, planted, monkeypatch, method, options):
    monkeypatch.setattr(sample, "_LOAD_TOKENS", 6000)
    wordhood.train(planted, method, **options).save("here")
    before = jobs_done(dask)
    there = wordhood.train(planted, method, cluster=dask.client, **options)
    assert (jobs_done(dask) > before).all()
    there.save("there")
    assert same_files(*map(Path, ("here", "there")))
    assert dask.client.status == "running"


def test_replicates_of_a_stored_corpus_are_the_same(dask, cli, addresses, tmp_path):
    addresses.where("year>=1990").save("corpus")
    command = "train", "corpus", "--dim", 16, "--replicates", 4, "-o"
    assert cli(*command, "here").status == 0
    before = jobs_done(dask)
    assert cli(*command, "there", "--cluster", dask.address).status == 0
    assert (jobs_done(dask) > before).all()
    assert same_files(tmp_path / "here", tmp_path / "there")


def test_sweep_cells_are_the_same(dask, cli, texts_folder):
    pairs = [f"a{n} {letter}{n + 1} {9 * (letter == 'a')}" for n in range(15) for letter in "ab"]
    Path("pairs.txt").write_text("\n".join(pairs))
    command = "sweep", texts_folder, "--on", "pairs.txt", "--dim", 8, "--window", "1,2,3", "--json"
    here, before = cli(*command), jobs_done(dask)
    there = cli(*command, "-o", "there", "--cluster", dask.address, "--memory", "1GB")
    assert (jobs_done(dask) - before).sum() == 1 + 3
    assert here.rows
    assert there.rows == here.rows


def test_periods_and_null_runs_are_the_same(dask, cli, addresses):
    addresses.where("year>=2000").save("corpus")
    command = "change", "corpus", "--period", 10, "--compare", "procrustes", "--controls", 2
    command += "--dim", 8, "--min-count", 300, "--period-count", 50, "-o"
    assert cli(*command, "here").status == 0
    before = jobs_done(dask)
    assert cli(*command, "there", "--cluster", dask.address).status == 0
    assert (jobs_done(dask) - before).sum() >= 3 + 2
    assert same_files(Path("here"), Path("there"))


def test_a_corpus_that_workers_cannot_see_is_an_error_before_training(dask, planted):
    planted.save("corpus")
    corpus, stages = Corpus.load("corpus"), []
    Path("corpus").rename("moved")
    with pytest.raises(WordhoodError, match=r"cannot see .*tokens\.npy"):
        wordhood.train(corpus, "sgns", cluster=dask.client, progress=lambda *s: stages.append(s))
    assert not stages


def test_long_jobs_that_share_much_data_are_spread_too(dask):
    data = np.ones(3_000_000)

    def job(item, own):
        time.sleep(0.7)
        return os.getpid(), data[item]

    with using(cluster=dask.client), Workers() as workers:
        assert len(set(workers.jobs(job, range(5), stage="", at_once=1))) == 2


def test_an_error_in_a_job_comes_back_as_it_is(dask):
    def fail(item, own):
        raise TrainingError(f"No luck with {item}.")

    with using(cluster=dask.client), Workers() as workers:
        with pytest.raises(TrainingError, match="No luck with 0"):
            list(workers.jobs(fail, range(9), stage="", at_once=1))
        with pytest.raises(WordhoodError, match="cannot be sent"):
            list(workers.jobs(fail, [threading.Lock()], stage="", at_once=1))


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{}", "wrong://127.0.0.1:{}", ""])
def test_an_unreachable_scheduler_is_a_quick_error(cli, texts_folder, monkeypatch, address):
    monkeypatch.setattr("wordhood.runtime.cluster.client._CONNECT_SECONDS", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = address.format(closed.getsockname()[1])
        done = cli("train", texts_folder, "-o", "model", "--cluster", address)
    assert done.status == 1
    assert ("Cannot reach" if address else "must be an address") in done.err
    assert not any(Path().iterdir())


def test_another_version_on_one_worker_is_an_error(dask, planted):
    def pretend(version):
        sys.modules["wordhood.version"].VERSION = version

    one = list(dask.client.nthreads())[:1]
    dask.client.run(pretend, "0.0.1", workers=one)
    try:
        with pytest.raises(WordhoodError, match=r"has wordhood 0\.0\.1, but this is wordhood"):
            wordhood.train(planted, cluster=dask.client)
    finally:
        dask.client.run(pretend, wordhood.__version__, workers=one)


@pytest.mark.skipif(sys.platform != "linux", reason="Needs /proc")
def test_a_folder_that_workers_cannot_see_is_an_error(dask):
    from wordhood.runtime.cluster.client import connect

    # This path leads each process to its own working folder.
    unshared = Path("/proc/self/cwd")
    with pytest.raises(WordhoodError, match=r"cannot see.*--work-folder"):
        connect(dask.client, unshared).__enter__()
    assert not any(Path().iterdir())


def test_nothing_stays_in_a_work_folder_not_even_a_killed_runs_texts(dask, planted, tmp_path):
    from wordhood.runtime import checkpoints
    from wordhood.runtime.cluster import client as cluster

    with cluster._shared_folder(tmp_path / ".wordhood.work") as abandoned:
        pass
    abandoned.mkdir(parents=True)
    (abandoned / "text").write_text("private")
    with using(cluster=dask.client, work_folder=tmp_path) as resources:
        resources.run.started -= checkpoints.LEAST_SECONDS
        wordhood.train(planted, dim=8, replicates=2)
        assert len(list(resources.folder.glob("[0-9a-f]*"))) == 3
    assert not list(tmp_path.iterdir())


def test_without_dask_the_error_names_the_extra(texts_folder):
    script = "import sys; sys.modules['dask'] = None; from wordhood.cli.main import main; main()"
    done = python("-c", script, "train", texts_folder, "-o", "model", "--cluster", "127.0.0.1:1")
    assert (done.returncode, "wordhood[cluster]" in done.stderr) == (1, True)


def test_losing_a_worker_changes_nothing_and_losing_the_rest_is_an_error(
    dask, planted, monkeypatch
):
    """This must be the last test that uses the cluster."""
    options, killed = {"dim": 16, "epochs": 40, "replicates": 6}, []

    def kill_a_busy_worker(stage, share):
        if stage == "Training replicates" and share and not killed:
            state = lambda dask_worker: (os.getpid(), len(dask_worker.state.executing))  # noqa: E731
            busy = [pid for pid, tasks in dask.client.run(state).values() if tasks]
            killed.extend(worker for worker in dask.workers if worker.pid in busy[:1])
            for worker in killed:
                worker.kill()

    there = wordhood.train(
        planted, "sgns", cluster=dask.address, progress=kill_a_busy_worker, **options
    )
    assert len(killed) == 1
    here = wordhood.train(planted, "sgns", **options)
    assert there.replicates.directions.tobytes() == here.replicates.directions.tobytes()

    monkeypatch.setattr("wordhood.runtime.cluster.client._SECONDS_WITHOUT_WORKERS", 0.5)
    for lost, message in ((dask.workers, "no workers for"), ([dask.scheduler], "Dask scheduler")):
        with using(cluster=dask.address):
            for process in lost:
                process.kill()
            with pytest.raises(WordhoodError, match=message):
                Corpus.from_texts(["One two."])
