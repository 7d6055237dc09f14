"""Getting published sets, and reading users' own as they save them."""

import hashlib
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import openpyxl
import pytest

import wordhood
from wordhood.evaluation.benchmarks import open_benchmarks
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.io import datasets

WORDS = ["cat", "dog", "bus", "car", "sun", "sky", "new_york", "true"]
MODEL = wordhood.Vectors(WORDS, np.random.default_rng(0).normal(size=(8, 4)))
PAIRS = "cat dog 8.5\nbus car 7.25\nsun sky 6\ncat bus 1.5\ndog sky 0.5\ntrue car 2\n"


def scored(path, text=None, **settings):
    if text is not None:
        path.write_text(text, "utf-8", newline="")
    row = wordhood.evaluate(MODEL, path, resamples=100, **settings)[0]
    return row.metric, row.score, row.items, row.covered


@pytest.fixture
def published(tmp_path, monkeypatch):
    """Point rg65 at a server of our own, with an empty cache."""
    (tmp_path / "rg.txt").write_text(PAIRS)
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    )
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.delenv("WORDHOOD_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")

    def point(port=server.server_port):
        digest = hashlib.sha256((tmp_path / "rg.txt").read_bytes()).hexdigest()
        (file,) = datasets.datasets()["rg65"]
        moved = file._replace(url=f"http://127.0.0.1:{port}/rg.txt", sha256=digest)
        monkeypatch.setitem(datasets.datasets(), "rg65", [moved])

    point()
    yield point
    server.shutdown()
    server.server_close()


def test_a_set_is_downloaded_once_with_its_credit(published, tmp_path):
    with pytest.warns(wordhood.Notice, match="Downloading rg65 .Rubenstein"):
        first = scored("rg65")
    assert first == scored(tmp_path / "rg.txt")
    (tmp_path / "rg.txt").unlink()
    assert scored("RG65") == first


def test_a_changed_download_is_refused_and_not_kept(published, tmp_path):
    (tmp_path / "rg.txt").write_text(PAIRS + "cat cat 1\n")
    with pytest.raises(wordhood.StorageError, match="wrong checksum"):
        scored("rg65")
    assert not datasets.at_hand("rg65")


def test_without_a_connection_the_message_says_what_to_put_where(published, monkeypatch, tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        published(unanswered.getsockname()[1])
        with pytest.raises(
            wordhood.StorageError, match=r"rg.txt as similarity/rg65/.*WORDHOOD_DATA"
        ):
            scored("rg65")
    monkeypatch.setenv("WORDHOOD_DATA", str(tmp_path))
    with pytest.raises(wordhood.StorageError, match=r"is missing\. Save http"):
        scored("rg65")
    (tmp_path / "similarity/rg65").mkdir(parents=True)
    (tmp_path / "similarity/rg65/EN-RG-65.txt").write_text(PAIRS)
    assert scored("rg65")[2] == 6
    (tmp_path / "similarity/rg65/EN-RG-65.txt").write_text(PAIRS[:-11])
    with pytest.raises(wordhood.StorageError, match="checksum differs"):
        scored("rg65")


def test_the_list_gives_credit_and_licence(cli, benchmark_data):
    rows = {row["benchmark"]: row for row in cli("evaluate", "--list", "--json").rows}
    assert all(row["credit"] and row["licence"] and row["at_hand"] for row in rows.values())
    assert rows["simlex999"]["credit"].startswith("Hill")
    assert "Did you mean simlex999" in cli("evaluate", "model", "--on", "simlex").err


def test_the_set_published_as_r_data_has_its_six_classes(benchmark_data):
    (test,) = open_benchmarks("esslli2008-nouns", BenchmarkOptions())
    classes = dict(zip(test.task.words, test.task.units[:, 0], strict=True))
    birds = ["chicken", "eagle", "duck", "swan", "owl", "penguin", "peacock"]
    assert [word for word in classes if classes[word] == classes["owl"]] == birds
    assert sorted(np.bincount(list(classes.values()))) == [4, 5, 7, 7, 8, 13]


def lines(form):
    rows = enumerate(map(str.split, PAIRS.splitlines()), 1)
    return "".join(form.format(*cells, n=n, comma=cells[2].replace(".", ",")) for n, cells in rows)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "Word 1\tWord 2\tHuman (mean)\r" + lines("{}\t{}\t{}\r")),
        ("a.csv", "\ufeffMy ratings;;\r\n\r\nA;B;Wert\r\n" + lines("{};{};{comma}\r\n;;\r\n")),
        ("a.txt", "Rated by our class in May\n" + lines("  {}  {} {comma}\n\n").upper()),
        ("a.txt", "# one:two:gold:pos\n" + lines("{}:{}:{}:n\n")),
        ("a.csv", ",word1,word2,sim\n" + lines("{n},{},{},{}\n")),
        ("a.txt", '"one"\t"two"\t"x"\n' + lines('"{n}"\t"{}"\t"{}"\t{}\n')),
        ("a.txt", "word1\tword2\tPOS\tconc(w1)\tSimLex999\n" + lines("{}\t{}\tN\t{n}\t{}\n")),
        ("a.csv", ",Erstes,Zweites,Urteil\n" + lines("{n},{},{},{}\n")),
        ("a.csv", "rating,first,second\n" + lines("{2},{0},{1}\n")),
        ("a.txt", lines("{}-n {}-j {}\n")),
        ("a.txt", PAIRS.replace("sun", "# the sky\nsun")),
    ],
)
def test_pairs_read_alike_however_they_are_saved(tmp_path, name, text):
    assert scored(tmp_path / name, text) == scored(tmp_path / "clean.txt", PAIRS)


