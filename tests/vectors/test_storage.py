import json
import shutil

import numpy as np
import pytest
from support import python

import wordhood
from wordhood import StorageError


def use_everything(path):
    vectors = wordhood.load(path)
    return vectors.neighbors("a1"), vectors.contexts, vectors.omitted


def test_a_model_comes_back_whole_without_pickles(model, model_folder):
    loaded = wordhood.load(model_folder)
    assert (loaded.words, loaded.provenance) == (model.words, model.provenance)
    assert loaded.neighbors("a1") == model.neighbors("a1")
    for part in ("matrix", "contexts", "counts", "singular_values"):
        assert np.array_equal(getattr(loaded, part), getattr(model, part))
        assert np.array_equal(
            np.load(model_folder / f"{part}.npy", allow_pickle=False), getattr(model, part)
        )


@pytest.mark.parametrize("damage", ["flip", "cut", "empty", "remove"])
def test_damage_to_any_file_is_noticed(model_folder, tmp_path, damage):
    for file in model_folder.iterdir():
        copy = shutil.copytree(model_folder, tmp_path / file.name)
        data = bytearray(file.read_bytes())
        data[len(data) * 9 // 10] ^= 1
        (copy / file.name).write_bytes({"flip": data, "cut": data[:-3]}.get(damage, b""))
        if damage == "remove":
            (copy / file.name).unlink()
        with pytest.raises(StorageError, match="damaged"):
            use_everything(copy)


def test_a_newer_format_asks_for_an_upgrade(model_folder, tmp_path):
    manifest = shutil.copytree(model_folder, tmp_path / "model") / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 2}))
    with pytest.raises(StorageError, match="Upgrade wordhood"):
        wordhood.load(manifest.parent)


def test_only_a_model_is_replaced_and_only_on_request(model, planted, tmp_path):
    model.save(tmp_path / "model")
    with pytest.raises(StorageError, match="--overwrite"):
        model.save(tmp_path / "model")
    model.replace(replicates=None).save(tmp_path / "model", overwrite=True)
    assert wordhood.load(tmp_path / "model").replicates is None

    planted.save(tmp_path / "corpus")
    (tmp_path / "thesis").mkdir()
    for place in ("thesis/notes.txt", "model/notes.txt", "file"):
        (tmp_path / place).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    for place in ("corpus", "thesis", "model", "file", "file/below"):
        with pytest.raises(StorageError):
            model.save(tmp_path / place, overwrite=True)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("limit", [10_000, 300_000])
def test_a_full_disk_leaves_the_old_model(model, texts_folder, tmp_path, limit):
    resource = pytest.importorskip("resource")
    wordhood.train(texts_folder, "sgns", epochs=1)  # Fills the cache of compiled code.
    model.save(tmp_path / "model")
    done = python(
        *("-m", "wordhood", "train", texts_folder, "-o", tmp_path / "model", "--overwrite"),
        *("--method", "sgns", "--dim", 1000),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert done.returncode == 1
    assert "Free some disk space" in done.stderr
    assert "Traceback" not in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert wordhood.load(tmp_path / "model").neighbors("a1") == model.neighbors("a1")


def test_an_interruption_while_swapping_folders_keeps_the_old_one(model, tmp_path, monkeypatch):
    model.save(tmp_path / "model")
    rename = type(tmp_path).replace

    def interrupted(source, target):
        if source.suffix == ".part":
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(type(tmp_path), "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        model.replace(replicates=None).save(tmp_path / "model", overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    assert len(wordhood.load(tmp_path / "model").replicates) == 6
