import contextvars
import csv
import json
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
import studies
from support import planted_texts, unit

import wordhood
from wordhood.core.folders import manifest_bytes, read_manifest
from wordhood.report.figure import figures
from wordhood.study import rerunning, running, steps
from wordhood.study.differences import cosine_difference
from wordhood.study.files import describe, file_name
from wordhood.study.neighborhood import links
from wordhood.study.words import neighbors_of
from wordhood.training.methods import METHODS


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return studies.shared_study(tmp_path_factory.getbasetemp())


@pytest.fixture
def undrawn(monkeypatch):
    """Drawing takes most of a small study's time, and most tests are not about it."""
    monkeypatch.setattr("wordhood.report.pages.figures", lambda result: [])


@pytest.fixture
def copy(study, tmp_path):
    return shutil.copytree(study.path, tmp_path / "study")


@pytest.fixture
def again(study, copy, undrawn):
    """Run the study again in its copy, and return the steps that were computed."""

    def run(texts=study.path.parent / "texts", **changed):
        done = wordhood.run_study(texts, copy, **studies.settings(study.path.parent) | changed)
        return [row.step for row in done.steps if row.status == "computed"]

    return run


@pytest.fixture
def plain(planted, tmp_path, undrawn):
    wordhood.run_study(planted, tmp_path / "plain", replicates=2, benchmarks=False, progress=False)
    return tmp_path / "plain"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def reseal(folder, change):
    """Edit a manifest as someone who covers their tracks would."""
    manifest = read_manifest(
        folder, kind := json.loads((folder / "manifest.json").read_text())["wordhood"]
    )
    change(manifest)
    (folder / "manifest.json").write_bytes(manifest_bytes(kind, manifest, manifest.pop("files")))


def test_the_planted_effects_are_found(study):
    assert study.results["change"][0].word == "drifter"
    assert study.results["change"][0].period == "1920-1929"
    assert {row.word[0] for row in study.results["neighbors"][:10]} <= set("ad")
    assert "drifter-emotion" in study.results["histories"].parts
    assert re.search(r"drifter.*1920.*away from a\d.*towards b\d", study.report.read_text())


def test_the_model_is_the_one_that_train_gives(study):
    trained = wordhood.train(study.corpus, dim=8, replicates=5, progress=False)

    assert trained.matrix.tobytes() == study.model.matrix.tobytes()
    assert trained.replicates.directions.tobytes() == study.model.replicates.directions.tobytes()


def test_every_table_and_figure_has_its_files(study):
    for name, result in study.results.items():
        for part, table in {None: result, **result.parts}.items():
            file = study.path / "tables" / f"{file_name(*filter(None, [name, part]))}.csv"
            with file.open(encoding="utf-8", newline="") as opened:
                assert len(list(csv.DictReader(opened))) == len(table)
    drawings = list((study.path / "figures").glob("*.svg"))
    assert len(drawings) == study.report.read_text().count("<figure>") > 20
    for drawing in drawings:
        width = float(ElementTree.parse(drawing).getroot().get("width"))
        picture = drawing.with_suffix(".png").read_bytes()
        assert int.from_bytes(picture[16:20]) == pytest.approx(width * 300 / 72, abs=2)


def test_the_methods_give_the_real_settings_and_each_citation_has_bibtex(study):
    methods, works = ((study.path / name).read_text() for name in ("methods.txt", "references.bib"))

    for fact in ("40 documents", "8 dimensions", "5 replicates", "4 periods", "Simulated"):
        assert fact in methods
    cited = re.findall(r"(\w+)(?: et al\.| and \w+)?,? \(?((?:19|20)\d\d)[);]", methods)
    entries = works.split("@")
    assert len(cited) > 10
    for name, year in cited:
        assert any(name in entry and year in entry for entry in entries), (name, year)
    assert r"Simulated \& planted" in works


def test_a_study_holds_no_path_of_this_computer(study):
    place = study.path.parent.name.encode()

    assert not [path for path, content in contents(study.path).items() if place in content]


