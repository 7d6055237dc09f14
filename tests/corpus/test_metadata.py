import datetime

import pandas as pd
import pytest
from support import CASES

from wordhood import Corpus, CorpusError, Notice, OptionError

CLEAN = (
    'file,year,author,score\na.txt,1843,"Eliot, G.",0.5\nb.txt,1851,Sand,1.25\n007.txt,1868,Sand,\n'
)
EXPECTED = {
    "year": [1868, 1843, 1851],
    "author": ["Sand", "Eliot, G.", "Sand"],
    "score": [None, 0.5, 1.25],
}


@pytest.fixture
def read(tmp_path):
    (tmp_path / "texts").mkdir()
    for name, text in (("a", "one two"), ("b", "two three four"), ("007", "five")):
        (tmp_path / "texts" / f"{name}.txt").write_text(text)

    def with_sheet(content, **options):
        if isinstance(content, str):
            (tmp_path / "m.csv").write_bytes(content.encode())
            content = tmp_path / "m.csv"
        return Corpus.read(tmp_path / "texts", metadata=content, **options)

    return with_sheet


def test_one_report_names_every_problem():
    with pytest.warns(Notice) as notices:
        corpus = Corpus.read(CASES / "c08_novels", metadata=CASES / "c08_novels" / "meta.csv")
    (report,) = (str(notice.message) for notice in notices)
    for part in (
        "missing files: n9.txt",
        "no row: n3.txt",
        '"c. 1851" (line 3)',
        "n4.txt is identical to n1.txt",
    ):
        assert part in report
    assert corpus.metadata["year"] == [1843, None, None, 1868]
    assert corpus.metadata["year as written"][1] == "c. 1851"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("Sand,\n", "Sand,#DIV/0!\n").replace("\n", ",\n").replace(" ", "\u00a0"),
        "\ufeffFile;YEAR; Author ;Score\r\nA.TXT;1843;Eliot, G.;0,5\r\n;;;\r\nb;1851;Sand;1,25\r\n"
        "7;1868;Sand;NA\r\n",
        "My novels, 2024\n\n" + CLEAN,
        "Novels,,,\nExported:,2024,,\n" + CLEAN + ",,,\n",
        "sep=,\n" + CLEAN.replace("\n", "\r"),
        "year\tauthor\tscore\tsource\n1843.0\tEliot, G.\t0.50\tC:\\x\\texts\\a.txt\n"
        "1851\tSand\t1.25\t./b.txt\n1,868\tSand\t\ttexts/007.pdf",
    ],
)
def test_sheets_as_spreadsheets_save_them(read, content):
    metadata = read(content).metadata
    assert {name: metadata[name] for name in EXPECTED} == EXPECTED


def test_workbooks_and_frames(read, tmp_path):
    days = [datetime.datetime(year, 3, 4) for year in (1943, 1951, 1968)]
    frame = pd.DataFrame({"Name": ["a", "b", 7], "Date": days})
    frame.to_excel(tmp_path / "m.xlsx", index=False, startrow=1)
    for sheet in (tmp_path / "m.xlsx", frame, frame.set_index("Name")):
        metadata = read(sheet).metadata
        assert (metadata["date"][1], metadata["year"]) == ("1943-03-04", [1968, 1943, 1951])


@pytest.mark.parametrize("cells", [["1,200", "3,400", "5"], ["about 4", "5", "6"]])
def test_doubtful_numbers_stay_text_and_are_reported(cells):
    with pytest.warns(Notice, match="Column pages is kept as text"):
        assert Corpus.read(pd.DataFrame({"text": "x", "pages": cells})).metadata["pages"] == cells


def dates_of(*cells, **options):
    return Corpus.read(pd.DataFrame({"text": "x", "date": cells}), **options).metadata["date"]


