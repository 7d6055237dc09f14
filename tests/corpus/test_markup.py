"""Markup is never read as running text, and a broken record costs only itself."""

import json
import shutil

import pytest
from support import CASES

from wordhood import Corpus, CorpusError, Notice, WordhoodError
from wordhood.io import inputs

SECOND = CASES / "second"
WIKI_DUMP = SECOND / "enwiki-latest-pages-articles1.xml-p1p9.bz2"


def sentences(source, **options):
    return list(map(" ".join, Corpus.read(source, **options).sentences()))


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("paragraphs.jsonl", {}, ["first paragraph is here", "second one too"]),
        ("wrapped.json", {}, ["a b"]),
        ("token-lists.csv", {"tokenized": True}, ["New_York is cold .", "it's well-known #tag"]),
        ("binary-text.parquet", {}, ["plain bytes here"]),
        ("columns.vrt", {}, ["otters swam"]),
        ("wiki_00", {}, ["otter", "the otter swims", "heron", "the heron wades"]),
        ("tei-msd-nested-w.xml", {"lemma": True}, ["augmentation de le pain"]),
        ("tei-msd-nested-w.xml", {"lemma": True, "pos": "NOUN"}, ["augmentation pain"]),
        ("tei-reg.xml", {}, ["he came from lutetia"]),
    ],
)
def test_only_the_text_is_read(name, options, expected):
    assert sentences(SECOND / name, **options) == expected


@pytest.mark.parametrize(
    ("name", "expected", "notice"),
    [
        ("cut-emoji.jsonl", ["fine", "cut"], r"1 halves of characters.*jsonl, row 2"),
        ("deleted.jsonl", ["fine"], r"1 records with no text.*jsonl, row 2"),
        ("tei-gap-in-word.xml", ["the of men"], "1 words with a gap"),
    ],
)
def test_what_is_broken_is_counted_and_named(name, expected, notice):
    with pytest.warns(Notice, match=notice):
        corpus = Corpus.read(SECOND / name)
    assert (list(map(" ".join, corpus.sentences())), len(corpus)) == (expected, len(expected))
    assert list(corpus.provenance["dropped"].values()) == [1]


def test_tags_give_the_documents_their_metadata():
    assert Corpus.read(SECOND / "columns.vrt").metadata == {"id": ["a"], "year": [1900]}
    assert Corpus.read(SECOND / "wiki_00").metadata["title"] == ["Otter", "Heron"]
    assert Corpus.read(SECOND / "tei-dracor-date.xml").metadata["year"] == [1772]


def test_a_broken_line_of_json_costs_only_itself(tmp_path):
    lines = [
        'xt": "cut"}',
        '{"text": "a", "by": "\\ud83d"}',
        '{"text": "b"}',
        '{"text": "c"}',
        '{"te',
    ]
    (tmp_path / "t.jsonl").write_text("\n".join(lines))
    with pytest.warns(Notice, match=r"2 records that are not JSON.*row 1;.*row 5"):
        corpus = Corpus.read(tmp_path / "t.jsonl")
    corpus.save(tmp_path / "corpus")
    assert corpus.words == ["a", "b", "c"]


def test_each_line_may_wrap_a_list_of_records(tmp_path):
    pages = [{"year": 1900 + n, "data": [{"text": f"a{n}"}, {"text": f"b{n}"}]} for n in (0, 1)]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, pages)))
    corpus = Corpus.read(tmp_path)
    assert corpus.words == ["a0", "b0", "a1", "b1"]
    assert corpus.metadata == {"year": [1900, 1900, 1901, 1901]}


@pytest.mark.parametrize("name", ["columns.vrt", "deleted.jsonl"])
def test_a_format_is_known_under_the_name_of_plain_text(tmp_path, name):
    assert sentences(shutil.copy(SECOND / name, tmp_path / "t.txt")) == sentences(SECOND / name)


def test_vertical_text_gives_lemmas_only_if_it_names_its_columns(tmp_path):
    with pytest.raises(CorpusError, match="positional-attributes"):
        Corpus.read(SECOND / "columns.vrt", lemma=True)
    text = (SECOND / "columns.vrt").read_text()
    text = (
        f"<!-- #vrt positional-attributes: word pos lemma -->\n{text}{text.replace('1900', '1901')}"
    )
    (tmp_path / "t.vrt").write_text(text)
    corpus = Corpus.read(tmp_path, lemma=True, pos="VBD")
    assert (list(corpus.sentences()), corpus.metadata["year"]) == ([["swim"]] * 2, [1900, 1901])