def test_running_again_computes_and_changes_nothing(again, copy):
    before = contents(copy)

    assert again() == []
    assert contents(copy) == before


def test_only_what_depends_on_a_changed_setting_is_computed(again, copy):
    assert again(words=["b1"]) == ["neighbors", "histories", "contrast", "report"]
    assert again(words=["b1"], period=20, groups=None) == ["change", "histories", "report"]
    assert not list(copy.rglob("contrast*"))
    assert not list(copy.rglob("*drifter*"))
    assert wordhood.verify(copy).ok


def test_a_deleted_file_is_made_again(again, copy):
    (copy / "model" / "matrix.npy").unlink()

    assert again() == ["model", "report"]
    assert wordhood.verify(copy).ok


def test_other_texts_or_training_need_overwrite(again, copy, study, tmp_path):
    before = contents(copy)
    edited = shutil.copytree(study.path.parent / "texts", tmp_path / "texts")
    (edited / "1900.txt").write_text("a0 a1 a2 a3")

    with pytest.raises(wordhood.StorageError, match=r"The model .* --overwrite"):
        again(window=2)
    with pytest.raises(wordhood.StorageError, match=r"The corpus .* --overwrite"):
        again(edited)
    assert contents(copy) == before
    assert not {"corpus", "change"} & set(again(window=2, overwrite=True))
    assert wordhood.Study(copy).model.provenance["options"]["window"] == 2


def test_the_users_own_files_and_edits_are_kept(again, copy):
    (copy / "tables" / "mine.csv").write_text("mine")
    (copy / "methods.txt").write_text("my wording")

    with pytest.raises(wordhood.StorageError, match=r"methods\.txt changed"):
        again()
    assert (copy / "methods.txt").read_text() == "my wording"
    assert again(overwrite=True) == ["report"]
    assert (copy / "tables" / "mine.csv").read_text() == "mine"
    (copy / "model" / "notes.txt").write_text("mine")
    with pytest.raises(wordhood.StorageError, match=r"did not write.*model/notes\.txt"):
        again(window=2, overwrite=True)


def test_a_desktops_litter_does_not_cost_the_model_and_hidden_notes_are_kept(again, copy):
    for name in (".DS_Store", "._matrix.npy", ".notes"):
        (copy / "model" / name).write_text("hidden")

    with pytest.raises(wordhood.StorageError, match=r"did not write.*: model/\.notes\."):
        again(window=2, overwrite=True)
    assert wordhood.verify(copy).ok
    (copy / "model" / ".notes").unlink()
    assert "model" in again(window=2, overwrite=True)


def test_a_second_run_is_refused_while_one_is_writing(again, copy, monkeypatch):
    def meanwhile(*arguments):
        monkeypatch.setattr(steps, "neighbors_of", neighbors_of)
        with pytest.raises(wordhood.StorageError, match="Another run"):
            contextvars.Context().run(again, words=["c1"])
        return neighbors_of(*arguments)

    monkeypatch.setattr(steps, "neighbors_of", meanwhile)

    assert again(words=["b1"]) == ["neighbors", "histories", "contrast", "report"]
    assert wordhood.verify(copy).ok


def test_a_run_is_refused_if_another_wrote_while_it_read_the_texts(again, copy, monkeypatch):
    settle = running.settle

    def meanwhile(*arguments):
        monkeypatch.setattr(running, "settle", settle)
        again(words=["c1"])
        return settle(*arguments)

    monkeypatch.setattr(running, "settle", meanwhile)

    with pytest.raises(wordhood.StorageError, match="Another run"):
        again()
    assert wordhood.verify(copy).ok


def test_another_model_in_its_place_is_not_taken_for_the_studys(copy, model):
    model.save(copy / "model", overwrite=True)

    with pytest.raises(wordhood.StorageError, match=r"model/manifest\.json is changed"):
        _ = wordhood.Study(copy).model


