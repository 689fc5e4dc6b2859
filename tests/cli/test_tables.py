"""Sensor logs as people and spreadsheets save them."""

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
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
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
