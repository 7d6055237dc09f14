import csv
import io
import signal
import subprocess
import sys

import pytest
from support import python

import wordhood
from wordhood.runtime import progress


def test_the_main_job_equals_the_library(cli, texts_folder, model, tmp_path):
    assert cli("prepare", texts_folder, "-o", tmp_path / "c", "--json").rows[0]["documents"] == 40
    assert (
        cli("train", tmp_path / "c", "-o", tmp_path / "m", "--dim", 8, "--replicates", 6).status
        == 0
    )
    path = tmp_path / "m"
    for arguments, table in [
        (("neighbors", path, "a1", "-k", 3), model.neighbors("a1", 3)),
        (
            ("neighbors", path, "a1", "b1", "--minus", "c1"),
            model.neighbors(["a1", "b1"], minus="c1"),
        ),
        (("similarity", path, "a1", "b1"), model.similarity("a1", "b1")),
        (
            ("analogy", path, "a1", "a2", "b1", "--rule", "3cosmul"),
            model.analogy("a1", "a2", "b1", rule="3cosmul"),
        ),
        (("odd-one-out", path, "a1", "a2", "b1"), model.odd_one_out(["a1", "a2", "b1"])),
        (("info", path), model.info()),
    ]:
        assert cli(*arguments, "--json").rows == list(table)
        assert next(csv.reader(io.StringIO(cli(*arguments, "--csv").out))) == table.columns
    assert cli("neighbors", path, "a1", "b1", "--each", "-k", 1, "--json").rows[1]["query"] == "b1"
    assert "Support is the share" in cli("neighbors", path, "a1").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train missing", "no file or folder missing"),
        ("train nothing", "no text files"),
        ("train empty.txt", "no words in empty.txt"),
        ("train TEXTS --min-count 99999", "No word occurs 99999 times"),
        ("train TEXTS --dim 126", "more dimensions than words"),
        ("train TEXTS --dim 0", "dim must be at least 1"),
        ("train TEXTS --dim many", "--dim"),
        ("train TEXTS --subsample nan", "subsample must be a number"),
        ("train TEXTS --threads 0", "threads must be at least 1"),
        ("train TEXTS --method lsa", "no method 'lsa'"),
        ("train TEXTS --epochs 3", "epochs does not apply to stable, only to sgns"),
        ("train TEXTS --replicates 2 --vary seed", "measure nothing"),
        ("train TEXTS --encoding klingon", "no encoding called"),
        ("train TEXTS --metadata gone.csv", "gone.csv"),
        ("train TEXTS --colour", "--colour"),
        ("train MODEL", "is a model"),
        ("neighbors missing a1", "missing"),
        ("neighbors TEXTS a1", "not a wordhood model"),
        ("neighbors MODEL a111", "Close spellings: 'a11'"),
        ("neighbors MODEL a1 --json --csv", "Choose one"),
    ],
)
def test_a_mistake_gets_one_message(
    cli, texts_folder, model_folder, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nothing").mkdir()
    (tmp_path / "empty.txt").write_text(" ... \n")
    words = [
        {"TEXTS": texts_folder, "MODEL": model_folder}.get(word, word) for word in arguments.split()
    ]
    done = cli(*words, *(["-o", "out"] if words[0] == "train" else []))
    assert done.status != 0
    assert (done.out, done.err.count("\n")) == ("", 1)
    assert message in done.err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["empty.txt", "nothing"]


def test_help_comes_from_the_options(cli):
    text = " ".join(cli("train", "--help").out.replace("│", " ").split())
    assert "--min-count" in text
    assert "Default: 300; 100 for sgns" in text


def test_a_query_imports_no_heavy_library(model_folder):
    done = python("-X", "importtime", "-m", "wordhood", "neighbors", model_folder, "a1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"numba", "scipy", "pandas", "psutil"}


@pytest.mark.skipif(sys.platform == "win32", reason="Sends a POSIX signal")
@pytest.mark.parametrize(
    "options", ["--method sgns --epochs 100000 --subsample 0", "--dim 100 --replicates 1000"]
)
def test_ctrl_c_stops_training_and_leaves_only_checkpoints(addresses, tmp_path, options):
    addresses.save(tmp_path / "corpus")
    command = [sys.executable, "-m", "wordhood", "train", "corpus", "-o", "model", *options.split()]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any("%" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert "Traceback" not in process.stderr.read()
    assert {path.name for path in tmp_path.iterdir()} - {".model.work"} == {"corpus"}


def test_progress_reaches_a_callback_and_a_terminal(planted, capsys, monkeypatch):
    reports = []
    wordhood.train(planted, "sgns", replicates=2, progress=lambda *report: reports.append(report))
    shares = [share for stage, share in reports if stage == "Training"]
    assert len(shares) > 1
    assert shares == sorted(shares)
    assert reports[-1] == ("Training replicates", 1)

    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    wordhood.train(planted, "sgns")
    assert "━" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("neighbors m a1 --topn 3", "is --k here"),
        ("train t -o m --vector-size=3", "is --dim here"),
        ("train t -o m --mincount 3", "Did you mean --min-count?"),
        ("most-similar m a1", "is neighbors here"),
        ("neighbours m a1", 'Did you mean "neighbors"?'),
    ],
)
def test_a_wrong_name_leads_to_the_right_one(cli, arguments, hint):
    done = cli(*arguments.split())

    assert done.status == 2
    assert hint in done.err


def test_only_the_flags_that_were_given_reach_the_library(cli, monkeypatch, tmp_path):
    def sweep(*arguments, **keywords):
        calls.append({name: value for name, value in keywords.items() if value})
        assert keywords["progress"] is False
        return wordhood.Result(wordhood.Table({}), kind="none")

    calls = []
    monkeypatch.setattr(wordhood, "sweep", sweep, raising=False)
    flags = "--window 2,5 10 --share .5 --add-context False,true --pearson --quiet"

    cli("sweep", "texts", *flags.split())

    grid = {"window": [2, 5, 10], "share": [0.5], "add_context": [False, True]}
    assert calls == [grid | {"pearson": True}]


def test_the_table_is_printed_although_the_report_fails(cli, model_folder, tmp_path, undrawn):
    (tmp_path / "file").touch()

    done = cli("reliability", model_folder, "--csv", "--report", tmp_path / "file" / "r.html")

    assert done.status == 1
    assert done.out == cli("reliability", model_folder, "--csv").out != ""


@pytest.mark.parametrize(
    ("arguments", "flag"),
    [
        (("evaluate", "MODEL", "--list"), "--list"),
        (("quote", "MODEL", "a1", "--within", 3), "--near"),
        (("embed", "MODEL", "a1 b1", "--per-line"), "--per-line"),
    ],
)
def test_a_flag_that_would_have_no_effect_is_refused(cli, model_folder, arguments, flag):
    done = cli(*(model_folder if own == "MODEL" else own for own in arguments))
    assert (done.status, flag in done.err) == (1, True)