def test_a_study_stands_for_its_model(cli, study):
    assert cli("neighbors", study.path, "a0", "--json").rows == list(study.model.neighbors("a0"))


def test_an_unreadable_file_stops_a_step_instead_of_being_kept_as_its_result(again, monkeypatch):
    def fail(*arguments, **settings):
        raise wordhood.FormatError("/home/someone/pairs.txt is unreadable.")

    with monkeypatch.context() as patch:
        patch.setattr(steps.Run, "_evaluate", fail)
        with pytest.raises(wordhood.FormatError):
            again(benchmarks=True)
    assert again() == []


def test_the_report_says_why_there_is_no_change_or_contrast(study, tmp_path, undrawn):
    settings = {"groups": "party", "words": "absent", "replicates": 2, "benchmarks": False}
    corpus = study.corpus.where("year=1900")

    done = wordhood.run_study(corpus, tmp_path / "out", **settings, progress=False)

    assert done.results["change"].findings[0].startswith("Not measured")
    assert "none of the chosen words" in done.results["contrast"].findings[0]


def test_each_word_keeps_its_own_charts(model):
    renamed = wordhood.Vectors(["road", "road-map", *model.words[2:]], model.matrix)

    drawn = figures(neighbors_of(renamed, ["road", "road-map"]))

    assert len({figure.name for figure in drawn}) == 4


def test_a_folder_of_other_things_is_never_used(planted, tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")

    with pytest.raises(wordhood.StorageError, match="not a wordhood study"):
        wordhood.run_study(planted, tmp_path, overwrite=True)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_manifest_cannot_make_a_study_touch_files_elsewhere(again, copy, tmp_path):
    (tmp_path / "outside").write_text("mine")
    reseal(copy, lambda manifest: manifest["pending"].append("../outside"))

    with pytest.raises(wordhood.StorageError, match="leads out"):
        again(words=["b1"], overwrite=True)
    assert (tmp_path / "outside").read_text() == "mine"


def test_a_stopped_study_is_not_taken_for_whole_and_resumes(again, copy, monkeypatch):
    write = steps.StudyFolder.write

    def stop_at_a_table(folder, name, content):
        write(folder, name, content)
        if name.startswith("tables/"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(steps.StudyFolder, "write", stop_at_a_table)
        with pytest.raises(KeyboardInterrupt):
            again(words=["b1"])

    assert wordhood.verify(copy).failures["status"] == ["unfinished"]
    with pytest.raises(wordhood.StorageError, match="not finished"):
        wordhood.Study(copy)
    assert again(words=["b1"]) == ["report"]
    assert wordhood.verify(copy).ok


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"by": "yaer"}, "no column 'yaer'"),
        ({"period": 500}, "shorter periods"),
        ({"lexicon": "nowhere.csv"}, "nowhere.csv"),
        ({"lexicon": {"a0": (1, 2, 3)}}, "as a file"),
        ({"epochs": 3}, "does not apply to svd"),
        ({"method": "sgns", "start_from": "model"}, "texts alone"),
    ],
)
def test_a_mistake_shows_before_anything_is_written(study, tmp_path, mistake, message):
    settings = studies.settings(study.path.parent) | mistake

    with pytest.raises(wordhood.WordhoodError, match=message):
        wordhood.run_study(study.path.parent / "texts", tmp_path / "out", **settings)
    assert not (tmp_path / "out").exists()


def test_the_plainest_command_says_how_long_and_what_it_left_out(
    cli, texts_folder, tmp_path, undrawn, monkeypatch
):
    monkeypatch.setenv("WORDHOOD_DATA", str(tmp_path))

    done = cli("study", texts_folder, "-o", tmp_path / "out", "--words", "a0", "absent", "--json")

    assert "It should take under a minute" in done.err
    assert [row["step"] for row in done.rows][:2] == ["corpus", "model"]
    page = (tmp_path / "out" / "report.html").read_text()
    assert "no benchmark is at hand" in page
    assert "&#39;absent&#39; is not in the model" in page


