"""`verify`, by checksums and by computing again."""

import re

import numpy as np
import pytest
import studies
from support import planted_texts, unit

import wordhood
from wordhood.study import rerun as rerunning
from wordhood.study import steps
from wordhood.study.files import describe
from wordhood.study.rerun import cosine_difference


def test_verify_names_each_changed_missing_and_foreign_file(cli, copy):
    matrix = copy / "model" / "matrix.npy"
    matrix.write_bytes(matrix.read_bytes()[:-1] + b"\x7f")
    (copy / "tables" / "audit.csv").unlink()
    (copy / "notes.txt").write_text("mine")

    done = cli("verify", copy)

    assert done.status == 1
    assert not wordhood.verify(copy)
    assert re.search(r"model/matrix.npy +changed", done.out)
    assert re.search(r"tables/audit.csv +missing", done.out)
    assert "Failed: 2 of" in done.out
    assert "not checked: notes.txt" in done.err


def test_verify_takes_any_stored_folder(cli, study, tmp_path):
    for part in ("", "corpus", "model", "change"):
        done = cli("verify", study.path / part, "--json")
        assert {row["status"] for row in done.rows} == {"ok"}
    assert "no manifest.json" in cli("verify", tmp_path).err


def test_verify_looks_into_stored_folders_within_one(model, tmp_path):
    model.save(tmp_path / "outer")
    model.save(tmp_path / "outer" / "inner")
    (tmp_path / "outer" / "inner" / "matrix.npy").unlink()

    assert wordhood.verify(tmp_path / "outer").failures["file"] == ["inner/matrix.npy"]


def test_a_rerun_on_other_threads_gives_the_same_bytes(study):
    folder = study.path.parent
    texts = {"texts": folder / "texts", "metadata": folder / "sheet.csv"}

    checked = wordhood.verify(study.path, rerun=True, **texts, threads=1, progress=False)

    assert set(checked["rerun"]) == {"same"}


def test_a_rerun_claims_only_what_it_did(plain, model):
    with pytest.raises(wordhood.OptionError, match="--texts"):
        wordhood.verify(plain, rerun=True, metadata="sheet.csv", progress=False)
    model.save(plain / "mine")

    checked = wordhood.verify(plain, rerun=True, progress=False)

    assert f"Of {checked['rerun'].count('same')} recomputed" in checked.summary


def test_a_rerun_finds_an_edit_that_the_checksums_were_made_to_hide(plain):
    (plain / "tables" / "neighbors.csv").write_text("word\nwishful\n")
    edited = {"tables/neighbors.csv": describe(plain / "tables" / "neighbors.csv")}
    studies.reseal(plain, lambda manifest: manifest["files"].update(edited))

    assert wordhood.verify(plain).ok
    assert wordhood.verify(plain, rerun=True, progress=False).failures["file"] == list(edited)


@pytest.mark.parametrize(
    ("elsewhere", "noise", "outcome"),
    [(False, 1e-6, "differs"), (True, 1e-6, "close"), (True, 0.1, "differs")],
)
def test_another_machine_is_judged_by_cosines(plain, monkeypatch, elsewhere, noise, outcome):
    def train_otherwise(*arguments, **settings):
        model = wordhood.train(*arguments, **settings)
        shake = np.random.default_rng(0).normal(1, noise, model.matrix.shape)
        return model.replace(matrix=model.matrix * shake)

    monkeypatch.setattr(steps, "train", train_otherwise)
    if elsewhere:
        other = rerunning.machine() | {"processor": "another"}
        monkeypatch.setattr(rerunning, "machine", lambda: other)

    checked = wordhood.verify(plain, rerun=True, progress=False)

    row = next(row for row in checked if row.file == "model/matrix.npy")
    assert (row.rerun, checked.ok) == (outcome, outcome == "close")
    assert "Cosines differ by at most" in row.detail


def test_cosines_ignore_a_rotation_and_measure_a_change(model):
    generator = np.random.default_rng(0)
    turned = model.matrix @ np.linalg.qr(generator.normal(size=(8, 8)))[0]
    shaken = model.matrix + generator.normal(0, 0.01, model.matrix.shape)
    expected = np.abs(unit(shaken) @ unit(shaken).T - unit(model.matrix) @ unit(model.matrix).T)

    assert cosine_difference(model, model.replace(matrix=turned)) < 1e-5
    measured = cosine_difference(model, model.replace(matrix=shaken))
    assert measured == pytest.approx(expected.max(), abs=1e-5)


@pytest.mark.parametrize("method", ["stable", "svd", "ppmi", "sgns"])
def test_a_model_is_rerun_from_its_texts(cli, texts_folder, tmp_path, method):
    settings = {} if method == "ppmi" else {"dim": 8}
    trained = wordhood.train(texts_folder, method, **settings, replicates=2, progress=False)
    trained.save(tmp_path / "model")
    wordhood.Corpus.from_texts(planted_texts(12, 20)).save(tmp_path / "other")
    rerun = ["verify", tmp_path / "model", "--rerun", "--json"]

    assert {row["rerun"] for row in cli(*rerun, "--texts", texts_folder).rows} == {"same"}
    assert "--texts" in cli(*rerun).err
    assert "not the texts" in cli(*rerun, "--texts", tmp_path / "other").err


def test_a_corpus_is_rerun_with_its_own_options_and_selection(study, tmp_path):
    texts, sheet = study.path.parent / "texts", study.path.parent / "sheet.csv"
    corpus = wordhood.Corpus.read(texts, metadata=sheet, tokenized=True, where="year>=1910")
    corpus.where("party=Left").save(tmp_path / "corpus")

    assert wordhood.verify(tmp_path / "corpus", rerun=True, texts=texts, metadata=sheet).ok
    other = wordhood.verify(tmp_path / "corpus", rerun=True, texts=study.corpus.where("year>=1911"))
    assert "tokens.npy" in other.failures["file"]


def test_an_option_with_a_slash_is_not_taken_for_a_path(tmp_path):
    (tmp_path / "t.csv").write_text("speech/text,text\nthe right words,others\n")
    wordhood.Corpus.read(tmp_path / "t.csv", text_column="speech/text").save(tmp_path / "corpus")

    assert wordhood.verify(tmp_path / "corpus", rerun=True, texts=tmp_path / "t.csv").ok
