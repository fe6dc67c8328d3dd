import csv
import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sllc_core.datasets.preparation import Preparation
from sllc_core.errors import DataError
from sllc_core.reading.read import ReadOptions, make_dataset, read_table
from tests.reading.tables import as_csv, as_rows, assert_holds, clean_frame, read, said, source, written

FRAME = clean_frame()
ROWS = as_rows(FRAME)
CLEAN = as_csv(ROWS)
HEADER, *LINES = CLEAN.splitlines()
SWAP = str.maketrans(",.", ".,")
NUMBER_STYLES = {
    "plain": "{:.10g}".format,
    "exponent": "{:.9e}".format,
    "thousands": "{:,.2f}".format,
    "decimal comma": lambda value: f"{value:.2f}".translate(SWAP),
    "german": lambda value: f"{value:,.2f} €".translate(SWAP),
    "french": lambda value: f"{value:,.2f}".replace(",", "\xa0").replace(".", ","),
    "swiss": lambda value: f"{value:,.2f}".replace(",", "'"),
    "dollars": lambda value: f"${value:,.2f}".replace("$-", "-$"),
    "accounts": lambda value: f"({-value:,.2f})" if value < 0 else f"{value:,.2f}",
    "percent": "{:+.2f}%".format,
    "unit": "{:.2f} kg".format,
}


def lines(*parts):
    return "\n".join(parts) + "\n"


SAVED = {
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "utf-32": CLEAN.encode("utf-32"),
    "gzip under another name": gzip.compress(CLEAN.encode()),
    "title": lines("Survey of 2024", "", HEADER, *LINES),
    "title with a comma": lines("Survey, spring 2024", HEADER, *LINES),
    "title with an open quote": lines('Pipes of 5" and more', HEADER, *LINES),
    "padded metadata": lines("Source:,clinic,,,", "Rows:,24,,,", ",,,,", HEADER, *LINES),
    "sep line": "sep=|\n" + as_csv(ROWS, "|"),
    "comments": lines("# one, two, three, four, five", HEADER, *LINES[:3], "# checked", *LINES[3:]),
    "long preamble": "# logged\n" * 600 + CLEAN,
    "decimal commas": as_csv(as_rows(FRAME, NUMBER_STYLES["decimal comma"]), ";"),
    "quoted decimal commas": as_csv(as_rows(FRAME, NUMBER_STYLES["decimal comma"])),
    "occasional remarks": lines(HEADER + ",remark", *(line + "," for line in LINES[:-1]), LINES[-1] + ",odd"),
    "numpy header": "# " + CLEAN,
    "units": lines(HEADER, "kg,EUR,count,,", *LINES),
    "grouped header": lines("body,money,money,other,other", HEADER, *LINES),
    "header again": lines(HEADER, *LINES[:9], HEADER, *LINES[9:]),
    "empty rows": lines("", HEADER, "", *LINES[:5], ",,,,", "  ", *LINES[5:], ",,,,", ""),
    "empty columns": as_csv([["", *row[:2], "", *row[2:], ""] for row in ROWS]),
    "some trailing separators": lines(HEADER, *(line + "," * (at % 2) for at, line in enumerate(LINES))),
    "total": lines(HEADER, *LINES, "Total,720000,4800,,"),
    "footnote": lines(HEADER, *LINES, "", "Source: the clinic, by post"),
    "saved index": FRAME.set_axis(np.arange(24)[::-1] * 3).to_csv(),
    "twice saved index": FRAME.reset_index(names="Unnamed: 0").to_csv(),
    "R's row names": as_csv([ROWS[0], *([at, *row] for at, row in enumerate(ROWS[1:], 1))], " "),
    "index and no header": FRAME.to_csv(header=False),
    "numbers for names": FRAME.set_axis(range(5), axis=1).to_csv(index=False),
    "years for names": lines("2019,2020,2021,town,health", *LINES),
    "repeated names": lines("x,x,x,x (2),health", *LINES),
    "spaces": lines(*(" , ".join(row) + " " for row in ROWS)),
    "spaces before quotes": lines(*(", ".join(f'"{cell}"' for cell in row) for row in ROWS)),
    "single quotes": as_csv(ROWS, quotechar="'", quoting=csv.QUOTE_ALL),
    "aligned": lines(*("".join(f'"{cell}"'.rjust(14) for cell in row) for row in ROWS)),
    "markdown": lines(*(f"| {' | '.join(row)} |" for row in [ROWS[0], ["---"] * 5, *ROWS[1:]])),
    "labels respelled": CLEAN.replace("very well", " Very  WELL", 2),
}
SKIPPED = {"comments": [4], "header again": [10], "empty rows": [1, 7, 8]}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert_holds(read(SAVED[way]), FRAME, SKIPPED.get(way, ()))


