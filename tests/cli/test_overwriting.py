"""No command replaces what it reads, however the two are named."""

import shutil

import numpy as np
import pytest
import studies

import wordhood


@pytest.fixture(scope="module")
def originals(model, model_folder, planted, texts_folder, study, tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    shutil.copytree(model_folder, folder / "m")
    shutil.copytree(texts_folder, folder / "texts")
    shutil.copytree(study.path, folder / "s", ignore=shutil.ignore_patterns("*.png"))
    planted.save(folder / "c")
    model.export(folder / "v.txt")
    model.export(folder / "p.tsv")
    np.save(folder / "bare.npy", model.matrix)
    (folder / "bare.txt").write_text("\n".join(model.words))
    for name in ("t.csv", "pairs", "c/stop.txt"):
        (folder / name).write_text("a0,a1,1\na0,b0,0\n")
    (folder / "link.txt").symlink_to("v.txt")
    (folder / "m-link").symlink_to("m")
    (folder / "linked").mkdir()
    (folder / "linked" / "one.txt").symlink_to("../t.csv")
    (folder / "hard.txt").hardlink_to(folder / "v.txt")
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "contrast t.csv a0 --by party --report t.csv",
        "contrast texts a0 --by party --metadata t.csv --report texts/../t.csv",
        "contrast texts a0 --by party --report texts/00.txt",
        "contrast texts/*.txt a0 --by party --report texts/01.txt",
        "contrast linked a0 --by party --report t.csv",
        "axis m t.csv --low a0 --high b0 --report t.csv",
        "evaluate m --on pairs --report pairs",
        "audit m --report m/words.json",
        "history s drifter --report s/report.html",
        "history s/change drifter --report s/corpus/manifest.json",
        "convert v.txt v.txt --limit 5",
        "convert v.txt ./m/../v.txt",
        "convert link.txt v.txt",
        "convert v.txt link.txt",
        "convert hard.txt v.txt",
        "convert bare.npy bare.txt",
        "convert p.tsv p.metadata.tsv --format glove",
        "convert m p.tsv --word-list p.metadata.tsv",
        "convert m m --limit 5",
        "mend m -o m-link --remedy center",
        "postprocess m-link -o m --normalize row",
        "consensus m -o m",
        "train c -o m --method sgns --start-from m",
        "train s -o s/corpus",
        "postprocess s -o s/model --normalize row",
        "prepare c -o c --where document=1",
        "prepare texts -o c --stop-words c/stop.txt",
        "explore m --export m --words a0",
        "survey m v.txt -o m",
        "study s/corpus -o s --where year>1910",
        "study s -o s --where year>1910",
        "sweep texts/00.txt -o texts",
    ],
)
def test_an_output_never_replaces_an_input(cli, originals, monkeypatch, command):
    monkeypatch.chdir(originals)
    before = studies.contents(originals)

    done = cli(*command.split(), "--overwrite")

    assert (done.status, done.out) == (1, "")
    assert "An input is never replaced" in done.err or "is part of a stored" in done.err
    assert studies.contents(originals) == before


def test_an_earlier_output_beside_the_inputs_is_replaced(
    cli, texts_folder, tmp_path, monkeypatch, undrawn
):
    monkeypatch.chdir(shutil.copytree(texts_folder, tmp_path / "texts"))
    for command in [
        "train . -o svd --method svd --dim 8 --replicates 2",
        "reliability svd --report svd/report.html",
        "convert svd ../glove --format glove",
    ]:
        for _ in range(2):
            assert cli(*command.split(), "--overwrite").status == 0, command


def test_a_study_goes_on_from_its_own_corpus(cli, plain):
    again = ["study", plain / "corpus", "-o", plain, "--replicates", 2, "--no-benchmarks"]

    assert cli(*again).status == 0
    assert cli(*again, "--dim", 6, "--overwrite").status == 0
    assert wordhood.load(plain).dim == 6


def test_a_sweep_resumes_and_replaces_another_only_on_request(cli, texts_folder, tmp_path):
    pairs = (f"a{n},{other}{n + 1},{int(other == 'a')}" for n in range(8) for other in "ab")
    (tmp_path / "pairs.csv").write_text("\n".join(["word1,word2,score", *pairs]))
    sweep = ["sweep", texts_folder, "-o", tmp_path / "out", "--on", tmp_path / "pairs.csv"]

    assert cli(*sweep, "--dim", 4).status == 0
    assert "Reusing 1 of 1" in cli(*sweep, "--dim", 4).err
    next(tmp_path.glob("out/*.csv")).write_text("mine")
    assert "--overwrite" in cli(*sweep, "--dim", 4).err
    assert cli(*sweep, "--dim", 4, "--overwrite").status == 0
