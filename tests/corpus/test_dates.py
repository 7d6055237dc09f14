"""The reader of years and dates."""

import datetime
import os
import random
import warnings

import pandas as pd
import pytest
from support import CASES

from wordhood import Corpus, Notice, OptionError
from wordhood.change.options import PeriodOptions
from wordhood.change.periods import choose_groups, split_periods
from wordhood.corpus.metadata.dates import read_column

ROUNDS = int(os.environ.get("WORDHOOD_FUZZ_ROUNDS", "1"))


def read(cells, style=None):
    column = read_column(cells, style)
    return [date and str(date) for date in map(column.dates.get, cells)]


def test_antiquity_short_years_and_time_stamps_in_one_file():
    metadata = Corpus.read(CASES / "second/dates.csv").metadata
    assert metadata["year"] == [-350, -44, 98]
    assert metadata["date"] == ["2019-03-14", "2020-01-01", "2018-10-10"]


@pytest.mark.parametrize(
    "cell",
    [
        *("3/14/19", "14/03/19", "14.3.19", "14-Mar-19", "14MAR19", "March 14th, '19"),
        *("3/14/19 2:30 PM", "2:30 PM - 14 Mar 2019", "14:30 14.03.2019", "14 mars 2019 à 14h30"),
        *("March 14, 2019 at 2pm", "2019-03-14T23:30:00.250-08:00", "20190314T101500Z"),
        *("20190314101500", "1552558500", "1552558500123", "1552558500.5"),
        *("Thu Mar 14 10:15:00 +0000 2019", "Thu Mar 14 10:15:00 CET 2019"),
        *("Thu, 14 Mar 2019 10:15:00 -0400 (EDT)", "Thu Mar 14 2019 10:15:00 GMT+0100"),
    ],
)
def test_spellings_of_a_recent_day(cell):
    assert read([cell]) == ["2019-03-14"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *(("44 BC", "-0044"), ("44 B.C.E.", "-0044"), ("44 v. Chr.", "-0044"), ("−350", "-0350")),
        *(("AD 98", "0098"), ("98 CE", "0098"), ("850", "0850"), ("800-12-25", "0800-12-25")),
        *(("15 March 44 BC", "-0044-03-15"), ("25 December 800", "0800-12-25")),
    ],
)
def test_early_years_are_read_and_their_stored_form_means_the_same(cell, expected):
    assert read([cell]) == read([expected]) == [expected]


@pytest.mark.parametrize(
    ("cells", "style", "expected"),
    [
        (["24/03/50", "24/03/99"], "%d/%m/18%y", ["1850-03-24", "1899-03-24"]),
        (["24/03/50", "24/03/19"], "%d/%m/%y", ["1950-03-24", "2019-03-24"]),
        (["19-03-14"], "%y-%m-%d", ["2019-03-14"]),
        (["19-03-14"], "dmy", ["2014-03-19"]),
        (["98", "1"], "%y", ["1998", "2001"]),
        (["98", "-1"], "%Y", ["0098", "-0001"]),
        (["2019031410"], "%Y%m%d%H", ["2019-03-14"]),
        (["2019031410"], "%s", ["2033-12-24"]),
    ],
)
def test_what_has_two_readings_waits_for_a_style(cells, style, expected):
    assert read(cells) == [None] * len(cells)
    assert read(cells, style) == expected
    with pytest.warns(Notice, match="more than one way. Say how with --date-format"):
        Corpus.read(pd.DataFrame({"text": "x", "date": cells}))


@pytest.mark.parametrize(
    ("cells", "style", "expected"),
    [
        (["98", "99", "00", "01"], None, ["1998", "1999", "2000", "2001"]),
        (["1998", "-1", "-999", "0", "99"], None, ["1998", None, None, None, None]),
        (["13/04/1814", "13/04/15"], None, ["1814-04-13", None]),
        (["3/4/19", "12/25/19"], None, ["2019-03-04", "2019-12-25"]),
        (["3/4/19"], None, ["2019"]),
        (["03.04.1850", "04.13.1850"], None, ["1850-03-04", "1850-04-13"]),
        (["03/04/1850", "04/13/1850"], "dmy", ["1850-04-03", None]),
        (["3/4/19 10:00", "4/13/19", "1850"], "%d/%m/%y", ["2019-04-03", None, "1850"]),
        (["11219", "1850"], "%d%m%y", ["2019-12-01", "1850"]),
        (["-86400", "1850"], "%s", ["1969-12-31", "1850"]),
        (["Mar-19"], "%b-%y", ["2019-03"]),
        (["Mar-19", "10:15", "0000-00-00", "5th century BC"], None, [None] * 4),
    ],
)
def test_the_cells_of_a_column_are_read_together(cells, style, expected):
    assert read(cells, style) == expected


@pytest.mark.parametrize(
    ("name", "cells", "condition", "options"),
    [
        ("date", ["350 BC", "15 March 44 BC", "AD 98"], "date>100 BC", {}),
        ("when", ["12/25/19", "1/2/20", "6/7/20"], "when>=2020", {}),
        ("when", ["2/1/19", "1/2/19", "1/3/19"], "when>2019-01", {"date_format": "%d/%m/%y"}),
        ("when", ["12/25/19", "1/2/20", "6/7/20"], "when=1/2/20|6/7/20", {}),
    ],
)
def test_conditions_compare_dates_by_time(name, cells, condition, options):
    frame = pd.DataFrame({"text": "x", "place": [1, 2, 3], name: cells})
    assert Corpus.read(frame, where=condition, **options).metadata["place"] == [2, 3]