@pytest.mark.parametrize(
    "cell",
    [
        *(
            "1850-03-24",
            "1850/3/24",
            "18500324",
            "1850-03-24T10:00:00Z",
            "24.3.1850",
            "24/03/1850",
            "3/24/1850",
        ),
        *("24 March 1850", "March 24th, 1850", "Sun, 24-Mar-1850", "24. März 1850", "24 mars 1850"),
    ],
)
def test_usual_spellings_of_a_date(cell):
    assert dates_of(cell) == ["1850-03-24"]


@pytest.mark.parametrize(
    "cell",
    [
        "c. 1851",
        "1850s",
        "1850-1855",
        "1851?",
        "1711/12",
        "24/03/50",
        "31.2.1850",
        "45123",
        "Spring 1850",
    ],
)
def test_a_vague_date_is_reported_not_guessed(cell):
    with pytest.warns(Notice, match="1 unreadable value of date"):
        assert dates_of(cell, "March 1850") == [None, "1850-03"]


def test_day_and_month_are_told_apart_by_the_column_or_an_option():
    assert dates_of("03/04/1850", "13/04/1850")[0] == "1850-04-03"
    assert dates_of("03/04/1850", "04/13/1850")[0] == "1850-03-04"
    assert dates_of("03/04/1850", date_order="mdy") == ["1850-03-04"]
    with pytest.warns(Notice, match="--date-order"):
        assert dates_of("03/04/1850") == ["1850"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,year\nx,1\n", "No column"),
        ("a.txt,1843\nb.txt,1851\n", "no header"),
        ("file,year\na,1843\nA.txt,1844\n", "lines 2 and 3, both describe a.txt"),
        ("file,Year,year\na,1,2\n", "two columns are called 'year'"),
        ("", "empty"),
    ],
)
def test_an_ambiguous_sheet_is_refused(read, content, message):
    with pytest.raises(CorpusError, match=message):
        read(content)


def test_equal_names_need_their_folder(read, tmp_path):
    for folder in ("x", "y"):
        (tmp_path / "texts" / folder).mkdir()
        (tmp_path / "texts" / folder / "c.txt").write_text(folder)
    with pytest.raises(CorpusError, match=r"any of x/c\.txt, y/c\.txt"):
        read("file,n\nc.txt,1\n")
    assert read("file,n\ny/c,2\ntexts/x/c.txt,1\n").metadata["n"][-2:] == [1, 2]


@pytest.mark.parametrize(
    ("where", "names"),
    [
        ("Author=sand", ["007.txt", "b.txt"]),
        ("author != Sand", ["a.txt"]),
        ("author=Eliot, G.|Sand", ["007.txt", "a.txt", "b.txt"]),
        ("year=1843..1851", ["a.txt", "b.txt"]),
        (["year>=1851", "score<2"], ["b.txt"]),
        ("document=a.txt", ["a.txt"]),
    ],
)
def test_a_selection_equals_reading_only_those_files(read, tmp_path, where, names):
    chosen = read(CLEAN, where=where)
    direct = Corpus.read([tmp_path / "texts" / name for name in names])
    assert (chosen.names, chosen.fingerprint) == (names, direct.fingerprint)
    assert chosen.text.tobytes().split() == direct.text.tobytes().split()


@pytest.mark.parametrize(
    "where",
    [
        "party=Whig",
        "author=Snad|Sand",
        "year>soon",
        "year!=1843,1851",
        "year>1900",
        "author>A",
        "year",
    ],
)
def test_a_mistaken_selection_is_an_error(read, where):
    with pytest.raises((OptionError, CorpusError)):
        read(CLEAN, where=where)


def test_selecting_by_date_and_by_keyword(addresses):
    assert set(addresses.where("date>1997", "date<=1999").metadata["year"]) == {1998, 1999}
    assert set(addresses.where(party="whig", year=range(1850, 1852)).metadata["president"]) == {
        "Fillmore"
    }