def test_a_wiki_dump_is_refused_under_any_name(tmp_path):
    for path in (WIKI_DUMP, shutil.copy(WIKI_DUMP, tmp_path / "enwiki.xml.bz2")):
        with pytest.raises(CorpusError, match="WikiExtractor"):
            Corpus.read(path)


@pytest.mark.parametrize(
    "text",
    [
        "<!DOCTYPE html><html><body>Some text</body></html>",
        '<?xml version="1.0"?><a>Some text</a>',
        "<DOC>\n<DOCNO> 1 </DOCNO>\nSome text\n</DOC>",
        "<CHAPTER ID=1>\nSome text",
    ],
)
def test_a_text_file_of_markup_is_refused(tmp_path, text):
    (tmp_path / "t.txt").write_text(text)
    with pytest.raises(CorpusError, match=r"holds markup.*--keep-markup"):
        Corpus.read(tmp_path)
    assert Corpus.read(tmp_path, keep_markup=True).tokens.size > 2


@pytest.mark.parametrize("piece", [1 << 19, 7])
def test_html_within_text_is_removed_and_counted(tmp_path, monkeypatch, piece):
    monkeypatch.setattr(inputs, "_PIECE_CHARACTERS", piece)
    text = '<p>A <a href="x.html">w</a>ord<br />caf&eacute; &amp; <unk></p>if x<b and c>d'
    (tmp_path / "t.txt").write_text(text)
    for source in (tmp_path, [text], {"text": [text]}):
        with pytest.warns(Notice, match="Left out 5 HTML tags"):
            assert sentences(source) == ["a word café unk", "if x b and c d"]
    assert Corpus.read([text], keep_markup=True).count("href") == 1
    assert sentences(["<b> it &apos;s"], tokenized=True) == ["<b> it &apos;s"]


def test_a_tag_that_a_long_text_only_mentions_stays():
    assert Corpus.from_texts(["word " * 3000 + "the tag <div>"]).count("div") == 1


def test_lines_of_json_may_end_in_commas(tmp_path):
    (tmp_path / "t.jsonl").write_text('{"text": "a"},\n{"text": "b"},\n')
    assert Corpus.read(tmp_path).words == ["a", "b"]


def test_lines_without_spaces_are_not_taken_for_vertical_text(tmp_path):
    (tmp_path / "wiki_00").write_text('<doc id="1">\n水獭\n\n水獭游泳。\n</doc>\n', "utf-8")
    assert sentences(tmp_path, tokenizer="builtins:list") == ["水 獭", "水 獭 游 泳"]


def test_what_only_resembles_an_entity_or_a_page_head_keeps_its_words():
    texts = ["B&notes; x&copyright;", "<head>Chapter one</head>Text"]
    assert sentences(texts) == ["b notes x copyright", "chapter one", "text"]


@pytest.mark.parametrize(
    ("name", "start", "good", "bad", "notice"),
    [
        ("t.csv", "text,year\n", "fine,1900\n", "a, b,1901\n", "1 rows with more cells.*line 3"),
        ("t.conllu", "", "1\tfine\t_\tX\n\n", "1\ta\t_\tX\n2 b\n\n", "1 sentences that.*line 4"),
    ],
)
def test_one_broken_row_or_sentence_among_many_is_named(tmp_path, name, start, good, bad, notice):
    (tmp_path / name).write_text(start + good + bad + good * 11)
    with pytest.warns(Notice, match=notice):
        assert sentences(tmp_path / name) == ["fine"] * 12
    (tmp_path / name).write_text(start + good * 12 + bad * 2)
    with pytest.raises(CorpusError, match="line"):
        Corpus.read(tmp_path / name)


def test_a_metadata_sheet_may_have_no_broken_row(tmp_path):
    (tmp_path / "m.csv").write_text("party,year\n" + "Whig,1900\n" * 20 + "a, b,1901\n")
    with pytest.raises(WordhoodError, match="line 22, has more cells"):
        Corpus.from_texts(["text"] * 20, metadata=tmp_path / "m.csv")
