"""Damaged files, a full disk, interruptions and second writers: a clear message, and no loss."""

import errno
import os
import shutil
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import studies
from support import CLASSES, python
from survey_support import noisy_models

import wordhood
from wordhood import StorageError, arrays
from wordhood.change.store import open_change
from wordhood.io import folders, outputs
from wordhood.runtime.workers import Workers
from wordhood.surveys.store import open_survey

# Models are in test_storage.py, and checkpoints in test_checkpoints.py.
READERS = {
    "prepare": wordhood.Corpus.load,
    "change": lambda path: open_change(path).save(path.with_name("copy"), overwrite=True),
    "survey": open_survey,
    "study": lambda path: wordhood.Study(path).results,
}
FULL = OSError(errno.ENOSPC, "No space left on device")
WRITES = {}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    studies.write_texts(folder)
    for year in range(1900, 1940):
        path = folder / "texts" / f"{year}.txt"
        path.write_text("\n".join(path.read_text().splitlines()[:30]))
    words = [f"{letter}{n}" for letter in CLASSES for n in range(5)]
    pairs = (f"{a} {b} {int(a[0] == b[0])}\n" for a in words for b in words if a < b)
    (folder / "pairs.txt").write_text("".join(pairs))
    for name, model in noisy_models(good=0.02, poor=0.8).items():
        model.save(folder / name)
    return folder


@pytest.fixture
def command(inputs, cli, tmp_path, monkeypatch):
    """Runs a command that writes `tmp_path/out`, replacing or completing what is there."""
    monkeypatch.setattr("wordhood.report.pages.figures", lambda result: [])
    texts = inputs / "texts", "--metadata", inputs / "sheet.csv", "--tokenized"
    arguments = {
        "prepare": texts,
        "train": (*texts, "--dim", 4, "--replicates", 2),
        "change": (*texts, "--period", 20),
        "survey": (inputs / "good", inputs / "poor", "--queries", 6),
        "sweep": (*texts, "--method", "svd", "--dim", "2,4", "--on", inputs / "pairs.txt"),
        "study": (*texts, "--dim", 4, "--replicates", 2, "--period", 20, "--no-benchmarks"),
    }

    def run(name, out=tmp_path / "out"):
        return cli(name, *arguments[name], "-o", out, "--overwrite", "--quiet")

    return run


