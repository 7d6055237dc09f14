import errno
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from support import python

import wordhood
from wordhood import Notice
from wordhood.arrays import mapping_of
from wordhood.runtime import checkpoints, memory
from wordhood.training import sample
from wordhood.vectors.space import dense

EAGERLY = (
    "from wordhood.runtime import checkpoints\n"
    "checkpoints.LEAST_SECONDS, checkpoints.BYTES_PER_SECOND = 0, 1e15\n"
    "from wordhood.cli.main import main\nmain()"
)


class Killed(BaseException):
    pass


@pytest.fixture
def run(planted, tmp_path, monkeypatch):
    """Trains with a checkpoint at every chance, and dies after so many. Says how many it wrote."""
    monkeypatch.setattr(checkpoints, "LEAST_SECONDS", 0)
    monkeypatch.setattr(checkpoints, "BYTES_PER_SECOND", 1e15)
    monkeypatch.setattr(sample, "_LOAD_TOKENS", 10_000)
    write_parts = checkpoints.write_parts

    def train(method, dying_after=None, corpus=planted, **options):
        written = []

        def write(*arguments):
            write_parts(*arguments)
            written.append(1)
            if len(written) == dying_after:
                raise Killed

        monkeypatch.setattr(checkpoints, "write_parts", write)
        try:
            vectors = wordhood.train(corpus, method, work_folder=tmp_path, **options)
        except Killed:
            return None, len(written)
        parts = [dense(vectors.matrix), vectors.contexts, vectors.singular_values]
        parts += [vectors.subwords and vectors.subwords.matrix]
        parts += [vectors.replicates and vectors.replicates.directions]
        return [vectors.provenance, *(p.tobytes() for p in parts if p is not None)], len(written)

    return train


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("sgns", {"epochs": 3, "dim": 8}),
        ("fasttext", {"epochs": 1, "dim": 8, "replicates": 1, "architecture": "cbow"}),
        ("cw", {"epochs": 2, "dim": 8, "hidden": 8, "window": 2}),
        ("glove", {"epochs": 2, "dim": 8}),
        ("ppmi", {"replicates": 3}),
    ],
)
def test_a_resumed_run_does_only_the_rest_and_gives_the_same_bytes(
    run, tmp_path, monkeypatch, method, options
):
    monkeypatch.setattr(memory, "_USABLE_SHARE", 0)  # So counting goes by shard.
    whole, steps = run(method, threads=1, **options)
    for done in (2, steps * 2 // 3, steps):
        assert run(method, done, threads=1, **options) == (None, done)
        with pytest.warns(Notice) as notices:
            assert run(method, threads=2, **options) == (whole, steps - done)
        assert "Resuming" in str(notices[0].message)
        assert not list(tmp_path.iterdir())


def test_the_svd_resumes_in_the_middle_of_its_iterations(run, addresses):
    options = {"corpus": addresses.where("year>=1950"), "dim": 20, "min_count": 20}
    whole, steps = run("svd", **options)
    assert steps > 6
    run("svd", steps - 3, **options)
    resumed, rest = run("svd", **options)
    assert resumed == whole
    assert rest <= 4


def test_checkpoints_of_other_work_or_damaged_ones_are_not_used(run, planted, tmp_path):
    options = {"epochs": 2, "dim": 8}
    whole = run("sgns", **options)
    run("sgns", 5, seed=2, **options)
    run("cbow", 5, **options)
    run("sgns", 5, corpus=wordhood.Corpus.from_tokens(list(planted.sentences())[1:]), **options)
    assert run("sgns", **options) == whole
    shutil.rmtree(tmp_path / ".wordhood.work")
    for damage in (lambda data: data[:-9], lambda data: b"?" + data[1:], lambda data: b""):
        run("sgns", 5, **options)
        (file,) = (path for path in tmp_path.rglob("*") if path.is_file())
        file.write_bytes(damage(file.read_bytes()))
        assert run("sgns", **options) == whole


def test_arrays_of_any_shape_survive_a_checkpoint(tmp_path):
    parts = {"a": np.zeros((0, 3), np.int16), "b": np.eye(3).T[:2], "c": [1, None, 2**100, 0.1]}
    checkpoints.write_parts(tmp_path / "file", parts)
    np.testing.assert_equal(checkpoints.read_parts(tmp_path / "file"), parts)


def test_the_same_command_resumes_after_being_killed(planted, tmp_path):
    planted.save(tmp_path / "corpus")
    options = "--method", "sgns", "--dim", "16", "--epochs", "30", "--replicates", "3"
    command = ["-c", EAGERLY, "train", tmp_path / "corpus", *options, "-o"]
    assert python(*command, tmp_path / "unbroken").returncode == 0
    work = tmp_path / ".broken.work"
    for entries in (1, 3):
        process = subprocess.Popen([sys.executable, *command, tmp_path / "broken"])
        while process.poll() is None and len(list(work.glob("*"))) < entries:
            time.sleep(0.001)
        process.kill()
        assert process.wait() != 0
    assert "Resuming" in python(*command, tmp_path / "broken").stderr
    for file in (tmp_path / "unbroken").iterdir():
        assert file.read_bytes() == (tmp_path / "broken" / file.name).read_bytes()
    assert not work.exists()


def test_a_run_leaves_the_checkpoints_of_others_in_a_shared_work_folder(run, tmp_path):
    options = {"epochs": 2, "dim": 8}
    whole, steps = run("sgns", **options)
    run("sgns", 5, **options)
    run("ppmi")
    assert run("sgns", **options) == (whole, steps - 5)
    assert not list(tmp_path.iterdir())


def test_outputs_of_one_name_do_not_share_checkpoints(tmp_path):
    places = []
    for parent in "ab":
        with wordhood.using(tmp_path / parent / "model", work_folder=tmp_path) as resources:
            places.append(resources.folder)
    assert places[0] != places[1]
    assert not list(tmp_path.iterdir())


def test_only_checkpoints_are_removed_from_the_work_folder(cli, texts_folder, tmp_path):
    (tmp_path / ".out.work").mkdir()
    (tmp_path / ".out.work" / "notes.txt").write_text("mine")
    (tmp_path / ".out.work" / ("0" * 32)).write_text("a stale checkpoint")
    assert cli("prepare", texts_folder, "-o", tmp_path / "out").status == 0
    assert [path.name for path in (tmp_path / ".out.work").iterdir()] == ["notes.txt"]


def test_a_checkpoint_that_cannot_be_written_costs_one_notice_and_leaves_nothing(
    planted, tmp_path, monkeypatch
):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def stop_at_the_end(stage, share):
        if stage == "Training replicates" and share == 1:
            raise Killed

    monkeypatch.setattr(checkpoints, "LEAST_SECONDS", 0)
    monkeypatch.setattr(checkpoints, "BYTES_PER_SECOND", 1e15)
    monkeypatch.setattr(checkpoints, "pieces", full)
    options = {"epochs": 1, "dim": 8, "replicates": 2, "progress": stop_at_the_end}
    with pytest.warns(Notice) as notices, pytest.raises(Killed):
        wordhood.train(planted, "sgns", work_folder=tmp_path, threads=1, **options)
    assert sum("checkpoint" in str(n.message) or "resume" in str(n.message) for n in notices) == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["stable", "svd", "hpca", "tscca", "random-projection"])
def test_a_remembered_model_outlives_its_file(run, planted, tmp_path, method):
    whole, steps = run(method, dim=8)
    run(method, steps, dim=8)
    resumed = wordhood.train(planted, method, dim=8, work_folder=tmp_path)
    assert [resumed.provenance, resumed.matrix.tobytes()] == whole[:2]
    assert mapping_of(resumed.matrix) is None
