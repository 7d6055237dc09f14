"""Test files in the layouts of well-known sets, and the ways to name several of them."""

import numpy as np
import pytest
from scipy.stats import spearmanr
from support import unit

import wordhood
from wordhood.evaluation.benchmarks import open_benchmarks
from wordhood.evaluation.options import BenchmarkOptions
from wordhood.evaluation.tasks.tagging import spans

WORDS = ["cat", "dog", "bus", "car", "sun", "sky", "red", "old"]
MODEL = wordhood.Vectors(WORDS, np.random.default_rng(0).normal(size=(8, 4)))
PAIRS = [("cat", "dog", 8), ("bus", "car", 7), ("sun", "sky", 3), ("cat", "bus", 5)]
COSINES = [unit(MODEL[one]) @ unit(MODEL[other]) for one, other, _ in PAIRS]
RHO = spearmanr(COSINES, [rating for *_, rating in PAIRS]).statistic


def saved(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def opened(path, text=None, **settings):
    (only,) = open_benchmarks(saved(path, text) if text else path, BenchmarkOptions(**settings))
    return only


def rated(form, pairs=PAIRS):
    """`up` and `down` average to the rating, but each ranks the pairs in its own way."""
    return "".join(
        form.format(a=a, b=b, r=r, n=n, up=r + 9 * n, down=r - 9 * n) + "\n"
        for n, (a, b, r) in zip([3, 1, 4, 2], pairs, strict=True)
    )


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("word1,word2,rating1,rating2,mean", "{a},{b},{up},{down},{r}"),
        ("ID,Word 1,Word 2,PoS,Annotator 1,Annotator 2", "{n},{a},{b},N,{up},{down}"),
        ("w1,w2,number of ratings,score std,score", "{a},{b},{n},{up},{r}"),
        ("id,first,second,rating", "p{n},{a},{b},{r}"),
        ("", "{a}\tN\t{b}\tV\t{r}"),
        ("", "{a}:{b}:{r}:n:n"),
        ("My ratings\n", "{a},{b},{r}"),
        ("", "{a}\t{b}\tV\t{r}.0\tSYNONYMS"),
        ("sentence1,sentence2,score", "The {a}.,A {b}.,{r}"),
        ("sentence1,sentence2,label,idx", "It is a {a}.,It is a {b}.,{r},{n}"),
        ("", 'main-news\tMSRpar\t2012test\t000{n}\t{r}.000\t"It is a {a}\tIt is a "{b}".'),
        (
            "pair_ID\tsentence_A\tsentence_B\tlabel\trelatedness_score\tsentence_A_original",
            "{n}\tIt is a {a}\tIt is a {b}\tNEUTRAL\t{r}\tIt is a very old red {a}",
        ),
    ],
)
def test_the_right_columns_are_scored(tmp_path, header, form):
    row = wordhood.evaluate(MODEL, saved(tmp_path / "a.txt", f"{header}\n{rated(form)}"))[0]
    assert (row.metric, row.covered, row.score) == ("spearman", 4, pytest.approx(RHO))


def test_a_guess_among_columns_of_numbers_is_refused(tmp_path):
    with pytest.raises(wordhood.FormatError, match="several columns of numbers"):
        opened(tmp_path / "a.txt", rated("{a} {b} {r} {up}"), task="similarity")


@pytest.mark.parametrize(
    ("header", "form"),
    [("noun,verb,rating", "{b},{a},{r}"), ("", "{a} obj {b} {r}"), ("", "{a} {b} patient {r}")],
)
def test_the_argument_is_told_from_verb_and_role(tmp_path, header, form):
    test = opened(tmp_path / "a.txt", f"{header}\n{rated(form)}")
    assert (test.kind, test.task.words) == ("selectional-preference", ["dog", "car", "sky", "bus"])


@pytest.mark.parametrize(
    "text",
    [
        "1. cat bus dog car b\n2. sun red old sky c\n",
        "7,cat,bus,dog,car,2\n3,sun,red,old,sky,3\n",
        "id,stem,option1,option2,option3,key\nq1,cat,bus,dog,car,B\nq2,sun,red,old,sky,C\n",
    ],
)
def test_a_questions_number_is_no_choice(tmp_path, text):
    words = opened(tmp_path / "a.txt", text).task.words
    assert words == ["cat", "dog", "bus", "car", "sun", "sky", "red", "old"]


