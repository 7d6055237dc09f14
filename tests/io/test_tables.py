"""Titles, headers, row numbers and missing values, in sheets, lists and pairs."""

import csv
import datetime
import io
import random
from contextlib import suppress

import openpyxl
import pandas as pd
import pytest
from support import CASES

import wordhood
from wordhood import FormatError, Notice, OptionError, WordhoodError
from wordhood.io.inputs import Input, real_path
from wordhood.io.tables import read_grid, read_pairs, read_sheet, read_words

SECOND = CASES / "second"
WORDS = ["peace", "form", "NA", "word", "tax"]
FRAME = pd.DataFrame({"word": WORDS, "count": [7, 3, 9, 2, 4]})


@pytest.fixture
def saved(tmp_path):
    def save(text, name="t.csv"):
        (tmp_path / name).write_text(text, "utf-8", newline="")
        return tmp_path / name

    return save


def sheet(path, wanted="text"):
    header, rows = read_sheet(Input.of(path), "utf-8", lambda names: wanted in names)
    return [header, *(cells for _, cells in rows)]


def pairs(source):
    return [pair[1:] for pair in read_pairs(source)]


def test_no_word_is_lost_above_a_word_that_could_be_a_heading():
    assert read_words(SECOND / "word-list.csv") == ["peace", "war", "form", "tax", "law"]


def test_an_index_is_neither_stop_list_nor_word_map():
    assert read_words(SECOND / "stop-list-with-id.csv") == ["the", "is"]
    corpus = wordhood.Corpus.from_texts(
        ["the cat is 1 form"], word_map=SECOND / "word-map-with-index.csv"
    )
    assert list(corpus.sentences()) == [["the", "feline", "be", "1", "form"]]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "# Chosen in May\n" + "\n".join(WORDS)),
        ("t.csv", "\n".join(WORDS)),
        ("t.csv", "My own words\n\nWord\n" + "\n".join(WORDS)),
        ("t.csv", "peace\nform,a note\nNA,another\nword,a third\ntax,the last\n"),
        ("t.csv", "```csv\nword\n" + "\n".join(WORDS) + "\n```\n"),
        ("t.csv", FRAME.to_csv()),
        ("t.csv", FRAME.to_csv(header=False)),
        ("t.csv", FRAME.set_axis([9, 2, 7, 0, 1]).to_csv()),
        ("t.csv", FRAME[["count", "word"]].to_csv(index=False, header=False)),
        ("t.csv", "Our list;;\n" + FRAME.to_csv(sep=";", header=["Begriff", "Zahl"])),
        ("t.csv", pd.Series(WORDS).to_csv()),
        ("t.csv", FRAME.set_index("word").rename_axis(None).to_csv()),
        ("t.csv", FRAME.set_axis(list("abcde")).to_csv(index_label="id", header=["mot", "n"])),
        ("t.txt", FRAME[["word"]].to_csv(sep=" ", header=["x"], index_label=False, quoting=1)),
        ("t.tsv", FRAME.to_csv(sep="\t", quoting=csv.QUOTE_ALL)),
        ("t.txt", FRAME[["word"]].to_csv(sep="\t", header=["x"], index_label=False)),
    ],
)
def test_a_list_reads_alike_however_it_is_saved(saved, name, text):
    assert read_words(saved(text, name)) == WORDS


@pytest.mark.parametrize(
    "words",
    [["word", "#", "#tag", "##ing", '"', ",", "a;b", "\xa0"], ["1914", "1918", "1939"]],
)
def test_every_line_of_a_plain_list_is_a_word(saved, words):
    assert read_words(saved("\n".join(words), "t.txt")) == words


@pytest.mark.parametrize("text", ["phrase,count,score\n", "id,word,note\n1,,a\n2,,b\n"])
def test_a_list_without_words_is_refused(saved, text):
    with pytest.raises(FormatError, match=r"nothing below its header|no words in its column word"):
        read_words(saved(text))


