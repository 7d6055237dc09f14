"""A study serves wherever its corpus, its model or its change does."""

import pytest

import wordhood

SMALL = "--dim 4 --min-count 40"


@pytest.mark.parametrize(
    ("part", "command"),
    [
        ("change", "history STUDY drifter"),
        ("change", "history STUDY drifter --period 1900"),
        ("change", "score-change STUDY gold.txt"),
        ("corpus", "history CHANGE drifter --period 1900 --corpus STUDY"),
        ("corpus", f"contrast STUDY slogan --by party --permutations 999 {SMALL}"),
        ("corpus", "quote STUDY drifter"),
        ("corpus", "phrases STUDY --threshold 0"),
        ("corpus", "info STUDY --by party"),
        ("corpus", "prepare STUDY -o OUT --where party=Left"),
        ("corpus", f"train STUDY -o OUT {SMALL}"),
        ("corpus", f"sweep STUDY --on pairs.csv --window 1,2 {SMALL}"),
        ("corpus", "embed MODEL STUDY"),
        ("corpus", f"axis STUDY slogan --low c0 --high d0 --by party --replicates 0 {SMALL}"),
        ("model", "axis STUDY slogan --low c0 --high d0"),
        ("model", "embed STUDY slogan"),
        ("model", "neighbors STUDY slogan"),
        ("model", "info STUDY"),
    ],
)
def test_a_command_gives_for_a_study_what_it_gives_for_the_part(
    cli, study, tmp_path, monkeypatch, part, command
):
    def rows(source, output):
        paths = {"STUDY": source, "OUT": output}
        paths |= {name.upper(): study.path / name for name in ("model", "change")}
        done = cli(*(paths.get(word, word) for word in command.split()), "--json")
        assert done.status == 0, done.err
        return [row | {"model": None} for row in done.rows]  # A model is named after its path.

    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold.txt").write_text("drifter\t1\na0\t0\nb0\t0\n")
    pairs = (f"a{n},{other}{n + 1},{int(other == 'a')}" for n in range(8) for other in "ab")
    (tmp_path / "pairs.csv").write_text("\n".join(["word1,word2,score", *pairs]))

    assert rows(study.path, "one") == rows(study.path / part, "other") != []


def test_change_links_to_the_corpus_of_a_study(cli, study, tmp_path):
    quick = f"--period 20 --compare none --permutations 999 {SMALL}".split()

    done = cli("change", study.path, "-o", tmp_path / "change", *quick)

    assert done.status == 0, done.err
    assert not list((tmp_path / "change").glob("corpus_*"))
    assert wordhood.open_change(tmp_path / "change").corpus.names == study.corpus.names


def test_the_explorer_quotes_from_the_corpus_of_a_study(cli, study, tmp_path, monkeypatch):
    for name in ("svg", "narrow_svg"):
        monkeypatch.setattr(f"wordhood.report.figure.Figure.{name}", lambda figure: "<svg/>")
    export = ["--export", tmp_path, "--words", "a0"]

    assert cli("explore", study.path / "model", "--corpus", study.path, *export).status == 0
    assert "<mark>a0</mark>" in (tmp_path / "passages-a0.html").read_text()
