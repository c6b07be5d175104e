import io
import json
import random
import re
import runpy
import zipfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from flint import fmpq_mat

from certify.kernel.errors import InputError
from certify.kernel.rationals import as_fraction
from certify.tables import formats
from certify.tables.loading import load_table
from certify.tables.table import integer_gram

ROOT = Path(__file__).parents[1]
CLEAN = "dose,body mass,y\n0.1,70.25,3\n-1.5,82,4.5\n2.75,1e2,-1\n"
ROWS = [["0.1", "70.25", "3"], ["-1.5", "82", "4.5"], ["2.75", "100", "-1"]]
EXACT = [list(map(Fraction, row)) for row in ROWS]
NAMES = ("dose", "body mass", "y")


def cells(table):
    return [list(map(as_fraction, row)) for row in zip(*(c.values() for c in table.columns), strict=True)]


@pytest.fixture
def read(tmp_path):
    def read(content, *response, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_table(tmp_path / name, *response, **options)

    return read


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "padded quotes": CLEAN.replace("dose,", '"dose" , ').replace("4.5", '"4.5" '),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'dose,body mass,y\n"0,1","70,25",3\n"-1,5",82,"4,5"\n"2,75",100,-1\n',
    "spaces": '  dose "body mass"  y\n  0.1   70.25 3\n -1.5   82  4.5\n 2.75  100 -1 \n',
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": CLEAN.replace("\n", ",\n").replace("y,", "y"),
    "margin": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "spacer": CLEAN.replace(",", ",,"),
    "typographic minus": CLEAN.replace("-", "−"),
    "fractions": CLEAN.replace("2.75", "11/4"),
    "excel's sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "numpy's header": "# " + CLEAN,
    "pandas' index": ",dose,body mass,y\n0,0.1,70.25,3\n1,-1.5,82,4.5\n2,2.75,100,-1\n",
    "R's short header": '"dose","body mass","y"\n"1",0.1,70.25,3\n"5",-1.5,82,4.5\n"3",2.75,100,-1\n',
}


@pytest.mark.parametrize("form", SAVED)
def test_every_way_to_save_a_table_reads_alike(read, form):
    table = read(SAVED[form])
    assert (table.names, cells(table)) == (NAMES, EXACT)


def test_a_file_without_a_header_loses_no_row(read):
    table = read(CLEAN.partition("\n")[2], "x3")
    assert (table.names, cells(table)) == (("x1", "x2"), EXACT)


