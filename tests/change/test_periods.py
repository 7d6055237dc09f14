"""How a column is cut into periods, and put in order."""

import numpy as np
import pandas as pd
import pytest
from dated import YEARS, century, dated_corpus
from support import CASES

from wordhood import Corpus, CorpusError, OptionError
from wordhood.change.options import PeriodOptions
from wordhood.change.periods import find_period, split_periods


@pytest.fixture(scope="module")
def corpus():
    return dated_corpus(YEARS, century)


def periods_of(cells, by="when", reading=None, **options):
    corpus = Corpus.read(pd.DataFrame({"text": "x", by: cells}), progress=False, **reading or {})
    return split_periods(corpus, by, PeriodOptions(**options))


@pytest.mark.parametrize(
    ("settings", "labels", "sizes"),
    [
        ({}, [f"19{n}0-19{n}9" for n in range(6)], [20] * 6),
        ({"period": 25}, ["1900-1924", "1925-1949", "1950-1959"], [50, 50, 20]),
        ({"period": 30}, ["1900-1929", "1930-1959"], [60, 60]),
        ({"edges": "1945, 1914"}, ["1900-1913", "1914-1944", "1945-1959"], [28, 62, 30]),
        ({"edges": [1800, 1930, 2000]}, ["1900-1929", "1930-1959"], [60, 60]),
    ],
)
def test_periods_are_cut_as_asked(corpus, settings, labels, sizes):
    periods = split_periods(corpus, "Year", PeriodOptions(**settings))
    assert (periods.labels, np.bincount(periods.numbers).tolist()) == (labels, sizes)


def test_equal_periods_have_equal_tokens(corpus):
    numbers = split_periods(corpus, "year", PeriodOptions(equal_periods=4)).numbers
    tokens = np.bincount(numbers, corpus.documents()["tokens"])
    assert tokens == pytest.approx([corpus.tokens.size / 4] * 4, rel=0.06)


def test_dates_and_named_periods_are_put_in_order():
    dates, eras = ["1914-07-28", "1914-07-01", "1920", None], ["t10", "t9", "t9", "t11"]
    corpus = dated_corpus({"date": dates, "era": eras}, lambda row: [])
    periods = split_periods(corpus, "date", PeriodOptions(edges="1914-07-28"))
    assert periods.numbers.tolist() == [1, 0, 1, -1]
    assert split_periods(corpus, "era", PeriodOptions()).numbers.tolist() == [1, 0, 0, 2]


@pytest.mark.parametrize(
    "ordered",
    [
        ["9 May 1890", "3 March 1900", "2 June 1920", "1 May 1950"],
        ["05/04/1900", "25/01/1920", "03/04/1950"],
        ["05/04/1900", "03/04/1950"],
        ["Q2 2019", "Q3 2019", "Q1 2020"],
        ["2019 Q2", "2019 Q3", "2020 Q1"],
        ["500 BC", "100 BC", "200 AD"],
        ["before", "after"],
        ["pre-1945", "post-1945"],
        ["early", "middle", "late"],
        ["3/4/19", "12/25/19", "1/2/20"],
        ["12/25/99", "1/2/00"],
        ["9:00 AM", "11:30 AM", "12:15 PM", "1:00 PM"],
        ["5th century BC", "1st century BC", "2nd century AD"],
        ["pre-1945", "1945-1960", "post-1960"],
        ["Spring 1850", "Autumn 1851"],
        ["wave 9", "wave 10"],
        ["1.1", "1.9", "1.10"],
        ["Old English", "Middle English", "Modern English"],
    ],
)
def test_periods_follow_time_and_not_spelling(ordered):
    corpus = dated_corpus({"when": ordered}, lambda row: [])
    periods = split_periods(corpus, "when", PeriodOptions())
    assert (periods.labels, periods.numbers.tolist()) == (ordered, list(range(len(ordered))))


def test_dates_in_words_are_cut_in_order_and_found_by_their_year():
    dates = ["3 March 1900", "1 May 1950", "2 June 1920", "9 May 1890"]
    corpus = dated_corpus({"when": dates}, lambda row: [])
    periods = split_periods(corpus, "when", PeriodOptions(equal_periods=2))
    assert periods.labels == ["9 May 1890 to 3 March 1900", "2 June 1920 to 1 May 1950"]
    years = 1890, 1900, 1920, 1950
    assert [find_period(periods.labels, periods.bounds, year) for year in years] == [0, 0, 1, 1]


def test_a_single_year_is_cut_into_months():
    dates = [f"2020-{month:02}-{day:02}" for month in (1, 2, 12) for day in (1, 9, 17, 28)]
    corpus = dated_corpus({"date": dates}, lambda row: [])
    assert np.bincount(split_periods(corpus, "date", PeriodOptions()).numbers).tolist() == [4] * 3