@pytest.mark.parametrize("way", SAVED)
def test_giving_the_guesses_as_options_changes_nothing(way):
    guesses = read_table(source(SAVED[way])).guesses
    assert_holds(make_dataset(read_table(source(SAVED[way]), guesses), guesses), FRAME, SKIPPED.get(way, ()))


@settings(max_examples=150)
@given(
    frame=st.builds(clean_frame, st.integers(9, 60), st.integers(0, 999)),
    separator=st.sampled_from(",;\t| "),
    style=st.sampled_from(list(NUMBER_STYLES)),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    header=st.booleans(),
    title=st.sampled_from(["", "Results", "Exported on 3 May 2024\n"]),
    text_column=st.booleans(),
    packed=st.booleans(),
)
def test_random_dialects_read_back(
    frame, separator, style, quoting, line_end, encoding, header, title, text_column, packed
):
    frame = frame if text_column else frame.drop(columns="town")
    rows = as_rows(frame, NUMBER_STYLES[style])[0 if header else 1 :]
    text = (title and title + "\n") + as_csv(rows, separator, quoting=quoting)
    content = text.replace("\n", line_end).encode(encoding)
    dataset = read(gzip.compress(content) if packed else content)
    # A title of as many words as there are columns can pass for the header, with an empty row below it.
    assert_holds(dataset, frame, [1] if dataset.feature_names[0] == "Exported" else [])


@settings(max_examples=300)
@given(st.sampled_from(list(SAVED)), st.integers(0, 900), st.integers(0, 900), st.data())
def test_a_damaged_file_is_read_or_refused_in_one_line(way, at, cut, data):
    content = source(SAVED[way]).content
    scrap = data.draw(st.binary(max_size=4) | st.text("\"',;\t\n #-1.e", max_size=6).map(str.encode))
    try:
        dataset = read(content[:at] + scrap + content[at + cut :])
    except DataError as error:
        assert "\n" not in str(error)
    else:
        assert np.isfinite(Preparation.fit(dataset.features).transform(dataset.features)).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (",,\n,,\n", "empty"),
        (HEADER, "no rows of data"),
        (CLEAN[: CLEAN.rindex(",") - 12], "truncated"),
        (lines(HEADER, *LINES) + "12.", "truncated"),
        (CLEAN.encode("utf-16")[:-1], "truncated"),
        (gzip.compress(CLEAN.encode())[:-20], "truncated"),
        (np.random.default_rng(0).bytes(4000), "binary"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        ("<!DOCTYPE html><p>Not found", "web page"),
        ("1\n2\n3\n", "only one column"),
        ("a,b,kind\n1,2,x\n3,4,x\n5,7,x\n", "only one class"),
        (lines(HEADER, *LINES[:4], "1,2,3,Köln,ill,9", *LINES[4:]), "Line 6 has 6 cells"),
        (lines(HEADER, *LINES[:4], "1,2,Köln,ill", *LINES[4:]), "Line 6 has 4 cells"),
        (lines(HEADER, *LINES[:4], '1,2,3,Köln,"ill', *LINES[4:]), "quotation mark opened on line 6"),
        (lines(HEADER, *LINES[:4], '1,2,3,",ill', '1,2,3,",ill', *LINES[4:]), "opened on line 6"),
        (lines("a,b,kind", "1,5,2,5,x", "3,5,1,5,y", "1,2,7,5,x"), "header has 3 names"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_refusal_names_the_cause(content, cause):
    with pytest.raises(DataError, match=cause):
        read(content)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("way", [way for way in SAVED if isinstance(SAVED[way], str)])
def test_the_short_cuts_for_large_files_change_nothing(way, line_end, monkeypatch):
    monkeypatch.setattr("sllc_core.reading.text.LARGE", 0)
    assert_holds(read(SAVED[way].replace("\n", line_end)), FRAME, SKIPPED.get(way, ()))


@pytest.mark.parametrize("n_strays", [1, 3])
def test_stray_cells_late_in_a_large_file_are_named(n_strays, monkeypatch):
    monkeypatch.setattr("sllc_core.reading.text.LARGE", 0)
    last = ["oops"] * n_strays + ["1"] * (3 - n_strays) + ["Köln", "ill"]
    dataset = read(lines(HEADER, *LINES * 30, ",".join(last)))
    assert said(dataset).count("row 721 (“oops”)") == n_strays


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("utf-8", "ÄÖÜ"),
        ("utf-8", "≤"),
        ("cp1252", "É"),
        ("cp1252", "5€"),
        ("iso8859-1", "\x8d"),
        ("utf-16-le", "é"),
    ],
)
def test_an_encoding_is_found_in_a_table_that_is_nothing_like_prose(encoding, word):
    table = read_table(source(("a,b\n" + f"135,{word}\n" * 5).encode(encoding)))
    assert (table.guesses.encoding, table.column("b").raw.cells[0].as_py()) == (encoding, word)


