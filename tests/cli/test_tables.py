"""Sensor logs as people and spreadsheets save them."""

import numpy as np
import pytest

VALUES = [[0.5, -1.25, 3], [4, 5.5, -600]]
CLEAN = "x,y,z\n0.5,-1.25,3\n4,5.5,-600\n"
SAME = {
    "clean": CLEAN,
    "no headings": "0.5,-1.25,3\n4,5.5,-6e2",
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'x,y,z\n"0,5","-1,25",3\n4,"5,5",-600\n',
    "tabs": CLEAN.replace(",", "\t"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "savetxt": "# x y z\n 5.0e-01  -1.25e+00  3.0e+00\n 4.0e+00   5.5e+00 -6.0e+02\n",
    "title": "Wave 3, left hand,,\nExported,2024\n,,\n" + CLEAN,
    "title with semicolons": "Trial 2; wrist; 100\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units row": CLEAN.replace("z\n", "z\ng,g,g\n"),
    "dashes for units": CLEAN.replace("z\n", "z\n-,-,-\n"),
    "a wide title and a blank line": "time,left,hand\n\n" + CLEAN,
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n \n"),
    "empty rows above and below": ",,\n" + CLEAN + ",,\n,,\n",
    "a wide title": "time,left,hand,trial\n,,,\nx,y,z,label\n0.5,-1.25,3,0\n4,5.5,-600,1",
    "Serial Monitor": "".join(f"12:00:00.020 -> {line}\n" for line in CLEAN.splitlines()),
    "PlatformIO": "12:00:00.020 > 0.5\t-1.25\t3\n12:00:00.040 > 4\t5.5\t-600\n",
    "minicom": "[2024-01-02 12:00:00] 0.5,-1.25,3\n[2024-01-02 12:00:01] 4,5.5,-600\n",
    "a finger called index": CLEAN.replace("y", "index"),
    "pandas without an index": "0,1,2\n0.5,-1.25,3.0\n4.0,5.5,-600.0\n",
    "quotes in a note": '0.5,-1.25,3,"a ""b"", c"\n4,5.5,-600,so "far\n',
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "repeated headings": CLEAN.replace("3\n", "3\nx,y,z\n"),
    "times and labels": "Time (ms),x,y,z,label\n10,0.5,-1.25,3,up\n20,4,5.5,-600,\n",
    "dates": "2024-01-02 10:00,0.5,-1.25,3\n2024-01-02 10:01,4,5.5,-600\n",
    "pandas": ",0,1,2\n0,0.5,-1.25,3.0\n1,4.0,5.5,-600.0\n",
    "Latin-1 headings": "x µT,y µT,z °C\n0.5,-1.25,3\n4,5.5,-600\n".encode("latin-1"),
    "comments": CLEAN.replace("3\n", "3\n# Dropped it!\n#1,2,3\n"),
    "a class called average": "average,0.5,-1.25,3\naverage,4,5.5,-600\n",
    "a note of two lines": 'x,y,z,note\n0.5,-1.25,3,up\n4,5.5,-600,"down,\nthen up"',
    "WAVE where a recording has it": "Gesture WAVE\n" + CLEAN,
    "one row": "0.5,-1.25,3,4,5.5,-600\n",
    "one column": "0.5\n-1.25\n3\n4\n5.5\n-600\n",
}
REFUSED = {
    "line 3 has nothing in column y": "x,y,z\n1,2,3\n4,,6\n7,8,9\n",
    "line 1 has nothing in column 2": "1,,3\n4,5,6\n7,8,9\n",
    "line 1 has nothing in column 1": ",2,3\n4,5,6\n7,8,9\n",
    "line 3 has only empty cells": "x,y,z\n1,2,3\n,,\n4,5,6\n",
    "line 2 has only empty cells": "x\ty\tz\n\t\t\n1\t2\t3\n4\t5\t6\n",
    "line 1 has only empty cells": ",,\n1,2,3\n4,5,6\n",
    "line 2 has 'NaN' in column x": "x,y,z\nNaN,NaN,NaN\n1,2,3\n4,5,6\n",
    "line 1 has '-inf' in column 1": "-inf,ovf,nan\n1,2,3\n4,5,6\n",
    "line 2 has 'lost' in column x": "x,y,z\nlost,2\n1,2,3\n4,5,6\n",
    "on line 1, the quote before 'up'": '1,2,3,"up\n4,5,6,up\n7,8,9,"up\n1,2,3,up\n',
    "(x, y) without label": "x,y,label\n1,2,0\n4,5,1\n",
    "line 3 has 'n/a' in column z": "x,y,z\n1,2,3\n4,5,n/a\n",
    "line 3 has 4 cells": "1,2,3\n4,5,6\n7,8,9,10\n",
    "line 2 has '1,234'": 'x,y,z\n"1,234",2,3\n4,5,6\n',
    "line 3 has '1.234'": "x;y;z\n1;2;3\n4;1.234;6\n",
    "line 2 has '1,5' and line 2 has '2.5'": "x;y;z\n1,5;2.5;3\n4;5;6\n",
    "line 3 has '#DIV/0!' in column x": "x,y,z\n1,2,3\n#DIV/0!,5,6\n7,8,9\n",
    "line 1 has '#N/A' in column 1": "#N/A,#N/A,#N/A\n4,5,6\n7,8,9\n",
    "line 4 starts with 'Total:'": "time,x,y,z\n10,1,2,3\n20,4,5,6\nTotal:,5,7,9\n",
    "the quote before 'down' is never closed": '1,2,3,up\n4,5,6,"down\n7,8,9,up\n1,2,3,up\n',
    "(y, z) without x": "x,y,z\n1 g,2,3\n4 g,5,6\n",
    "4 columns (a, b, c, d)": "a,b,c,d\n1,2,3,4\n5,6,7,8\n",
    "takes 2 rows at a time": "1,2,3\n",
    "no rows of numbers": "Dear diary,\n",
    "Save it as UTF-8": CLEAN.encode("utf-16"),
}


def read(shell, text, *flags, shape=(1, 2, 3)):
    return shell.output(
        shell.echo_model(shape), "-i", shell.write("log.csv", text), *flags
    ).tolist()


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_it_reads_as_the_clean_file_does(shell, text):
    assert read(shell, text) == [VALUES]


@pytest.mark.parametrize("expected", REFUSED)
def test_what_is_missing_or_ambiguous_is_named(shell, expected):
    log = shell.write("log.csv", REFUSED[expected])
    assert expected in shell.fails("run", shell.echo_model([1, 2, 3]), "-i", log)


def test_columns_are_chosen_by_heading_or_number(shell):
    assert read(shell, CLEAN, "--columns", "Z,1", shape=[2, 2]) == [[3, 0.5], [-600, 4]]
    message = shell.fails("run", "echo.tflite", "-i", "log.csv", "--columns", "w")
    assert "the columns are x, y, z" in message


def test_a_long_log_is_cut_into_windows(shell):
    log = "".join(f"{row},{-row}\n" for row in range(1, 6))
    assert read(shell, log, shape=[1, 4]) == [[[1, -1, 2, -2]], [[3, -3, 4, -4]]]
    assert "1 row at the end left out" in shell.succeeds("run", "echo.tflite", "-i", "log.csv")


@pytest.mark.parametrize(
    ("given", "expected"),
    [("2-4", [2, 3, 4]), ("a-x-c", [1, 2, 3]), ("d,b-c", [4, 2, 3]), ("3-1", [3, 2, 1])],
)
def test_columns_come_in_ranges(shell, given, expected):
    assert read(shell, "a-x,b,c,d\n1,2,3,4\n", "--columns", given, shape=[3]) == expected


def test_a_heading_that_two_columns_share_chooses_neither(shell):
    words = ["run", shell.echo_model([1]), "-i", shell.write("log.csv", "x,x\n1,2\n")]
    assert "columns 1 and 2 are both headed 'x'" in shell.fails(*words, "--columns", "x")


def test_a_first_sample_is_not_taken_for_numbered_headings(shell):
    assert read(shell, "x,y,z\n0,1,2\n0.5,1.5,2.5\n") == [[[0, 1, 2], [0.5, 1.5, 2.5]]]


def test_windows_can_overlap(shell):
    log = "".join(f"{row},{-row}\n" for row in range(1, 7))
    windows = read(shell, log, "--hop", "2", shape=[3, 2])
    assert windows == [[[1, -1], [2, -2], [3, -3]], [[3, -3], [4, -4], [5, -5]]]
    assert "whole number" in shell.fails("run", "echo.tflite", "-i", "log.csv", "--hop", "1.5")


SENSORS = np.random.default_rng(0).integers(-99, 99, (12, 3)) / 4
ROWS = np.arange(12)


def log_with(heading, values, place):
    """The sensors and one more column. If its heading is None, there are no headings."""
    rows = [["ax", "ay", "az"], *SENSORS.tolist()]
    for row, cell in zip(rows, [heading, *values], strict=True):
        row.insert(place, cell)
    return "".join(",".join(map(str, row)) + "\n" for row in rows[heading is None :])


def test_a_channels_first_input_takes_a_log(shell):
    windows = read(shell, log_with("label", ROWS // 6, 3), shape=[3, 6])
    assert windows == [SENSORS[:6].T.tolist(), SENSORS[6:].T.tolist()]


@pytest.mark.parametrize(
    ("heading", "values"),
    [
        ("millis", 20 * ROWS + 7),
        ("Time (s)", ROWS / 50),
        ("index", ROWS),
        ("", ROWS + 1),
        ("label", ["walk_1"] * 12),
        (None, [f"2024-01-02 10:00:{row:02}" for row in ROWS]),
    ],
)
def test_what_is_evidently_no_sample_stays_out_of_a_flat_input(shell, heading, values):
    windows = read(shell, log_with(heading, values, 0), shape=[12])
    assert windows == SENSORS.reshape(3, 12).tolist()


@pytest.mark.parametrize(
    ("heading", "values", "place", "advice"),
    [
        ("label", ROWS * 0, 3, "--columns 1-3 to leave it out, or --columns 1-4 to take it"),
        ("index", ROWS + 2, 1, "--columns 1,3-4 to leave it out"),
        ("time", ROWS * 7 % 5, 0, "--columns 2-4 to leave it out"),
        ("Zeit", 20 * ROWS, 0, "takes column Zeit"),
        (None, 20 * ROWS, 0, "takes column 1"),
        (None, ROWS // 6, 3, "takes column 4"),
        ("volts", ["0.5 V"] * 12, 3, "takes column volts"),
        ("dead", ["NaN"] * 12, 1, "takes column dead"),
        ("dead", [""] * 12, 3, "takes column dead"),
    ],
)
def test_a_column_is_asked_about_if_the_input_fits_with_and_without_it(
    shell, heading, values, place, advice
):
    log = shell.write("log.csv", log_with(heading, values, place))
    assert advice in shell.fails("run", shell.echo_model([1, 12]), "-i", log)


def test_the_inputs_width_settles_the_doubt(shell):
    assert read(shell, log_with("label", ROWS * 0, 3), shape=[9])[0] == SENSORS[:3].ravel().tolist()
    glove = log_with("index", ROWS + 2, 1)
    assert read(shell, glove, shape=[4]) == np.insert(SENSORS, 1, ROWS + 2, axis=1).tolist()
    assert "do not fit" in shell.fails("run", shell.echo_model([2, 3]), "-i", "log.csv")