@pytest.fixture
def make(command, inputs, tmp_path):
    """Copies a command's unbroken output to `tmp_path/out`, and says how many writes it took."""

    def copy(name):
        if name not in WRITES:
            with failing(os, "fsync", FULL, float("inf")) as writes:
                assert command(name, inputs / name).status == 0
            WRITES[name] = len(writes)
        shutil.copytree(inputs / name, tmp_path / "out")
        return WRITES[name]

    return copy


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def damages(data):
    flipped = bytearray(data)
    flipped[len(data) * 9 // 10] ^= 1
    return flipped, data[:-3], b"", None


@contextmanager
def damaged(file, data):
    whole = file.read_bytes()
    file.unlink() if data is None else file.write_bytes(data)
    yield
    file.write_bytes(whole)


@pytest.mark.parametrize("name", READERS)
def test_damage_to_any_file_is_an_error_when_it_is_read(make, tmp_path, name):
    make(name)
    out, read = tmp_path / "out", READERS[name]
    listed = folders.read_manifest(out, folders.stored_kind(out))["files"]
    for file in ["manifest.json", *(n for n in listed if name != "study" or "results/" in n)]:
        for data in damages((out / file).read_bytes()):
            with damaged(out / file, data), pytest.raises(StorageError, match="damaged"):
                read(out)
    read(out)


def test_verify_names_every_damaged_file_of_a_study(make, tmp_path):
    make("study")
    files = {name: data for name, data in contents(tmp_path / "out").items() if data}
    del files["manifest.json"]
    for number, (file, data) in enumerate(files.items()):
        (tmp_path / "out" / file).write_bytes(damages(data)[number % 3])
    assert set(wordhood.verify(tmp_path / "out").failures["file"]) == files.keys()


def test_a_sweep_makes_its_damaged_files_again(make, command, tmp_path):
    make("sweep")
    whole = contents(tmp_path / "out")
    for number, file in enumerate(sorted(whole.keys() - {"manifest.json"})):
        data = damages(whole[file])[number % 4]
        (tmp_path / "out" / file).unlink()
        if data is not None:
            (tmp_path / "out" / file).write_bytes(data)
    assert command("sweep").status == 0
    assert contents(tmp_path / "out") == whole


@contextmanager
def failing(owner, name, error, call):
    """From that call on, counted from 0. Yields the calls."""
    calls, original = [], getattr(owner, name)

    def fail(*arguments):
        calls.append(arguments)
        if len(calls) > call:
            raise error
        return original(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, fail)
        yield calls


@pytest.mark.parametrize("name", ["prepare", "train", "change", "survey"])
def test_a_full_disk_or_ctrl_c_leaves_the_old_output(make, command, tmp_path, name):
    writes, whole = make(name), contents(tmp_path)
    for *fault, message in (
        (os, "fsync", FULL, writes // 2, "Free some disk space"),
        (os, "fsync", KeyboardInterrupt, writes - 1, "Stopped."),
        (Workers, "check", KeyboardInterrupt, 1, "Stopped."),
    ):
        with failing(*fault):
            stopped = command(name)
        assert stopped.status
        assert message in stopped.err
        assert whole == {n: data for n, data in contents(tmp_path).items() if ".work/" not in n}


@pytest.mark.parametrize("name", ["sweep", "study"])
def test_after_a_full_disk_and_ctrl_c_a_rerun_completes_the_folder(make, command, tmp_path, name):
    writes, whole = make(name), contents(tmp_path)
    shutil.rmtree(tmp_path / "out")
    for error, message in ((FULL, "Free some disk space"), (KeyboardInterrupt, "Stopped.")):
        with failing(os, "fsync", error, writes // 4):
            assert message in command(name).err
    assert command(name).status == 0
    assert contents(tmp_path) == whole


@pytest.mark.parametrize("name", ["prepare", "train", "change", "sweep", "study"])
def test_a_second_command_on_one_output_is_refused_at_once(command, tmp_path, name):
    seconds = []
    with wordhood.using(tmp_path / "out"):
        thread = threading.Thread(target=lambda: seconds.append(command(name)))
        thread.start()
        thread.join()
    assert (seconds[0].status, "Another run is writing" in seconds[0].err) == (1, True)
    assert not list(tmp_path.iterdir())


def test_of_two_saves_at_one_moment_one_wins_and_the_other_is_told(model, tmp_path, monkeypatch):
    swap_in, outcome = outputs._swap_in, SimpleNamespace(error=None)

    def rival():
        try:
            model.replace(replicates=None).save(tmp_path / "model")
        except StorageError as error:
            outcome.error = str(error)

    def swap_after_the_rival(*places):
        monkeypatch.setattr(outputs, "_swap_in", swap_in)
        thread = threading.Thread(target=rival)
        thread.start()
        thread.join()
        swap_in(*places)

    monkeypatch.setattr(outputs, "_swap_in", swap_after_the_rival)
    model.save(tmp_path / "model")
    assert "Another run is writing" in str(outcome.error)
    assert len(wordhood.load(tmp_path / "model").replicates) == 6


def test_a_writer_killed_between_two_renames_loses_nothing_and_leaves_no_copy(model, tmp_path):
    model.save(tmp_path / "model")
    whole = contents(tmp_path)
    script = (
        "import os, pathlib, sys, wordhood\n"
        "rename = pathlib.Path.replace\n"
        "pathlib.Path.replace = lambda *places: (rename(*places), os._exit(9))\n"
        "wordhood.load(sys.argv[1]).replace(replicates=None).save(sys.argv[1], overwrite=True)"
    )
    assert python("-c", script, tmp_path / "model").returncode == 9
    with pytest.raises(StorageError, match="already holds a model"):
        model.replace(replicates=None).save(tmp_path / "model")
    assert contents(tmp_path) == whole


def test_a_full_disk_leaves_an_exported_file_as_it_was(model_folder, cli, tmp_path):
    (tmp_path / "out.txt").write_text("old")
    with failing(os, "fsync", FULL, 0):
        done = cli("convert", model_folder, tmp_path / "out.txt", "--overwrite")
    assert (done.status, "Free some disk space" in done.err) == (1, True)
    assert contents(tmp_path) == {"out.txt": b"old"}


def test_a_file_system_without_locks_can_still_be_written_to(command, tmp_path):
    with failing(
        pytest.importorskip("fcntl"), "flock", OSError(errno.ENOLCK, "No locks available"), 0
    ):
        assert command("prepare").status == 0
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_limit_on_address_space_is_not_taken_for_damage(cli, command, model_folder):
    with failing(threading.Thread, "start", RuntimeError("can't start new thread"), 0):
        assert "Out of memory" in command("train").err
    with failing(arrays.FileMapping, "of", OSError(errno.ENOMEM, "Cannot allocate memory"), 0):
        assert "Out of memory" in cli("neighbors", model_folder, "a1").err