def test_the_heading_of_a_single_column_is_named(saved):
    with pytest.warns(Notice, match="took 1 line for a title, header or comment: 1"):
        assert read_words(saved("term\nwar\n")) == ["war"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "is -> be\nwords word\n"),
        ("t.txt", "Lemmas\nis\t\tbe\nwords\tword\n"),
        ("t.txt", "form lemma\nis,be\nwords;word\n"),
        ("t.csv", "0,is,be\n1,words,word\n"),
        ("t.csv", '"","Alt","Neu"\n"7","is","be"\n"3","words","word"\n'),
        ("t.csv", "ID;Lemma;Form\nw9;be;is\nw3;word;words\n"),
        ("t.tsv", "form\tpos\tlemma\nis\tV\tbe\nwords\tN\tword\n"),
        ("t.tsv", "old\tnew\n1\tis\tbe\n2\twords\tword\n"),
    ],
)
def test_pairs_read_alike_however_they_are_saved(saved, name, text):
    assert pairs(saved(text, name)) == [("is", "be"), ("words", "word")]


def test_an_index_is_never_a_count(saved):
    counts = [(word, str(count)) for word, count in FRAME.to_numpy()]
    assert pairs(saved(FRAME.to_csv())) == pairs(FRAME.reset_index()) == counts
    assert pairs(FRAME.set_index("word")["count"]) == counts
    with pytest.raises(FormatError, match="one column instead of two"):
        pairs(saved(FRAME[["word"]].to_csv()))
    with pytest.raises(FormatError, match="line 3, has one column"):
        pairs(saved('"form","lemma"\n"is","be"\n"cat",NA\n'))
    with pytest.raises(FormatError, match="numbers in the first"):
        pairs(saved("7,is,be\n3,cat,feline\n"))
    with pytest.raises(OptionError, match="words as its index"):
        pairs(FRAME["word"])


def test_words_come_from_a_column_and_never_from_column_names():
    table = wordhood.Table({"phrase": WORDS, "note": WORDS[::-1]})
    for source in (FRAME, FRAME["word"], FRAME.set_axis(["mot", "n"], axis=1), table):
        assert read_words(source) == WORDS
    for source, message in [
        ({"a": ["b"]}, "dictionary"),
        (pd.DataFrame({"a": WORDS, "b": WORDS}), "which column holds the words: a, b"),
        (pd.Series(["a", None]), "entry 2 is"),
    ]:
        with pytest.raises(OptionError, match=message):
            read_words(source)


def test_a_bare_na_is_missing_and_a_quoted_one_is_not(saved):
    parties = [row[1] for row in sheet(SECOND / "missing-as-NA.csv")[1:]]
    assert (set(parties), parties.count(None)) == ({"A", "B", None}, 8)
    from_r = saved('"text","land"\n"a ""NA""\nb","NA"\n"c",NA\nNA,"ZA"\n')
    assert sheet(from_r)[1:] == [['a "NA"\nb', "NA"], ["c", None], [None, "ZA"]]


def test_without_quotes_na_is_missing_unless_it_is_among_codes_or_the_text(saved):
    with pytest.warns(Notice, match="line 2: NA is read as a code .* column land"):
        rows = sheet(saved("text,land,party\nNA,NA,NA\nb,ZA,Whig\n"))
    assert rows[1] == ["NA", "NA", None]
    assert {type(cell) for cell in rows[1][:2]} == {str}


def test_na_among_names_is_not_dropped_in_silence(saved):
    with pytest.warns(Notice, match="line 2: NA is read as missing in the column region") as seen:
        sheet(saved("text,region,year\na,NA,NA\nb,EMEA,1900\nc,NA,1901\n"))
    assert len(seen) == 1


def test_the_first_pair_of_a_word_map_is_no_heading(saved):
    expected = [("types", "type"), ("ye", "the"), ("thee", "the")]
    assert pairs(saved("types,type\nye,the\nthee,the\n")) == expected


def test_words_that_are_a_frames_index_are_read():
    assert read_words(FRAME.set_index("word")) == WORDS