def test_info_by_a_column(read, cli, tmp_path):
    read(CLEAN).save(tmp_path / "corpus")
    expected = [
        {"author": "Eliot, G.", "documents": 1, "sentences": 1, "tokens": 2, "words": 2},
        {"author": "Sand", "documents": 2, "sentences": 2, "tokens": 4, "words": 4},
    ]
    assert cli("info", tmp_path / "corpus", "--by", "Author", "--json").rows == expected
    assert cli("info", tmp_path / "corpus", "--where", "year>1850", "--json").rows[0]["tokens"] == 4
    both = "--where", "year>1850", "--where", "score<2", tmp_path / "corpus"
    assert cli("info", *both, "--json").rows[0]["tokens"] == 3
    assert cli("info", tmp_path / "texts" / "b.txt", "--json").rows[0]["tokens"] == 3


def test_a_running_number_is_not_taken_for_the_file_name(tmp_path):
    for number in "123":
        (tmp_path / f"{number}.txt").write_text(f"text{number}")
    sheet = tmp_path / "m.csv"
    sheet.write_text("nr,file,author\n1,3.txt,C\n2,1.txt,A\n3,7.txt,G\n")
    assert Corpus.read(tmp_path, metadata=sheet).metadata["author"] == ["A", None, "C"]
    sheet.write_text("nr,datei\n1,3\n2,1\n3,2\n")
    with pytest.raises(CorpusError, match="Both nr and datei"):
        Corpus.read(tmp_path, metadata=sheet)


def test_a_cell_that_reads_like_a_heading_stays_data(read):
    assert read("Name,Type\na,letter\nb,document\n7,Letter\n").metadata["type"][2] == "document"
    assert read("Name,Type\na,letter\nb,letter\n7,Letter\n").info("type")["documents"] == [3]


def test_a_sheet_may_have_its_own_encoding_and_is_never_garbled(read):
    sheet = "file,author\na,Müller\nb,x\n"
    with pytest.raises(CorpusError, match=r"line 2, is not cp1252.*--sheet-encoding"):
        read(sheet, encoding="cp1252")
    assert read(sheet, encoding="cp1252", sheet_encoding="utf-8").metadata["author"][1] == "Müller"


def test_no_known_value_is_lost_between_columns_or_sources(read):
    sheet = (
        "file,year,date,mark\n7,,1850-01-02,1.1\na,1900,1851-01-02,1.10\nb,c. 1852,1852-01-02,2\n"
    )
    metadata = read(sheet).metadata
    assert (metadata["year"], metadata["mark"]) == ([1850, 1900, None], ["1.1", "1.10", "2"])
    texts = pd.DataFrame({"id": ["a", "b"], "text": ["x", "y"], "author": ["old", "kept"]})
    over = pd.DataFrame({"id": ["a"], "author": ["new"]})
    assert Corpus.read(texts, metadata=over).metadata["author"] == ["new", "kept"]


def test_a_sheet_of_files_describes_each_of_their_lines(read, tmp_path):
    (tmp_path / "texts" / "a.txt").write_text("one\ntwo\n")
    assert read(CLEAN, per_line=True).metadata["year"] == [1868, 1843, 1843, 1851]


def test_row_numbers_and_ratings_never_join_files_by_accident(tmp_path):
    for number in "123":
        (tmp_path / f"{number}.txt").write_text(f"text{number}")
    sheet = tmp_path / "m.csv"
    for content in (",by\n1,C\n2,A\n3,B\n", "stars,by\n3,C\n1,A\n5,B\n", "id,nr\n1,3\n2,1\n3,2\n"):
        sheet.write_text(content)
        with pytest.raises(CorpusError, match="--metadata-key"):
            Corpus.read(tmp_path, metadata=sheet)
    assert Corpus.read(tmp_path, metadata=sheet, metadata_key="nr").metadata["id"] == [2, 3, 1]
    sheet.write_text(",nr\n1,3\n2,1\n3,2\n")
    assert Corpus.read(tmp_path, metadata=sheet).metadata["nr"] == [1, 2, 3]
