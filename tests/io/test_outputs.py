"""Replacing an output keeps its place and its privacy, also where open files cannot be moved."""

import gc
import os
import stat
import sys
from pathlib import Path

import pytest
import studies
from support import python

import wordhood
from wordhood import StorageError
from wordhood.arrays import FileMapping
from wordhood.io import outputs

posix = pytest.mark.skipif(sys.platform == "win32", reason="Needs POSIX permissions")
STUDY = {"replicates": 2, "benchmarks": False, "progress": False}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@posix
def test_a_private_folder_is_private_while_it_is_written_and_after(planted, tmp_path, monkeypatch):
    out, seen, fsync = tmp_path / "out", set(), os.fsync
    out.mkdir(mode=0o700)
    monkeypatch.setattr(
        os, "fsync", lambda file: (seen.update(map(mode, tmp_path.glob(".*.part"))), fsync(file))
    )
    planted.save(out)
    (out / "text.npy").chmod(0o600)
    planted.save(out, overwrite=True)
    assert (seen, mode(out), mode(out / "text.npy")) == ({0o700}, 0o700, 0o600)


@posix
def test_private_files_and_a_studys_private_corpus_stay_private(model, planted, plain, tmp_path):
    (tmp_path / "v.txt").touch(mode=0o600)
    model.export(tmp_path / "v.txt", overwrite=True)
    (plain / "corpus").chmod(0o700)
    (plain / "report.html").chmod(0o640)
    wordhood.run_study(planted.where("document!=1"), plain, overwrite=True, **STUDY)
    assert len(wordhood.Study(plain).corpus) == len(planted) - 1
    assert [mode(tmp_path / "v.txt"), mode(plain / "corpus"), mode(plain / "report.html")] == [
        0o600,
        0o700,
        0o640,
    ]


@posix
@pytest.mark.parametrize("work_folder", [None, "scratch"])
def test_the_checkpoints_of_a_private_folder_are_private(tmp_path, work_folder):
    (tmp_path / "out").mkdir(mode=0o700)
    chosen = work_folder and tmp_path / work_folder
    with wordhood.using(tmp_path / "out", work_folder=chosen) as resources:
        assert mode(resources.folder) == 0o700
    assert not resources.folder.exists()


def test_the_working_folder_stays_when_it_is_the_output(model, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    model.save(".")
    model.replace(replicates=None).save(".", overwrite=True)
    assert Path.cwd().samefile(tmp_path / "here")
    assert wordhood.load(".").replicates is None
    assert not wordhood.verify(".").notes
    assert [path.name for path in tmp_path.iterdir()] == ["here"]


@pytest.mark.parametrize("moves", [1, 4, 20])
def test_a_writer_killed_in_the_working_folder_loses_nothing(model, tmp_path, moves):
    model.save(tmp_path / "here")
    whole = studies.contents(tmp_path / "here")
    assert 4 < len(whole) < 20 < 2 * len(whole)
    script = (
        "import os, pathlib, wordhood\n"
        "move, done = pathlib.Path.replace, []\n"
        f"pathlib.Path.replace = lambda *a: done.append(move(*a)) or len(done) < {moves} "
        "or os._exit(9)\n"
        "model = wordhood.load('.')\n"
        "model.replace(matrix=-model.matrix).save('.', overwrite=True)"
    )
    assert python("-c", script, cwd=tmp_path / "here").returncode == 9
    with outputs.claimed(tmp_path / "here"):
        assert studies.contents(tmp_path / "here") == whole


def test_a_file_put_in_the_folder_of_an_interrupted_step_is_kept(planted, plain, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("wordhood.study.folder.describe", interrupt)
        with pytest.raises(KeyboardInterrupt):
            wordhood.run_study(planted, plain, window=2, overwrite=True, **STUDY)
    (plain / "model" / "notes.txt").write_text("mine")
    with pytest.raises(StorageError, match=r"did not write.*: model/notes.txt\. Move"):
        wordhood.run_study(planted, plain, window=2, overwrite=True, **STUDY)
    assert (plain / "model" / "notes.txt").read_text() == "mine"


@pytest.fixture
def like_windows(monkeypatch):
    """A mapped file can be neither deleted nor moved, nor can its folder."""

    def refusing(action):
        def act(path, *arguments, **keywords):
            mapped = [each.path for each in gc.get_objects() if type(each) is FileMapping]
            if any(path.resolve() in (file, *file.parents) for file in mapped):
                raise PermissionError(13, "Access is denied")
            return action(path, *arguments, **keywords)

        return lambda path, *a, **k: (act if "model" in path.parts else action)(path, *a, **k)

    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))
    monkeypatch.setattr(outputs, "_RETRY_SECONDS", (0,))


def test_a_study_whose_model_is_open_stays_whole_and_the_new_model_is_kept(
    planted, plain, like_windows
):
    before, held = studies.contents(plain), wordhood.load(plain)
    with pytest.raises(StorageError, match="Close whatever has it open") as raised:
        wordhood.run_study(planted, plain, window=2, overwrite=True, **STUDY)
    (kept,) = plain.glob("model.new-*")
    assert str(kept) in str(raised.value)
    assert wordhood.load(kept).provenance["options"]["window"] == 2
    assert before.items() <= studies.contents(plain).items()
    assert wordhood.Study(plain).model.words == held.words


def test_a_model_that_nobody_holds_any_more_is_let_go(planted, plain, like_windows):
    gc.disable()
    try:
        cycle = [wordhood.load(plain)]
        cycle.append(cycle)
        del cycle
        study = wordhood.run_study(planted, plain, window=2, overwrite=True, **STUDY)
    finally:
        gc.enable()
    assert study.model.provenance["options"]["window"] == 2


def test_a_folder_that_could_not_be_moved_back_is_named_and_returns(model, tmp_path, monkeypatch):
    out, replace = tmp_path / "out", Path.replace
    model.save(out)
    before = studies.contents(out)

    def refusing(source, target):
        if target == out:
            raise OSError(5, "Input/output error")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises(StorageError, match=r"The old one is in .*\.old"):
        model.replace(matrix=-model.matrix).save(out, overwrite=True)
    monkeypatch.undo()
    with outputs.claimed(out):
        assert studies.contents(out) == before