@pytest.mark.parametrize("name", ["workbook.xls", "workbook.ods"])
def test_other_kinds_of_workbook(name):
    assert sheet(CASES / name) == [
        ["text", "date", "stars"],
        ["café au lait", datetime.datetime(1950, 3, 24), 3],
        ["tea", None, 2.5],
    ]
    assert read_words(f"{CASES / name}#Words") == ["peace", "war"]


def test_one_column_is_a_sheet(saved):
    texts = [["Hello; my friend; how are you"], ["Good; thanks; bye"]]
    assert sheet(SECOND / "one-column.csv") == [["text"], *texts]
    assert sheet(saved('text\nOne, two\n"3,\n4"\ntext\n'))[1:] == [
        ["One, two"],
        ["3,\n4"],
        ["text"],
    ]


def test_a_carriage_return_in_a_workbook_is_white_space():
    corpus = wordhood.Corpus.read(SECOND / "carriage-return.xlsx")
    words = [word for sentence in corpus.sentences() for word in sentence]
    assert words == ["first", "line", "second", "line", "third"]


def test_a_workbooks_sheets_can_be_named_and_errors_mention_them(tmp_path):
    book, day = openpyxl.Workbook(), datetime.datetime(1950, 3, 4)
    book.active.append(["Notes"])
    speakers = book.create_sheet("Speakers #1")
    for cells in [[], ["word", "n", "x", "day", "fault"], ["true", 7, 0.5, day, "#DIV/0!"]]:
        speakers.append(cells)
    book.create_sheet("Empty")
    book.save(path := tmp_path / "book.xlsx")
    named = f"{path}#speakers #1"
    ((line, cells),) = read_sheet(Input.of(named), "utf-8").rows
    assert (line, cells, type(cells[1])) == (3, ["true", 7, 0.5, day, "#DIV/0!"], int)
    assert (read_words(named), real_path(named)) == (["true"], path)
    assert f"give {path}#Speakers #1." in read_sheet(Input.of(path), "utf-8").hint
    for read in (read_pairs, read_words):
        with pytest.raises(FormatError, match="also has Speakers #1;"):
            read(path)
    with pytest.raises(FormatError, match=r"no sheet .*#Nope\. Name one of Sheet, Speakers"):
        read_words(f"{path}#Nope")


def random_sheet(generator):
    """Its rows, and their text as the csv module writes it."""
    pieces = ["war", "é", "NA x", "7", "1,5", " ", ";", ",", "\t", '"', "\n", "#", "|", "texts"]
    header = ["text", "year", "party", "score"][: generator.randint(1, 4)]
    generator.shuffle(header)

    def cell(name):
        middle = "".join(generator.choices(pieces, k=generator.randint(0, 4)))
        return f"a{middle}z" if name == "text" or generator.random() < 0.7 else None

    rows = [header, *(list(map(cell, header)) for _ in range(generator.randint(1, 8)))]
    out = io.StringIO()
    writer = csv.writer(
        out,
        delimiter=generator.choice(",;|" if len(header) > 1 else ","),
        quoting=generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator="\r\n",
    )
    writer.writerows(generator.choice([[], [["My letters"], []]]) + rows)
    return rows, generator.choice(["", "\ufeff"]) + out.getvalue()


def test_random_sheets_read_back_and_damaged_ones_get_a_clear_error(saved, request):
    generator = random.Random(0)
    for _ in range(request.config.getoption("--fuzz") // 20):
        rows, text = random_sheet(generator)
        assert sheet(saved(text)) == rows, text
        at = generator.randrange(len(text))
        splice = generator.choice(['"', "\n", "\t", ",NA,", "\n1,", "\n# ", "²", "sep=;\n", ""])
        path = saved(text[:at] + splice + text[at + generator.choice([0, 1, 9, 99]) :])
        for read in (sheet, read_words, read_pairs, lambda path: read_grid(Input.of(path))):
            with suppress(WordhoodError):
                read(path)