def test_skipped_blank_rows_are_counted(read):
    assert read("a,b\n1,1\n\n2,2\n,\n3,3\n\n").notes == ("Skipped 2 blank rows.",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,b\n", "no data"),
        ("a,b\n1,2\n3,\n", "row 3, column 'b': the value is missing"),
        ("a,b\n1,2\nNA,4\n", "row 3, column 'a': the value is missing"),
        ("a,b\n1,\n3,4\n5,6\n7,8\n", "row 2, column 'b': the value is missing"),
        ("a,b\nNA,NA\n3,4\n5,6\n7,8\n", "row 2, column 'a': the value is missing"),
        ("a,b\n1,2\nno,no\n3,4\n5,6\n7,8\n", "row 3, column 'a': 'no' is not a number"),
        ("1,NA\n3,4\n", "row 1, column 'x2': the value is missing"),
        ("a,b\n1,-inf\n", "row 2, column 'b': '-inf' is infinite"),
        ("a,b\n1,2\n3,1_0\n", "row 3, column 'b': '1_0' is not a number"),
        ("a,b\n1,2\n3,1.2.3\n", "row 3, column 'b'"),
        ("a,b\n1,2\n3,1e999\n", "row 3, column 'b': the exponent"),
        ("a,b\n1,2\n3,4,5\n", "row 3 has 3 cells"),
        ("a,a\n1,2\n", "2 columns are named 'a'"),
        ("a,,b\n1,2,3\n", "empty cell"),
        ("a,b,\n1,2,3\n2,5,6\n", "name every column"),
        ("1,2.o,3\n4,5,6\n", "names or data"),
        ("0,1,2\n0.5,0.25,1\n", "names or data"),
        ("Trial 7\n\n" + CLEAN, "--skip-rows 2"),
        ("Results\n1.5,2,3\n4,5,6\n", "--skip-rows 1"),
        ("a,b\nkg,cm\n1,2\n3,4\n", "units"),
        ("x\n1,5\n7,25\n", "decimal commas"),
        ("x,y\n1,5,3\n7,25,4\n", "decimal commas"),
        ("a;b\n1,234;5\n", "decimals or thousands"),
        ("a;b\n2.500;5\n950;6\n", "decimals or thousands"),
        ("a;b\n1,5;2.5\n", "does not fit"),
        (",a\nfirst,1\nsecond,2\nTotal,3\n", "summary rows"),
        ('a,y,note\n1,2,fine\n4,5,"5 inch\n2,1,ok\n7,9,ok\n', "row 3: a quote is left open"),
        ('a,y,note\n1,2,fine\n4,5,"5 inch\n2,1,6 inch"\n7,9,ok\n', "row 3: a quote is left open"),
        ('a,y\n"1"2,3\n', "row 2: a quote"),
        ("a,b\n1,u\n2,3\n3,u\n", "row 2, column 'b': 'u' is not a number.*1 more cell"),
        ("a,b\n1,$5\n2,$5\n3,$7\n", "'\\$5' is not a number"),
        ("a,b\n1,5%\n2,5%\n3,7%\n", "'5%' is not a number"),
        ("a,b\n1,2020-01-05\n2,2020-01-05\n3,2021-01-05\n", "'2020-01-05' is not a number"),
        ("a,b\n1,ann\n2,bob\n3,eve\n", "no factor"),
        ("a,b,c\n1,x,\n2,3,4\ninf,5,6\n", r"3 problems:\n.*'a'.*\n.*'b'.*\n.*'c'"),
        ("site,2019,2020\nu,1,2\nv,3,4\nu,5,6\n", "names or data"),
        ("site,a\nu,1\nv,3\nu,5\nTotal,9\n", "summary rows"),
        ("site,a\nu,1\nu,3\n", "no other word"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_doubtful_or_bad_file_gets_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_options_settle_what_is_doubtful(read):
    assert cells(read("Trial 7\n\n" + CLEAN, skip_rows=2)) == EXACT
    assert cells(read("a;b\n1,234;5\n", decimal="comma")) == [[Fraction("1.234"), 5]]
    assert cells(read("a;b\n1,234;5\n", decimal="point")) == [[1234, 5]]
    assert cells(read("a;b\n1.234,5;5\n")) == [[Fraction("1234.5"), 5]]
    assert read("2019,2020\n1,2\n", header=True).names == ("2019", "2020")
    assert read("y,900,902\n1,2,3\n", "y").names == ("900", "902")
    assert cells(read("a,note\n1,so-so\n", ignore=["note"])) == [[1]]


def test_columns_are_chosen_by_name(read):
    assert read(CLEAN, "dose", ignore="y").names == ("body mass",)
    with pytest.raises(InputError, match="did you mean 'y'"):
        read(CLEAN, "Y")
    with pytest.raises(InputError, match="both"):
        read(CLEAN, "y", ignore="y")
    with pytest.raises(InputError, match="no column left"):
        read("y\n1\n", "y")


def test_a_workbook_is_read_and_its_sheet_is_never_guessed(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "table.xlsx"
    for row in [NAMES, *([float(cell) for cell in row] for row in ROWS)]:
        book.active.append(row)
    other = book.create_sheet("other")
    book.save(path)
    assert cells(load_table(path)) == EXACT
    other.append([1, 2])
    book.save(path)
    with pytest.raises(InputError, match="--sheet"):
        load_table(path)
    assert cells(load_table(path, sheet="other")) == [[1, 2]]


def workbook(path, rows, stored=None):
    """`stored` is the value that each formula is saved with, and whether Excel is asked to compute them anew."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.calculation.fullCalcOnLoad = not stored or stored[1]
    book.save(draft := io.BytesIO())
    with zipfile.ZipFile(draft) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            new.writestr(name, re.sub(r"</f><v ?/?>(</v>)?", f"</f><v>{stored[0]}</v>", text) if stored else text)
    return path


@pytest.mark.parametrize("decimal", [None, "comma"])
def test_a_numeric_cell_is_never_read_as_text(tmp_path, decimal):
    path = workbook(tmp_path / "t.xlsx", [("a", "b"), (1.234, "2,5"), ("2,125", 3.125)])
    assert cells(load_table(path, decimal=decimal)) == [[Fraction("1.234"), 2.5], [2.125, 3.125]]


@pytest.mark.parametrize("rows", [[(1, 2), ("=A2", "=B2"), (3, 4)], [(1, "=A2"), (3, "=A3")]])
def test_a_formula_counts_only_once_it_is_computed(tmp_path, rows):
    for stored in (None, (0, True)):
        with pytest.raises(InputError, match="the formula '=A2' has never been computed"):
            load_table(workbook(tmp_path / "t.xlsx", [("a", "y"), *rows], stored))
    assert cells(load_table(workbook(tmp_path / "t.xlsx", [("a", "y"), *rows], (0, False))))[1][1] == 0


def test_a_note_may_run_over_two_lines(read):
    assert cells(read('a,y,note\n1,2,"one, two\nand 3"\n4,5,ok\n', ignore="note")) == [[1, 2], [4, 5]]


def test_truth_values_and_words(read):
    table = read("t,g\nTRUE,none\nfalse,Low\nTrue,high\nFALSE,none\nTRUE,NA\n", None, True, drop_missing=True)
    assert (table.names, cells(table)) == (("t", "gLow", "gnone"), [[1, 0, 1], [0, 1, 0], [1, 0, 0], [0, 0, 1]])


@pytest.mark.parametrize("name", ["table.xlsx", "table.npy"])
def test_a_damaged_binary_file_is_named(read, name):
    with pytest.raises(InputError, match="is not a"):
        read(CLEAN, name=name)


def test_arrays_and_frames_give_the_decimals_that_they_print_as(tmp_path):
    floats = np.array(ROWS, dtype=float)
    np.save(tmp_path / "table.npy", floats)
    frame = pd.DataFrame(floats, columns=NAMES)
    sources = [floats, floats.astype(np.float32), ROWS, EXACT, frame, frame.astype(str), tmp_path / "table.npy"]
    for source in sources:
        assert cells(load_table(source)) == EXACT
    assert cells(load_table(frame[["dose", "body mass"]], frame["y"])) == EXACT
    assert cells(load_table([[10**30 + 1, 0.5], [1, True]])) == [[10**30 + 1, Fraction(1, 2)], [1, 1]]


@pytest.mark.parametrize(
    ("source", "response", "message"),
    [
        (np.array([[1.0, 2.0], [3.0, np.nan]]), None, "row 2, column 'x2'"),
        (np.ma.masked_equal([[1, 2]], 2), None, "missing"),
        (pd.DataFrame({"a": pd.array([1, None], dtype="Int64")}), None, "row 2, column 'a'"),
        (pd.DataFrame({"a": pd.to_datetime(["2020-01-01"])}), None, "not a number"),
        (pd.DataFrame({"wait": pd.to_timedelta([1, 2], "ns")}), None, "column 'wait': a date or a duration"),
        (pd.DataFrame({"wait": pd.to_timedelta([1, 2], "D")}), None, "column 'wait': a date or a duration"),
        (np.array([[1j]]), None, "not a number"),
        ([[1, 2], [3]], None, "differ in length"),
        (np.zeros((2, 2, 2)), None, "3 dimensions"),
        (np.zeros((0, 2)), None, "empty"),
        (np.eye(2), [1, 2, 3], "2 numbers"),
        (pd.DataFrame({"a": [1, 2]}), pd.Series([1, 2], index=[1, 0]), "indexes"),
    ],
)
def test_a_bad_array_gets_its_cause(source, response, message):
    with pytest.raises(InputError, match=message):
        load_table(source, response)


def test_sizes_past_the_limits_are_refused(read, monkeypatch):
    with pytest.raises(InputError, match="digits"):
        load_table([f"1/{denominator}" for denominator in range(10**9, 10**9 + 2000)])
    monkeypatch.setattr(formats, "MAX_CELLS", 8)
    for load in (lambda: read(CLEAN), lambda: load_table(np.eye(3))):
        with pytest.raises(InputError, match="limit"):
            load()


@pytest.mark.parametrize("digits", [1, 7, 14, 15, 16, 17, 19, 30, 70])
@pytest.mark.parametrize("spread", [0, 3, 40])
def test_cells_and_the_gram_matrix_are_exact(digits, spread):
    rng = random.Random(digits)

    def cell():
        text = str(rng.randint(-(10**digits), 10**digits))
        point = rng.randint(max(len(text) - spread, 2), max(len(text), 2))
        return f"{text[:point]}.{text[point:]}" + f"e{rng.randint(-spread, spread)}" * (spread > 3)

    rows = [[cell() for _ in range(3)] for _ in range(20)]
    table = load_table(rows, "x2")
    assert cells(table) == [[Fraction(row[j]) for j in (0, 2, 1)] for row in rows]
    for model in (table, table.as_model("centred"), table.as_model("standardized")):
        columns = fmpq_mat([column.values() for column in model.columns])
        units = [column.unit for column in model.columns]
        gram = integer_gram(model.columns) * np.outer(units, units)
        assert gram.tolist() == (columns * columns.transpose()).tolist()


def test_standardizing_keeps_norms_just_within_the_bound(read):
    given = read(CLEAN, "y")
    table = given.as_model("standardized")
    for before, after in zip(given.columns, table.columns, strict=True):
        assert sum(after.values()) == 0
        assert after.values() == [(value - after.mean) * after.scale for value in before.values()]
    assert all(3 - Fraction("1e-13") < as_fraction(column.squared_norm()) <= 3 for column in table.predictors)
    assert table.response.scale == 1
    with pytest.raises(InputError, match="'a' is constant"):
        read("a,b\n0.1,1\n0.1,2\n0.1,4\n").as_model("standardized")


def test_the_example_is_what_its_script_writes():
    written = runpy.run_path(str(ROOT / "examples" / "make_example.py"))["example"]()
    assert (ROOT / "examples" / "example.csv").read_text() == written


def test_nist_files_name_the_rows_to_skip():
    folder = ROOT.parent / "shared" / "data"
    if not folder.exists():
        pytest.skip("the published data is not here")
    expected = json.loads((folder / "expected.json").read_text())["files"]
    for name in ("Longley.dat", "Filip.dat"):
        with pytest.raises(InputError, match="--skip-rows 59"):
            load_table(folder / name)
        named, unnamed = load_table(folder / name, skip_rows=59), load_table(folder / name, skip_rows=60)
        assert (named.names[0], named.n) == ("y", expected[name]["n"])
        assert cells(named) == cells(unnamed)