def test_plain_ascii_is_utf_8_and_needs_no_notice():
    table = read_table(source("a,b\n" + "135,x\n" * 5))
    assert (table.guesses.encoding, table.notices) == ("utf-8", ())


def test_a_late_euro_sign_is_not_lost_to_latin_1():
    content = ("a,b\n" + "135,café\n" * 60_000 + "7,5€\n").encode("cp1252")
    assert written(content)["b"].iloc[-1] == "5€"


def test_a_comment_or_a_rule_with_as_many_words_as_a_row_is_skipped():
    cells = written("a b kind\n--  --  ----\n1.2 2 x\n# two words\n2.1 3 y\n3.5 1 x\n")
    assert cells["kind"].tolist() == ["x", "y", "x"]


def test_a_line_is_numbered_with_the_empty_and_broken_lines_above_it():
    content = lines("Survey", HEADER, "", '1,2,3,"New\nYork",ill', *LINES[:4], "1,2,Köln,ill", *LINES[4:])
    with pytest.raises(DataError, match="Line 10 has 4 cells"):
        read(content)


def test_aligned_columns_may_have_spaces_in_their_names():
    dataset = read("leaf length  leaf width  kind\n1.2  2  a\n2.1  3  b\n3.5  1  a\n")
    assert dataset.feature_names == ("leaf length", "leaf width")


def test_a_last_row_of_class_average_is_not_a_total():
    dataset = read("a,kind\n1,good\n2,bad\n3,good\n7,bad\n9,average\n")
    assert dataset.notices == ("Left out 1 row whose class has no other row (“average”): row 5.",)


def test_words_alone_have_a_header_only_if_its_names_never_recur():
    body = "red,small,yes\nblue,large,no\nred,large,no\nblue,small,yes\n" * 3
    assert len(read(body)) == 12
    assert read("colour,size,ripe\n" + body).feature_names == ("colour", "size")


def test_one_letter_names_are_a_header_and_not_units():
    dataset = read("Trial\nm,s,g\n1.5,2,0\n2.5,3,1\n3.5,1,0\n")
    assert (dataset.feature_names, len(dataset)) == (("m", "s"), 3)


@pytest.mark.parametrize("first", ["?,?,a", ",,a", "oops,2.5,a", "1.5,,", ",2.5,"])
def test_a_damaged_first_row_of_a_headerless_file_is_still_a_row(first):
    assert len(read_table(source(first + "\n" + "1.5,2.5,a\n3.5,1.5,b\n" * 5))) == 11


def test_a_cell_may_span_lines():
    dataset = read(CLEAN.replace("New York", '"New\nYork"'))
    assert_holds(dataset, FRAME)


def test_an_ambiguous_mark_is_named_and_can_be_set():
    content = "a\tkind\n1,234\tx\n2,500\ty\n7,125\tx\n"
    assert "“1,234” are ambiguous" in said(read(content))
    assert read(content, decimal=",").features["a"].tolist() == [1.234, 2.5, 7.125]
    assert read(content, decimal=".").features["a"].tolist() == [1234, 2500, 7125]


def test_a_decimal_comma_far_down_the_file_is_not_missed():
    content = "a;kind\n" + "1;x\n2;y\n" * 3000 + "2,5;x\n"
    assert read(content).features["a"].iloc[-1] == 2.5


def test_each_guess_can_be_overridden():
    content = "junk:junk\n1:2:3\n4:5:да\n6:7:нет\n".encode("cp1251")
    options = {"format": "csv", "encoding": "cp1251", "separator": ":", "skip_rows": 1, "header": True}
    dataset = read(content, **options)
    assert (dataset.feature_names, dataset.classes) == (("1", "2"), ("да", "нет"))
    assert hash(ReadOptions(drop=["a"], types={"b": "number"})) == hash(
        ReadOptions(drop=("a",), types=(("b", "number"),))
    )


@pytest.mark.parametrize("header", ["spend,visits,outcome", "town,a,b", "lead,tenure,kind"])
def test_plain_ascii_is_read_as_utf_8_with_no_notice(header):
    table = read_table(source(lines(header, *(f"{row}.5,0.{row},stays" for row in range(30)))))
    assert (table.guesses.encoding, table.grid.notices) == ("utf-8", ())
