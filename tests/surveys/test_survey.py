"""Building a survey: its queries, its questions, and what raters can and cannot see."""

import csv
import json
import re
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chisquare
from support import nearest
from survey_support import COUNTS, WORDS, build, noisy_models, rows_of, sheets

import wordhood
from wordhood import FormatError, Notice, OptionError, StorageError, Vectors


@pytest.fixture(scope="module")
def models():
    return noisy_models()


@pytest.fixture(scope="module")
def built(models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("survey") / "built"
    return folder, build(models, folder, queries=120, count_tolerance=20)


def test_options_are_the_neighbours_at_each_rank_with_duplicates_merged(models, built):
    folder = built[0]
    key = [row for row in rows_of(folder / "key.csv") if row["study"] == "comparative"]
    lists = {name: nearest(model.matrix, 50) for name, model in models.items()}
    offered = {}
    for row in key:
        neighbour = lists[row["model"]][WORDS.index(row["query"]), int(row["rank"]) - 1]
        assert row["word"] == WORDS[neighbour]
        offered.setdefault(row["question"], set()).add(row["word"])
    assert Counter(row["rank"] for row in key) == dict.fromkeys(["1", "5", "50"], 120 * 3)
    cards = [row for sheet in sheets(folder) for row in sheet if row["word"]]
    assert {row["question"] for row in cards} == offered.keys() - {""}
    for card in cards:
        assert sorted(filter(None, map(card.get, "ABCD"))) == sorted(offered[card["question"]])
    assert min(len(offered[card["question"]]) for card in cards) == 2


def test_the_intruder_is_the_first_of_similar_count_from_rank_100(models, built):
    folder, result = built
    cards = {row["question"]: row for sheet in sheets(folder) for row in sheet}
    lists = {name: nearest(model.matrix, len(WORDS) - 1) for name, model in models.items()}
    unmatched = 0
    for row in (row for row in rows_of(folder / "key.csv") if row["study"] == "intruder"):
        query = WORDS.index(row["query"])
        ranked = lists[row["model"]][query]
        three = [query, *ranked[:2]]
        gaps = {word: abs(COUNTS[word] - COUNTS[three].mean()) for word in ranked[99:]}
        close = [word for word, gap in gaps.items() if gap <= 20]
        unmatched += not close
        intruder = close[0] if close else min(gaps, key=gaps.get)
        card = cards[row["question"]]
        assert card[row["letter"]] == row["word"] == WORDS[intruder]
        assert {card[letter] for letter in "ABCD"} == {WORDS[w] for w in [*three, intruder]}
    assert f"For {unmatched} intruders" in " ".join(result.findings)


def test_nothing_that_raters_get_names_a_model_or_a_rank(built):
    files = list((built[0] / "for-raters").iterdir())
    assert len(files) == 8
    for file in files:
        assert not re.search(
            "good|fair|poor|rank|target", file.read_text("utf-8").split("<script>")[0]
        )
    page = (built[0] / "for-raters" / "questionnaire-1.html").read_text("utf-8")
    cards = json.loads(re.search(r'id="form">(.*?)</script>', page)[1])["cards"]
    assert {tuple(sorted(card)) for card in cards} == {("name", "options", "study", "word")}
    assert not any(card["word"] for card in cards if card["study"] == "intruder")


def test_no_order_tells_the_model_the_rank_or_the_intruder(built):
    key = [row for row in rows_of(built[0] / "key.csv") if row["question"]]
    intruders = [row for row in key if row["study"] == "intruder"]
    comparisons = [row for row in key if row["study"] == "comparative"]
    assert chisquare(list(Counter(row["letter"] for row in intruders).values())).pvalue > 0.001
    for model in ("good", "poor"):
        letters = [row["letter"] for row in comparisons if row["model"] == model]
        assert 0.28 < letters.count("A") / len(letters) < 0.5
    for rows, secret in [(intruders, "model"), (comparisons[::3], "rank")]:
        values = np.unique([row[secret] for row in rows], return_inverse=True)[1]
        for form in "1234":
            own = values[[row["form"] == form for row in rows]]
            assert abs(np.corrcoef(own, np.arange(len(own)))[0, 1]) < 0.35
            assert abs(np.mean(own[1:] == own[:-1]) - 1 / 3) < 0.17


def test_a_form_has_each_intruder_query_once_and_its_share_of_every_model(models, built, tmp_path):
    key = [row for row in rows_of(built[0] / "key.csv") if row["question"]]
    questions = {}
    for row in key:
        questions.setdefault((row["form"], row["query"]), set()).add(row["question"])
    intruders = [row for row in key if row["study"] == "intruder"]
    assert all(len(questions[row["form"], row["query"]]) == 1 for row in intruders)
    shares = Counter((row["form"], row["model"]) for row in intruders)
    assert len(shares) == 12
    assert all(27 <= share <= 33 for share in shares.values())
    assert not built[1].cautions

    single = build(models, tmp_path / "one", forms=1, queries=9)
    assert single["page"] == ["for-raters/questionnaire.html"]
    assert "rule out" in single.cautions[0]


def test_the_same_seed_gives_the_same_bytes_on_any_threads(models, tmp_path):
    def files(name, **settings):
        build(models, tmp_path / name, queries=40, **settings)
        return [file.read_bytes() for file in sorted((tmp_path / name).rglob("*.*"))]

    assert files("a", threads=1) == files("b", threads=3) != files("c", seed=1)


def test_queries_are_balanced_by_frequency(models, built, tmp_path):
    queries = built[1].parts["queries"]
    # The frequent band runs out after 25 words, and the others share the rest.
    assert sorted(Counter(queries["frequency"]).values()) == [25, 47, 48]
    bands = ["frequent"] * 25 + ["medium"] * 75 + ["rare"] * 300
    assert all(row.frequency == bands[WORDS.index(row.word)] for row in queries)
    published = build(models, tmp_path / "s", queries=50, rare_below=700).parts["queries"]
    assert sum(row.count < 700 for row in published) == 15


def test_queries_are_balanced_by_a_sheet_as_a_spreadsheet_saves_it(models, tmp_path):
    generator = np.random.default_rng(0)
    parts = generator.choice(["Noun", "noun ", "VERB"], len(WORDS), p=[0.35, 0.35, 0.3])
    ratings = generator.uniform(1, 5, len(WORDS)).round(2)
    lines = ["My words;;;", "", "Word;POS;Concreteness;Notes", "unheard;noun;1,5;"]
    lines += [
        f"{word};{part};{str(rating).replace('.', ',')};{'check' * (word == WORDS[3])}"
        for word, part, rating in zip(WORDS, parts, ratings, strict=True)
    ]
    (tmp_path / "words.csv").write_text("\r\n".join(lines), "utf-8-sig")
    with pytest.warns(Notice) as notices:
        result = build(models, tmp_path / "s", sheet=tmp_path / "words.csv", queries=12)
    assert ["1 row" in str(n.message) for n in notices] == [True, False]
    queries = result.parts["queries"]
    cells = Counter((row.pos, row.concreteness, row.frequency) for row in queries)
    assert list(cells.values()) == [1] * 12
    for row in queries:
        place = WORDS.index(row.word)
        assert row.pos == parts[place].strip().lower()
        assert row.concreteness.startswith("over") == (ratings[place] > np.median(ratings))

    only = build(
        models, tmp_path / "t", sheet={"word": WORDS, "POS": parts, "x": ratings}, balance="pos"
    )
    assert only.parts["queries"].columns == ["word", "count", "frequency", "pos"]
    assert Counter(only.parts["queries"]["pos"]) == {"noun": 50, "verb": 50}


def test_the_sheet_may_be_any_kind_of_table(models, tmp_path):
    import pandas as pd
    import pyarrow as pa

    columns = {"word": WORDS, "pos": [("noun", "verb")[n % 2] for n in range(len(WORDS))]}
    gaps = columns | {"pos": [float("nan"), *columns["pos"][1:]]}
    sheets = pa.table(columns), pd.DataFrame(columns).set_index("word"), gaps
    for number, sheet in enumerate(sheets):
        queries = build(models, tmp_path / str(number), sheet=sheet, queries=12).parts["queries"]
        expected = dict(zip(WORDS, columns["pos"], strict=True))
        if sheet is gaps:
            expected[WORDS[0]] = "unlabelled"
        assert queries["pos"] == [expected[word] for word in queries["word"]]


def test_the_manifest_tells_two_sheets_of_one_name_apart(models, tmp_path):
    def recorded(name, classes):
        rows = (f"{word},{classes[place % 2]}" for place, word in enumerate(WORDS))
        (tmp_path / "words.csv").write_text("\n".join(["word,pos", *rows]))
        build(models, tmp_path / name, sheet=tmp_path / "words.csv", queries=2)
        return json.loads((tmp_path / name / "manifest.json").read_text())["checksums"]

    first = recorded("a", ["noun", "verb"])
    assert first == recorded("b", ["noun", "verb"])
    assert first != recorded("c", ["verb", "noun"])


def small_models(words):
    matrices = np.random.default_rng(0).normal(size=(2, len(words), 4))
    return [Vectors(words, matrix) for matrix in matrices]


def test_conllu_gives_each_word_its_usual_open_class(tmp_path):
    tokens = "Run VERB,run VERB,run NOUN,dog NOUN,the DET,will AUX,will AUX,will NOUN,red ADJ"
    lines = ["# text = nothing", "1-2\tsoon\t_\tADV"]
    lines += [f"{n}\t{t.split()[0]}\t_\t{t.split()[1]}\t_" for n, t in enumerate(tokens.split(","))]
    (tmp_path / "a.conllu").write_text("\n".join(lines))
    models = small_models(["the", "will", "run", "dog", "red", "soon"])
    queries = build(models, tmp_path / "s", conllu=tmp_path / "a.conllu").parts["queries"]
    assert {r.word: r.pos for r in queries} == {"run": "verb", "dog": "noun", "red": "adjective"}


def test_wordnet_gives_the_class_of_the_usual_sense(tmp_path):
    files = {
        "index.noun": "  1 A licence\nare n 1 0 1 0 04\ndog n 2 1 @ 2 1 01 02\nidea n 1 0 1 1 02\n"
        "paris n 1 0 1 1 03\nthink n 2 0 2 2 02 01",
        "data.noun": "01 05 n 01 dog 0 000 | a\n02 09 n 03 idea 0 think 0 dog 1 000 | b\n"
        "03 15 n 01 Paris 0 000 | c\n04 23 n 01 are 0 000 | d",
        "index.verb": "dog v 1 0 1 0 01\nthink v 1 0 1 1 02\nwalk v 1 0 1 1 01",
        "data.verb": "01 38 v 02 walk 0 dog 0 000 | e\n02 31 v 01 think 0 000 | f",
        "index.adj": "galore a 1 0 1 0 01",
        "data.adj": "01 00 s 01 galore(ip) 0 000 | g",
        "index.adv": "",
        "data.adv": "",
        "verb.exc": "are be",
        "cntlist.rev": "think%1:09:00:: 1 2\nthink%2:31:00:: 1 90",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    models = small_models(["are", "dog", "idea", "paris", "think", "walk", "galore", "other"])
    queries = build(models, tmp_path / "s", wordnet=tmp_path).parts["queries"]
    assert {row.word: f"{row.abstractness} {row.pos}" for row in queries} == {
        "dog": "concrete noun",
        "idea": "abstract noun",
        "think": "abstract verb",
        "walk": "concrete verb",
        "galore": "unrated adjective",
    }
    (tmp_path / "index.adv").write_text("soon r 1 0 1 0 77")
    with pytest.raises(FormatError, match=r"index\.adv, line 1"):
        build(models, tmp_path / "t", wordnet=tmp_path)


def test_own_words_are_normalised_and_those_left_out_are_named(model_folder, tmp_path, cli):
    (tmp_path / "words.txt").write_text("A1\nb2\nnowhere\nb2\n")
    for name, words in [("s", [tmp_path / "words.txt"]), ("t", ["A1", "b2", "nowhere", "b2"])]:
        options = "-o", tmp_path / name, "--table", "queries", "--json"
        ran = cli("survey", model_folder, "--words", *words, *options)
        assert sorted(row["word"] for row in ran.rows) == ["a1", "b2"]
        assert "nowhere" in ran.err
        assert "1 repeated" in ran.err


def test_sparse_tiny_and_uncounted_models_share_their_vocabulary(tmp_path):
    first, second = small_models(["Cat", "=1+1", "b", "dog", "Émile", "fox", "hen", "own"])
    matrix = np.abs(second.matrix[:7])
    matrix[6] = 0
    result = build(
        [first, Vectors(second.words[:7], csr_array(matrix))], tmp_path / "s", ranks="1,3,50"
    )
    shown = {cell for sheet in sheets(tmp_path / "s") for row in sheet for cell in row.values()}
    assert {"Cat", "'=1+1", "Émile"} <= shown
    assert not {"hen", "own", "=1+1"} & shown
    assert set(result.parts["key"]["rank"]) == {1, 3, None}
    assert set(result.parts["queries"]["count"]) == {None}
    assert "No model has word counts" in result.cautions[0]
    with_b = [row for s in sheets(tmp_path / "s") for row in s if "b" in map(row.get, "ABCD")]
    assert {row["B"] for row in with_b} == {"b"}


def test_an_alphabetical_file_is_not_taken_for_a_frequency_list(models, tmp_path):
    matrix, order = models["good"].matrix, np.random.default_rng(0).permutation(len(WORDS))
    alphabetical = Vectors(WORDS, matrix)
    alone = build(alphabetical, tmp_path / "s", queries=9)
    assert set(alone.parts["queries"]["frequency"]) == {"unknown"}
    assert "not balanced by frequency" in alone.cautions[0]
    assert "balanced" not in alone.method
    hundredth = nearest(matrix, 100)[:, -1]
    assert all(r.word == WORDS[hundredth[WORDS.index(r.query)]] for r in alone.parts["key"])

    guide = alphabetical.select(order)
    queries = build([alphabetical, guide], tmp_path / "t", queries=9).parts["queries"]
    assert [guide.index[row.word] < 25 for row in queries] == [True] * 3 + [False] * 6


def test_a_survey_is_replaced_on_request_but_never_once_it_holds_answers(models, tmp_path):
    folder = tmp_path / "s"
    build(models, folder, queries=5)
    with pytest.raises(StorageError, match="--overwrite"):
        build(models, folder, queries=5)
    build(models, folder, queries=5, forms=1, overwrite=True)
    assert len(sheets(folder)) == 1
    for name in ("answers/returned.csv", "for-raters/questionnaire.csv"):
        with (folder / name).open("a", newline="") as file:
            csv.writer(file).writerow(["an answer"])
        with pytest.raises(StorageError, match=name):
            build(models, folder, overwrite=True)
        (folder / name).unlink()
    with pytest.raises(StorageError, match="never replaced"):
        build(models, tmp_path, overwrite=True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ranks": "1,five"}, "whole number"),
        ({"ranks": [900]}, "no neighbour at rank 900"),
        ({"words": ["unheard"]}, "None of the query words"),
        ({"words": "absent.txt"}, "Cannot read absent.txt"),
        ({"balance": "pos"}, "no column pos"),
        ({"sheet": {"item": WORDS}}, "no column called word"),
        ({"sheet": {"word": ["unheard"]}}, "no usable word"),
        ({"sheet": {"word": WORDS, "gloss": WORDS}, "balance": "gloss"}, "at most 20"),
        ({"sheet": {"word": WORDS[:5], "rating": [1, 2, 3, 4, "ca. 5"]}}, "ca. 5 among"),
        ({"wordnet": "."}, "not a WordNet database"),
        ({"queries": 10**6}, "at most 2,000"),
    ],
)
def test_a_mistake_gets_a_message_and_leaves_nothing(models, tmp_path, settings, message):
    with pytest.raises(wordhood.WordhoodError, match=message):
        build(models, tmp_path / "s", **settings)
    assert not list(tmp_path.iterdir())


def test_identical_models_leave_nothing_to_compare(models, tmp_path):
    with pytest.raises(OptionError, match="nothing to ask"):
        build([models["good"]] * 2, tmp_path / "s", study="comparative")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"study": "intruder", "ranks": 5}, "ranks is for the comparative study"),
        ({"study": "comparative", "count_tolerance": 5}, "is for the intruder study"),
        ({"words": WORDS[:2], "queries": 5}, "Give only one"),
    ],
)
def test_an_option_without_effect_is_refused(models, tmp_path, settings, message):
    with pytest.raises(wordhood.OptionError, match=message):
        build(models, tmp_path / "s", **settings)


def test_a_survey_whose_answers_are_linked_in_is_never_replaced(models, tmp_path):
    build(models, tmp_path / "s", queries=3)
    try:
        (tmp_path / "s/answers/inbox").symlink_to(tmp_path, target_is_directory=True)
    except OSError:
        pytest.skip("No right to make links")
    with pytest.raises(wordhood.StorageError, match="answers/inbox"):
        build(models, tmp_path / "s", queries=3, overwrite=True)