@pytest.mark.parametrize("method", METHODS)
def test_every_method_makes_a_study_that_says_how(tmp_path, undrawn, method):
    brief = {"epochs": 1} if "epochs" in METHODS[method].options.names() else {}
    settings = {"method": method, "replicates": 2, "benchmarks": False, **brief}
    texts = planted_texts(12, 20, members=6)

    done = wordhood.run_study(texts, tmp_path / "out", **settings, progress=False)

    assert {result.kind for result in done.results.values()} == {
        "texts",
        "words",
        "reliability",
        "audit",
    }
    assert ("epochs = 1" in (done.path / "methods.txt").read_text()) == bool(brief)


def test_a_column_of_names_gives_a_contrast_and_years_give_change(study, tmp_path, undrawn):
    settings = {"by": "party", "words": "slogan", "replicates": 2, "benchmarks": False}

    done = wordhood.run_study(study.corpus, tmp_path / "out", **settings, progress=False)

    assert done.results["contrast"]["verdict"] == ["usage differs"]
    assert done.change.about["by"] == "year"


def test_benchmarks_at_hand_are_scored_and_credited(
    addresses, shared, tmp_path, undrawn, monkeypatch
):
    monkeypatch.setenv("WORDHOOD_DATA", str(shared / "data" / "benchmarks"))
    monkeypatch.setattr(steps, "default_names", lambda model: ["simlex999"])
    corpus = addresses.where("year=1950..1955")

    done = wordhood.run_study(corpus, tmp_path / "out", dim=10, replicates=2, progress=False)

    assert (
        done.results["evaluation"]["score"] == wordhood.evaluate(done.model, "simlex999")["score"]
    )
    assert f"simlex999 {done.results['evaluation'][0].score:.2f}" in done.report.read_text()
    assert "Hill" in (tmp_path / "out" / "references.bib").read_text()
    assert done.settings["change"]["lexicon"] == "warriner"
    monkeypatch.setattr(rerunning, "is_at_hand", lambda name: False)
    checked = wordhood.verify(done.path, rerun=True, progress=False)
    assert checked.ok
    assert "for want of simlex999" in " ".join(checked.notes)
    monkeypatch.setattr("wordhood.study.settling.is_at_hand", lambda name: False)
    monkeypatch.setattr("wordhood.study.settling.at_hand", lambda name: False)
    elsewhere = wordhood.run_study(corpus, done.path, dim=10, replicates=2, progress=False)
    assert set(elsewhere.steps["status"]) == {"reused"}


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
    reseal(plain, lambda manifest: manifest["files"].update(edited))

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


@pytest.mark.parametrize("method", ["svd", "ppmi", "sgns"])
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


def test_the_support_of_a_link_is_its_share_of_replicates(model):
    neighbors = model.neighbors("a0")
    names = neighbors["word"]

    def joined(matrix):
        units = unit(matrix[[model.index[name] for name in names]])
        order = np.argsort(-(units @ units.T), axis=1)[:, 1:3]
        return {frozenset([names[i], names[j]]) for i, own in enumerate(order) for j in own}

    again = [joined(model.replicates[number]) for number in range(6)]
    expected = {pair: np.mean([pair in own for own in again]) for pair in joined(model.matrix)}
    expected |= {frozenset(["a0", row.word]): row.support for row in neighbors}
    found = {frozenset([row.word, row.other]): row.support for row in links(model, "a0", neighbors)}
    assert found == pytest.approx(expected)
    assert min(found.values()) < max(found.values())


def test_file_names_are_plain_and_keep_words_apart():
    words = ["herz", "Herz", "../herz", "herz/", "心", "愛", "a" * 300, "a" * 301]

    names = [file_name("word", word) for word in words]

    assert len(set(names)) == len(words)
    assert all(re.fullmatch(r"word[a-z0-9-]{1,70}", name) for name in names)