def test_a_workbook_reads_alike(tmp_path):
    book = openpyxl.Workbook()
    for one, other, rating in map(str.split, PAIRS.splitlines()):
        book.active.append([one == "true" or one, other, float(rating)])
    book.save(tmp_path / "pairs.xlsx")
    assert scored(tmp_path / "pairs.xlsx") == scored(tmp_path / "clean.txt", PAIRS)


@pytest.mark.parametrize(
    ("text", "metric", "items"),
    [
        ("a,b,c,d\ncat,dog,bus,car\nNew York,sky,bus,car\n", "3cosadd", 2),
        ("Word;Class\ncat;Pet\ndog;pet\nbus;road\ncar;road\n", "purity", 4),
        ("pet cat\npet dog\n\nroad bus\nroad car\n", "purity", 4),
        ("cat\ndog\nsun\n\nbus\ncar\n", "accuracy", 2),
        ('words,outliers\n"cat, dog, sun","bus, car"\n', "accuracy", 2),
        ("target,a,b,c,answer\ncat,dog,bus,car,a\nsun,dog,sky,car,b\n", "accuracy", 2),
        ("answer,a,b,target,note\n1.0,dog,bus,cat,x\n2.0,dog,sky,sun,y\n", "accuracy", 2),
        ("verb,noun,role,rating\ngo,bus,s,9\ngo,car,s,8\ngo,sky,s,1\ngo,sun,s,2\n", "spearman", 4),
    ],
)
def test_the_task_is_known_by_the_layout(tmp_path, text, metric, items):
    assert scored(tmp_path / "test.txt", text)[::2] == (metric, items)
    assert scored(tmp_path / "test.txt")[3] == items


@pytest.mark.parametrize(
    ("text", "task", "message"),
    [
        (PAIRS.replace("8.5", "8.x"), None, "line 1, has '8.x' where a number"),
        (PAIRS.replace("8.5", "n/a"), None, "line 1, has 'n/a'"),
        ("word1 word2 score\n" + PAIRS.replace(" 8.5", ""), None, "line 2, has fewer cells"),
        (PAIRS.replace(" 7.25", ""), None, "line 2, has fewer cells"),
        (PAIRS.replace("7.25", "nan"), None, "line 2, has 'nan'"),
        (PAIRS.replace("cat dog", "cat hot dog"), None, "line 1"),
        (": one\ncat dog bus car\ncat dog bus\n", None, "line 3, has 3 words"),
        ("cat dog\nbus car\nsun sky\n", None, "Say it with --task"),
        ("cat dog bus 3\n", "synonym-choice", "line 1, is not a word, two or more choices"),
        ("cat dog\n", "similarity", "two words and a rating"),
        ("\n\n", None, "is empty"),
        ("".join(f"a{i} b{i}\n" for i in range(1002)), "analogy", "over 1,000,000 questions"),
    ],
)
def test_a_faulty_file_gets_a_message_with_its_line(tmp_path, text, task, message):
    with pytest.raises(wordhood.FormatError, match=message):
        scored(tmp_path / "test.txt", text, task=task)


def test_no_covered_item_gives_no_score(tmp_path):
    assert scored(tmp_path / "a.txt", "x y 1\ny z 2\n") == ("spearman", None, 2, 0)
    assert scored(tmp_path / "a.txt", "x y z w\n") == ("3cosadd", None, 1, 0)