def test_an_assumed_century_is_reported_and_a_named_one_is_not():
    frame = pd.DataFrame({"text": ["x"], "date": ["12/25/17"]})
    with pytest.warns(Notice, match=r'"12/25/17" \(.*\) is 2017-12-25. Name any other century'):
        Corpus.read(frame)
    with warnings.catch_warnings(action="error", category=Notice):
        assert Corpus.read(frame, date_format="%m/%d/19%y").metadata["year"] == [1917]


@pytest.mark.parametrize("style", ["%d/%m", "%Y%Y", "%Y-%Q", "%Y%"])
def test_an_unusable_format_is_refused(style):
    with pytest.raises(OptionError, match="Cannot use the date format"):
        read(["1850"], style)


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%m/%d/%y"),
        *("%d/%m/%y", "%d-%m-%y", "%y-%m-%d", "%d-%b-%y", "%A, %B %d, %Y", "%H:%M %d %b %Y"),
        *("%a %b %d %H:%M:%S +0000 %Y", "%Y-%m-%dT%H:%M:%SZ", "%Y%m%d%H%M", "%Y%m%d%H%M%S", "%s"),
    ],
)
def test_written_dates_come_back_and_no_guess_is_wrong(form):
    generator = random.Random(form)
    for _ in range(20 * ROUNDS):
        stamps = [generator.randrange(10**8, 2 * 10**9) for _ in range(generator.randint(1, 6))]
        times = [datetime.datetime.fromtimestamp(stamp, datetime.UTC) for stamp in stamps]
        cells = list(map(str, stamps)) if form == "%s" else [time.strftime(form) for time in times]
        days = [time.date().isoformat() for time in times]
        assert read(cells, form) == days
        for found, day in zip(read(cells), days, strict=True):
            assert found in (day, day[:4], None), cells


def test_no_text_crashes_the_reader_and_what_it_stores_is_read_the_same():
    generator = random.Random(0)
    pieces = [*"0123456789-/.,:' −t+٣²zé", "1850", "19", "03", "00", "31", "999999999"]
    pieces += ["mar", "bc", "ad", "pm", "th"]
    styles = [None, None, "dmy", "mdy", "%d/%m/%y", "%s", "%Y", "%y", "%d%m%y", "%b 00%y"]
    for _ in range(3000 * ROUNDS):
        cells = ["".join(generator.choices(pieces, k=generator.randint(1, 8))) for _ in range(3)]
        for date in filter(None, read(cells, generator.choice(styles))):
            assert read([date]) == [date], cells


def dated(**columns):
    size = len(next(iter(columns.values())))
    return Corpus.read({"text": [f"w{n}" for n in range(size)], **columns})


def test_a_spreadsheets_day_counts_are_no_years():
    corpus = dated(date=[1500, 9000.5, 43538, 43831])
    assert corpus.metadata["year"] == [None] * 4
    assert "count of days" in corpus.problems[-1]
    assert read(["1990", "1991", "19922"]) == ["1990", "1991", None]
    assert "shows years as dates" in dated(year=[datetime.date(1905, 6, 12)]).problems[0]


def test_one_early_year_does_not_turn_codes_into_years():
    assert read(["1990", "1991", "199", "99"]) == ["1990", "1991", "0199", None]
    assert read(["850", "98", "-99"]) == ["0850", "0098", None]


@pytest.mark.parametrize(
    "cells", [["12/25/19", "1/2/20"], ["350 BC", "44 BC", "AD 14"], ["9:30", "10:15", "1 pm"]]
)
def test_groups_of_dates_come_in_order_of_time(cells):
    corpus = dated(when=cells[::-1])
    assert corpus.info(by="when")["when"] == cells
    names, numbers = choose_groups(corpus, "when")
    assert [names[number] for number in numbers] == cells[::-1] == names[::-1]


def test_unix_times_are_selected_by_date_or_as_numbers():
    corpus = dated(created_utc=[1546300799, 1546300800])
    for condition in (">=2019", "=2019-01-01", ">1546300799"):
        assert corpus.where(f"created_utc{condition}").words == ["w1"]


@pytest.mark.parametrize(
    "cells",
    [
        ["day -2", "day 1"],
        ["t-2", "t-1"],
        ["2 weeks prior", "1 weeks prior"],
        ["12252019", "01022020"],
        [12252019, 1022020],
        ["122519", "010220"],
    ],
)
def test_numbers_that_may_not_rise_with_time_are_not_put_in_order(cells):
    with pytest.raises(OptionError, match="do not tell their order"):
        split_periods(dated(when=cells), "when", PeriodOptions())


def test_a_format_orders_dates_with_the_year_last():
    corpus = Corpus.read({"text": ["a", "b"], "when": [12252019, 1022020]}, date_format="%m%d%Y")
    assert split_periods(corpus, "when", PeriodOptions()).numbers.tolist() == [0, 1]