@pytest.mark.parametrize(
    ("years", "span", "labels"),
    [
        ([1793, 1850, 2021], 25, ["1793-1814", "1840-1864", "2015-2021"]),
        ([1899, 1900], 100, ["1899", "1900"]),
        ([-350, -44, 98], 100, ["-350 to -301", "-100 to -1", "0-98"]),
    ],
)
def test_periods_start_and_end_with_the_data(years, span, labels):
    periods = periods_of(years, "year", period=span)
    assert periods.labels == labels
    assert [find_period(labels, periods.bounds, year) for year in years] == [*range(len(years))]
    with pytest.raises(OptionError, match="no period"):
        find_period(labels, periods.bounds, years[-1] + 1)


@pytest.mark.parametrize(
    "stamps",
    [
        ["Tue Oct 30 20:19:24 +0000 2018", "Thu Nov 01 08:00:00 +0000 2018"],
        [1540930764, 1541059200],
        [1540930764000, 1541059200000],
        [20181030, 20181101],
    ],
)
def test_time_stamps_in_any_column_are_days(stamps):
    assert periods_of(stamps[::-1]).labels == ["2018-10-30", "2018-11-01"]
    assert periods_of(stamps[::-1], edges="2018-11-01").numbers.tolist() == [1, 0]


def test_no_period_starts_within_a_day():
    stamps = ["3/14/19 1:00 PM", "3/14/19 9:00 AM", "3/14/19 9:30 AM", "3/15/19 8:00 AM"]
    assert periods_of(stamps, equal_periods=2).numbers.tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize(
    "ordered",
    [
        ["80s", "90s", "00s", "10s"],
        ["FY98", "FY99", "FY00"],
        ["98", "99", "00"],
        ["Q4 19", "Q1 20"],
        ["Victorian", "Edwardian"],
        ["Spring 1850", "Autumn 1850"],
        ["10 years ago", "5 years ago"],
        ["Late Old", "Early Modern"],
    ],
)
def test_names_that_do_not_tell_their_order_are_given_one(ordered):
    for edges in (None, ordered[1:], [*ordered, ordered[0]]):
        with pytest.raises(OptionError, match="--edges, in order"):
            periods_of(ordered, edges=edges)
    periods = periods_of(ordered, edges=",".join(ordered))
    assert (periods.labels, periods.numbers.tolist()) == (ordered, [*range(len(ordered))])


@pytest.mark.parametrize(
    ("cells", "reading", "flag"),
    [
        (["02/03/1850", "01/04/1850"], {"date_order": "dmy"}, "--date-order"),
        (["01/04/19", "02/03/19"], {"date_format": "%m/%d/%y"}, "--date-order"),
        (["24/12/49", "13/01/50"], {"date_format": "%d/%m/18%y"}, "--date-format"),
        (["12|1899", "01|1900"], {"date_format": "%m|%Y"}, None),
    ],
)
def test_the_style_of_dates_reaches_a_column_of_any_name(cells, reading, flag):
    assert periods_of(cells, reading=reading).labels == cells
    if flag:
        with pytest.raises(OptionError, match=flag):
            periods_of(cells)


def test_a_format_is_not_applied_again_to_dates_that_it_has_read():
    periods = periods_of(["1850-01-02", "1850-02-01"], "date", {"date_format": "%Y-%d-%m"})
    assert periods.numbers.tolist() == [1, 0]


def test_unclear_edges_and_unread_dates_are_refused():
    with pytest.raises(OptionError, match="'unknown' is no date"):
        periods_of(["2019-12-01", "2020-03-01", "unknown"])
    with pytest.raises(OptionError, match="no year or date"):
        periods_of(["2019-12-01", "2020-03-01"], edges="1/2/20")
    with pytest.raises(CorpusError, match="--by 'year as written'"):
        periods_of(["1850s", "1860s"], "year")


def test_the_command_orders_short_dates_and_asks_for_the_order_of_decades(cli, tmp_path):
    def change(*options):
        texts, table = CASES / "second/period-names.csv", ("--table", "periods", "--json")
        return cli("change", texts, "-o", tmp_path / "out", "--overwrite", *table, *options)

    days = [row["period"] for row in change("--by", "when").rows]
    assert days == ["3/4/19", "12/25/19", "1/2/20", "6/7/20"]
    assert "--edges, in order" in change("--by", "decade").err
    rows = change("--by", "decade", "--edges", "80s,90s,00s,10s").rows
    assert [row["period"] for row in rows] == ["80s", "90s", "00s", "10s"]
