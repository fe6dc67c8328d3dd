"""Files as other programs save them, where a guess could go too far."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from sllc_core import SLLCClassifier
from sllc_core.datasets.preparation import Preparation
from sllc_core.errors import DataError
from sllc_core.reading.read import read_features
from tests.reading.tables import as_csv, read, said, source

ROWS = [[f"{at}.25", f"{at * 7 % 11}.5", ("ash", "elm")[at % 2]] for at in range(24)]
NAMES = ["girth", "height", "tree"]
CSV = as_csv([NAMES, *ROWS])
ARFF = "@relation r\n@attribute girth real\n@attribute height real\n@attribute tree {ash,elm}\n@data\n"


def assert_trees(dataset, copies=1):
    assert (dataset.feature_names, dataset.label_name) == (("girth", "height"), "tree")
    assert dataset.features.to_numpy().tolist() == [[float(a), float(b)] for a, b, _ in ROWS] * copies
    assert dataset.class_counts() == {"ash": 12 * copies, "elm": 12 * copies}


def labelled(labels):
    return as_csv([["a", "class"], *([f"{at}.5", label] for at, label in enumerate(labels * 4))])


def predictable(dataset, content):
    return read_features(source(content), Preparation.fit(dataset.features, dataset.layout))


def workbook(sheets, merged=None):
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as book:
        for name, rows in sheets.items():
            pd.DataFrame(map(pd.Series, rows)).to_excel(book, sheet_name=name, header=False, index=False)
            for cells in merged or ():
                book.sheets[name].merge_cells(cells)
    return content.getvalue()


@pytest.mark.parametrize("separator", "\t,;|")
@pytest.mark.parametrize(
    "top", [[], [NAMES], [["girth", "height", "tree kind"]], [["A survey of trees"], NAMES]]
)
def test_labels_of_two_words_are_not_split(separator, top):
    rows = [[a, b, f"{('red', 'grey')[at // 12]} {tree}"] for at, (a, b, tree) in enumerate(ROWS)]
    dataset = read(as_csv([*top, *rows], separator))
    assert dataset.class_counts() == dict.fromkeys(["grey ash", "grey elm", "red ash", "red elm"], 6)


def test_units_are_not_split_from_their_numbers():
    assert_trees(read(as_csv([NAMES, *([f"{a} cm", b, tree] for a, b, tree in ROWS)], "\t")))


@pytest.mark.parametrize("words", [("MB", "GB"), ("High", "Low", "Mill")])
def test_numbers_keep_their_words_under_a_header_that_only_tabs_line_up(words):
    rows = [[f"{7 * at + 1} {words[at % len(words)]}", *row] for at, row in enumerate(ROWS)]
    assert_trees(read(as_csv([["detail", *NAMES], *rows], "\t")))


def test_a_table_that_tabs_and_spaces_both_line_up_gets_a_notice():
    rows = [[f"{7 * at + 1} {('High', 'Low', 'Mill')[at % 3]}", *row] for at, row in enumerate(ROWS)]
    content = as_csv([["home address", *NAMES], *rows], "\t")
    for title in ("", "A survey\n"):
        assert "set the separator to tab" in said(read(title + content))
    assert_trees(read(content, separator="tab"))
    assert "separator" not in said(read(content, separator="whitespace"))
    assert "separator" not in said(read(CSV.replace(",", " ")))


@pytest.mark.parametrize(("form", "mark"), [("{} {} {}\n", ","), ("{} {}\t{}\n", ".")])
def test_whitespace_still_separates_numbers(form, mark):
    assert_trees(read("".join(form.format(*row) for row in [NAMES, *ROWS]).replace(".", mark)))


@pytest.mark.parametrize("mark", ['"', '"5 inch', '"Big" one'])
def test_a_bare_quotation_mark_between_tabs_is_a_character(mark):
    rows = [["note", *NAMES], *([mark if at % 5 == 2 else "no", *row] for at, row in enumerate(ROWS))]
    dataset = read("".join("\t".join(row) + "\n" for row in rows))
    assert dataset.features["note"].value_counts().to_dict() == {"no": 19, mark: 5}


@pytest.mark.parametrize("mark", ['"', '"5 inch', '"Big" one'])
def test_a_bare_quotation_mark_may_end_the_file(mark):
    rows = [[*NAMES, "note"], *([*row, mark if at % 5 == 3 else "no"] for at, row in enumerate(ROWS))]
    dataset = read("\n".join(map("\t".join, rows)), label="tree")
    assert dataset.features["note"].value_counts().to_dict() == {"no": 19, mark: 5}


def test_a_quoted_cell_that_is_cut_short_is_still_refused():
    with pytest.raises(DataError, match="line 24 is not closed"):
        read("".join(f'{a}\t{b}\t"{tree}"\n' for a, b, tree in ROWS)[:-3])


def test_a_later_file_has_its_own_decimal_mark():
    commas = as_csv([NAMES, *ROWS], ";").replace(".", ",")
    points = "girth,height,tree\n1.302,2.125,ash\n"
    assert read(commas, test=points).features.iloc[-1].tolist() == [1.302, 2.125]
    assert read(commas, test=points, decimal=",").features.iloc[-1].tolist() == [1.302, 2.125]
    assert predictable(read(commas), points).features.iloc[0].tolist() == [1.302, 2.125]
    assert predictable(read(CSV), "girth;height\n1,302;2,125\n").features.iloc[0].tolist() == [1.302, 2.125]


@pytest.mark.parametrize(("mark", "later"), [(".", "1,302\t2,125"), (",", "1.302;2.125")])
def test_a_later_file_is_not_read_as_thousands_without_a_notice(mark, later):
    training = read(as_csv([NAMES, *ROWS], ";").replace(".", mark))
    rows = predictable(training, f"girth{later[5]}height\n{later}\n")
    assert rows.features.iloc[0].tolist() == [1302, 2125]
    assert "read as 1302. Set the decimal mark" in said(rows)


@pytest.mark.parametrize(
    ("training", "test", "options"),
    [
        ("Trees\nof 2020\n" + CSV, CSV, {"skip_rows": 2}),
        ("Trees\nof 2020\n" + CSV, as_csv(ROWS), {"skip_rows": 2, "header": True}),
        ("1,2,ash\n" + CSV, "1,2,ash\n" + CSV, {"skip_rows": 1}),
        (CSV, "Trees\n" + CSV, {"skip_rows": 0}),
        (CSV.replace(",", ":"), CSV, {"separator": ":"}),
        (CSV.replace(",", ":"), CSV.replace(",", ":"), {"separator": ":"}),
        (CSV.encode("cp1251"), CSV.encode("utf-16"), {"encoding": "cp1251"}),
        (CSV, ("Forêt\n" + CSV).encode("cp1252"), {"encoding": "UTF-8"}),
        (CSV.encode("utf-16"), ("Forêt\n" + CSV).encode("cp1252"), {"encoding": "utf-16"}),
        (CSV, ARFF + as_csv(ROWS), {"format": "text"}),
        (workbook({"a": [["x"]], "b": [NAMES, *ROWS]}), workbook({"c": [NAMES, *ROWS]}), {"sheet": 2}),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_a_test_file_inherits_only_the_overrides_that_fit_it(training, test, options):
    assert_trees(read(training, test=test, **options), copies=2)


def test_keel_names_its_label_and_its_missing_cells():
    header = "@relation r\n@attribute a real[0,9]\n@attribute tree {ash, elm}\n@attribute side {l, r}\n"
    rows = "".join(f"{a}, {tree}, {'lr'[at // 12]}\n" for at, (a, _, tree) in enumerate(ROWS))
    dataset = read(header + "@inputs a, side\n@outputs tree\n@data\n" + rows.replace("0.25", "<null>", 1))
    assert (dataset.label_name, dataset.features["a"].isna().sum()) == ("tree", 1)


def test_a_label_chosen_by_a_likely_name_has_the_last_column_as_a_rival():
    dataset = read(as_csv([["outcome", *NAMES], *(["uvw"[at % 3], *row] for at, row in enumerate(ROWS))]))
    assert "(possible: “tree”)" in said(dataset)


@pytest.mark.parametrize("width", [6, 1200])
def test_sparse_arff_may_have_its_label_first(width):
    words = "".join(f"@attribute w{at} numeric\n" for at in range(width))
    rows = "".join(f"{{{'0 elm,' * (at % 2)}{1 + at % 5} 2,{width} {at % 3}}}\n" for at in range(24))
    dataset = read(f"@relation r\n@attribute topic {{ash,elm}}\n{words}@data\n{rows}")
    assert (dataset.label_name, dataset.class_counts()) == ("topic", {"ash": 12, "elm": 12})
    first = sparse.csr_array(dataset.features).toarray()[1]
    assert (len(first), first[1], first[-1]) == (width, 2, 1)


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_merged_cells_take_the_value_of_their_block(engine):
    sites = np.repeat(["Hull", "York", "Bath"], 8)
    frame = pd.DataFrame(ROWS, columns=NAMES).assign(site=sites).set_index(["site", "girth"])
    frame.to_excel(content := io.BytesIO(), engine=engine)
    assert read(content.getvalue()).features["site"].tolist() == sites.tolist()


@pytest.mark.parametrize(
    ("top", "merged", "names"),
    [
        ([["Size", "", "tree"], ["min", "max", ""]], ["A1:B1", "C1:C2"], ("Size min", "Size max")),
        ([["Size", "Size", "tree"], ["min", "max", ""]], [], ("Size min", "Size max")),
        (
            [["Size", "", "age", "cost", "tree"], ["min", "max", "", "", ""]],
            ["A1:B1"],
            ("Size min", "Size max", "age", "cost"),
        ),
        (
            [["Size", "", "Age", "", ""], ["min", "max", "min", "max", "tree"]],
            ["A1:B1", "C1:D1"],
            ("Size min", "Size max", "Age min", "Age max"),
        ),
    ],
)
@pytest.mark.parametrize("title", [[], [["A survey of trees"]]])
def test_a_header_of_two_rows_is_joined(top, merged, names, title):
    rows = [*title, *top, *([a, b] * (len(names) // 2) + [tree] for a, b, tree in ROWS)]
    for content in (workbook({"a": rows}, [] if title else merged), as_csv(rows)):
        for options in ({}, {"skip_rows": len(title)}):
            dataset = read(content, test=content, **options)
            assert (dataset.feature_names, dataset.label_name, len(dataset)) == (names, "tree", 48)
            assert dataset.source_rows[0] == 1
            assert "header has two rows" in said(dataset)


def test_a_title_of_two_cells_is_not_joined_to_a_header_with_an_index():
    assert_trees(
        read(as_csv([["Author", "Ann", "", ""], ["", *NAMES], *([at, *r] for at, r in enumerate(ROWS))]))
    )


def test_a_model_that_knows_one_row_of_a_header_still_finds_its_columns():
    dataset = read(as_csv([["Size", "", "age", "tree"], *([a, b, a, tree] for a, b, tree in ROWS)]))
    later = predictable(dataset, "Size,,age,tree\nmin,max,,\n1.5,2.5,3.5,ash\n4.5,5.5,6.5,elm\n")
    assert later.features["column 2"].tolist() == [2.5, 5.5]


def test_hidden_rows_and_columns_are_read():
    with pd.ExcelWriter(content := io.BytesIO(), engine="openpyxl") as book:
        pd.DataFrame(ROWS, columns=NAMES).to_excel(book, sheet_name="a", index=False)
        book.sheets["a"].row_dimensions[3].hidden = book.sheets["a"].column_dimensions["B"].hidden = True
    assert_trees(read(content.getvalue()))


def test_merged_titles_and_notes_are_not_data():
    rows = [["Trees"], NAMES, *ROWS, ["Measured in the spring"]]
    assert_trees(read(workbook({"a": rows}, ["A1:C1", "A27:C28"])))


def test_a_sheet_of_descriptions_is_passed_over():
    about = [["field", "type", "meaning"], *([f"v{at}", "real", f"what v{at} says"] for at in range(40))]
    assert_trees(read(workbook({"About": about, "Trees": [NAMES, *ROWS]})))


def test_a_refusal_names_the_sheet_that_was_read():
    ranges = [["least", "most"], *([at / 4, at * 1.5] for at in range(25))]
    with pytest.raises(DataError, match="read from its sheet “Ranges”, of “Ranges” and “Trees”"):
        read(workbook({"Ranges": ranges, "Trees": [NAMES, *ROWS]}))


def test_declared_values_are_never_merged():
    content = ARFF.replace("ash,elm", "hid,hId,had") + "".join(
        f"{a},{b},{('hid', 'hId', 'had')[at % 3]}\n" for at, (a, b, _) in enumerate(ROWS)
    )
    assert read(content, test=content).class_counts() == {"had": 16, "hId": 16, "hid": 16}


@pytest.mark.parametrize("value", ["-", ".", "n/a", "Nat"])
def test_a_declared_value_is_not_a_gap(value):
    bases = [("A", "C", value)[at % 3] for at in range(24)]
    header = ARFF.replace("@attribute girth", f"@attribute base {{A,C,{value}}}\n@attribute girth")
    dataset = read(header + as_csv([[base, *row] for base, row in zip(bases, ROWS, strict=True)]))
    assert dataset.features["base"].tolist() == bases
    later = predictable(dataset, f"base,girth,height\n{value},1,2\n?,1,2\n")
    assert later.features["base"].isna().tolist() == [False, True]


@pytest.mark.parametrize("labels", [["AA", "Aa", "aa"], ["2.1", "2.10"]])
def test_a_column_is_never_merged_down_to_one_value(labels):
    assert read(labelled(labels)).classes == tuple(labels)


@pytest.mark.parametrize("labels", [["Aa", "aa", "b"], ["2.1", "2.10", "3"]])
def test_exact_values_merges_no_spellings(labels):
    merged = read(labelled(labels))
    assert len(merged.classes) == 2
    assert "exact_values" in said(merged)
    exact = read(labelled(labels), test=labelled(labels), exact_values=True)
    assert exact.class_counts() == dict.fromkeys(labels, 8)


def test_many_codes_that_repeat_are_a_category():
    rows = [[f"k{at % 1000}x", at % 7, "ab"[at % 3 > 0]] for at in range(20_000)]
    assert read(as_csv([["shop", "a", "class"], *rows])).features["shop"].nunique() == 1000


@pytest.mark.parametrize(
    "form",
    ["{},{},{},{{2}}", "{} {} {} {{0.5}}", "{}\t{}\t{}", "{}  {}, '{}'", "{},{},{} % it's seen, {{twice}}"],
)
@pytest.mark.parametrize(
    "values", [" {ash,elm}", "\n  {ash,elm}", " {ash, % common\n elm} % {two}", "{ash elm}"]
)
def test_arff_as_weka_reads_it(form, values):
    dataset = read(ARFF.replace(" {ash,elm}", values) + "".join(form.format(*row) + "\n" for row in ROWS))
    assert_trees(dataset)
    assert ("weights" in said(dataset)) == (form.endswith("}}") and "%" not in form)


@pytest.mark.parametrize("sparse_rows", [range(12), range(12, 24), range(0, 24, 2)])
def test_arff_may_mix_sparse_and_dense_rows(sparse_rows):
    forms = ["{{0 {},1 {},2 {}}}\n" if at in sparse_rows else "{},{},{}\n" for at in range(24)]
    content = "".join(form.format(*row) for form, row in zip(forms, ROWS, strict=True))
    assert_trees(read(ARFF + content.replace(",2 ash", "")))


def test_arff_dates_are_dates_and_names_lose_their_escapes():
    header = ARFF.replace("girth real", "day date yyyyMMdd\n@attribute 'tree\\'s \\%' real")
    dataset = read(header + as_csv([[20200101 + at, *row] for at, row in enumerate(ROWS)]))
    assert dataset.feature_names == ("tree's %", "height")
    assert read(ARFF.replace("girth", r"'girth at 5\''") + as_csv(ROWS)).feature_names[0] == "girth at 5'"


@pytest.mark.parametrize("written", ["@attribute'girth'", "@attributes girth", "@attribute\xa0girth"])
def test_characters_stuck_to_an_attribute(written):
    rows = "".join(f"{{0 {a},1 {b},2 {tree}}}\n" for a, b, tree in ROWS)
    assert_trees(read(ARFF.replace("@attribute girth", written) + rows))


@pytest.mark.parametrize("types", [["d", "c", "c", "s"], ["ash elm", "continuous", "continuous", "d"]])
def test_orange_types_and_flags(types):
    top = [["tree", "girth", "height", "plot"], types, ["class", "", "", "meta"]]
    assert_trees(read(as_csv([*top, *([tree, a, b, b[0]] for a, b, tree in ROWS)], "\t")))


@pytest.mark.parametrize("mark", ["t", "1", "yes"])
def test_a_mark_or_a_gap_is_present_or_absent_in_later_files_too(mark):
    dataset = read(
        as_csv([["milk", *NAMES], *([mark if at % 3 else "?", *row] for at, row in enumerate(ROWS))])
    )
    assert dataset.features["milk"].value_counts().to_dict() == {mark: 16, "(absent)": 8}
    later = predictable(dataset, f"milk,girth,height\n,1,2\n{mark},1,2\n?,1,2\n")
    assert later.features["milk"].tolist() == ["(absent)", mark, "(absent)"]


def test_a_read_only_sparse_matrix_with_unsorted_indices():
    values = np.random.default_rng(0).random(120)
    X, y = sparse.csr_matrix((values, np.tile([4, 0, 2], 40), np.arange(0, 121, 3))), np.arange(40) % 2
    expected = SLLCClassifier().fit(X.copy(), y).predict(X.copy())
    for part in (X.data, X.indices, X.indptr):
        part.flags.writeable = False
    assert SLLCClassifier().fit(X, y).predict(X).tolist() == expected.tolist()


def test_a_class_of_one_row_is_left_out():
    dataset = read(CSV + "3.5,4.5,box\n")
    assert_trees(dataset)
    assert "1 row whose class has no other row (“box”): row 25" in said(dataset)


def test_free_text_alone_is_refused_with_a_remedy_that_helps():
    with pytest.raises(DataError, match="Free text cannot be learned from"):
        read(as_csv([["note", "tree"], *([f"It was {a} wide", tree] for a, _, tree in ROWS)]))