@pytest.mark.parametrize(
    ("text", "kind", "items"),
    [
        ("animal,category\ncat,pet\ndog,pet\nbus,road\ncar,road\n", "categorisation", 4),
        ("Wort;Kategorie\ncat;pet\ndog;pet\nbus;road\ncar;road\n", "categorisation", 4),
        (
            "post,label\n" + "".join(f"it is a {n},{'xy'[n % 2]}\n" for n in range(10)),
            "sentiment",
            10,
        ),
        ("text,label\n" + "".join(f"cat {n},{'xy'[n % 2]}\n" for n in range(10)), "sentiment", 10),
        (": one\ncat,dog,bus,car\n: two\nsun,sky,red,old\n", "analogy", 2),
        ("-DOCSTART- -X- -X- O\n\n" + "cat NN B-NP B-PER\nis VB B-VP O\n\n" * 5, "tagging", 10),
        ("token\ttag\n" + "cat\tB-PER\nis\tO\n\n" * 5, "tagging", 10),
    ],
)
def test_headers_and_sections_are_no_items(tmp_path, text, kind, items):
    test = opened(tmp_path / "a.txt", text)
    assert (test.kind, len(test.task)) == (kind, items)


def test_spans_may_be_marked_with_last_and_unit(tmp_path):
    tags = ["B-X", "L-X", "U-X", "O"]
    assert spans(tags, np.zeros(4)) == {(0, 1, "X"), (2, 2, "X")}
    sentence = "".join(f"{word} {tag}\n" for word, tag in zip(WORDS, tags, strict=False))
    path = saved(tmp_path / "a.conll", f"{sentence}\n" * 5)
    assert wordhood.evaluate(MODEL, path)[0].metric == "f1"


def test_bats_is_read_as_it_is_unpacked(tmp_path):
    saved(tmp_path / "1_Inflectional" / "I01 [noun - plural].txt", "cat\tdog\nbus\tcar/sun\n")
    saved(tmp_path / "3_Encyclopedic" / "E09 [things - color].txt", "sun\tred\nsky\tred\n")
    saved(tmp_path / "metadata.json", '{\n"class": "dataset"\n}')
    saved(tmp_path / "README.md", "Please cite us")
    test = opened(tmp_path)
    assert (test.kind, len(test.task)) == ("analogy", 4)


def test_a_folders_rating_scales_and_tasks_are_not_pooled(tmp_path):
    saved(tmp_path / "a.txt", rated("{a} {b} {r}"))
    saved(tmp_path / "b.txt", rated("{a} {b} {r}0"))
    assert wordhood.evaluate(MODEL, tmp_path)["score"] == pytest.approx([RHO, RHO])
    saved(tmp_path / "c.txt", "cat dog bus car\n")
    assert wordhood.evaluate(MODEL, tmp_path)["benchmark"] == ["a", "b", "c", "c"]


@pytest.mark.parametrize(
    "typed", ["M --on A B", "M --on A,B", "--on A --on B M", "--on A,B M", "--on A M --on B"]
)
def test_several_tests_may_follow_one_flag(cli, tmp_path, typed):
    model = "".join(f"{word} {' '.join(map(str, MODEL[word]))}\n" for word in WORDS)
    texts = {"A": rated("{a} {b} {r}"), "B": rated("{a} {b} {r}"), "M": model}
    paths = {name: str(saved(tmp_path / f"{name}.txt", text)) for name, text in texts.items()}
    command = [",".join(paths.get(n, n) for n in word.split(",")) for word in typed.split()]
    rows = cli("evaluate", *command, "--json").rows
    assert [row["benchmark"] for row in rows] == ["A", "B"]


def test_own_coverage_of_analogies_does_not_depend_on_the_rival(tmp_path):
    path = saved(tmp_path / "a.txt", "cat dog bus car\nsun sky red old\n")
    result = wordhood.evaluate({"all": MODEL, "part": MODEL.select(range(5))}, path)
    assert [(row.covered, row.own_covered) for row in result[:2]] == [(1, 2), (1, 1)]


def test_a_perfect_order_of_four_pairs_leaves_doubt(tmp_path):
    pairs = [(a, b, cosine) for (a, b, _), cosine in zip(PAIRS, COSINES, strict=True)]
    row = wordhood.evaluate(MODEL, saved(tmp_path / "a.txt", rated("{a} {b} {r}", pairs)))[0]
    assert row.low < 0 < row.score == pytest.approx(1)  # One shuffle in 24 does as well.


def test_one_known_class_is_not_perfect_purity(tmp_path):
    path = saved(tmp_path / "a.txt", "cat pet\ndog pet\nox farm\nhen farm\n")
    result = wordhood.evaluate({"one": MODEL, "other": MODEL}, path)
    assert result["score"] == [None, None]
    assert "too little data to compare" in result.findings[0]
