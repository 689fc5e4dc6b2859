"""Models as C arrays, and files that are no model."""

import io
import zipfile

import numpy as np
import pytest

from tests.cases import ROOT

CASE = ROOT / "tests/models/keyword_int8"
MODEL = (CASE / "model.tflite").read_bytes()


def listed(form="0x{:02x}", ending="\n", data=MODEL):
    rows = (", ".join(map(form.format, data[i : i + 12])) for i in range(0, len(data), 12))
    return f",{ending}  ".join(rows)


def quoted(form):
    rows = ("".join(map(form, MODEL[i : i + 20])) for i in range(0, len(MODEL), 20))
    return "\n".join(f'"{row}"' for row in rows)


def escaped(byte):
    named = {9: r"\t", 10: r"\n", 13: r"\r", 34: r"\"", 92: r"\\"}
    return named.get(byte, chr(byte) if 32 <= byte < 127 else f"\\{byte:03o}")


def zipped(member):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(member, "x")
    return file.getvalue()


XXD = f"unsigned char model[] = {{\n  {listed()}\n}};\nunsigned int model_len = {len(MODEL)};\n"
SOURCES = {
    "xxd": XXD,
    "xxd from a pipe": listed() + "\n",
    "Windows": "\ufeff" + XXD.replace("\n", "\r\n"),
    "decimal": f"alignas(16) const uint8_t m[{len(MODEL)}] PROGMEM = {{{listed('{}')},}};",
    "signed": f"int8_t m[] = {{{listed('{}', data=np.frombuffer(MODEL, 'i1'))}}};",
    "casts": f"const char m[] __attribute__((aligned(8))) = {{{listed('(char)0X{:X}u')}}};",
    "comments": "// it's {1, 2}\nchar m[] = {" + listed(ending=" // 0x12, '\n /* }; \n*/") + "};",
    "hex string": "const char m[] =\n" + quoted("\\x{:02x}".format) + ";",
    "mixed string": "const char* m = " + quoted(escaped) + ";",
    "std::array": f"constexpr std::array<uint8_t, {len(MODEL)}> m{{{{{listed()}}}}};",
    "among others": '#include "a.h"\n#define A \\\n {1}\nextern "C" {\nnamespace n {\n'
    'const char* labels[] = {"a", "b"};\nfloat mean[] = {0.5f, 1};\n' + XXD + "}}",
}


def run(shell, model):
    return shell.output(model, "-i", CASE / "input_0.npy").tolist()


@pytest.mark.parametrize("source", SOURCES.values(), ids=SOURCES)
def test_a_c_array_is_the_model_that_it_holds(shell, source):
    assert run(shell, shell.write("model.h", source)) == np.load(CASE / "expected_0.npy").tolist()


def test_one_of_several_models_can_be_chosen(shell):
    other = (shell.folder / shell.echo_model([1])).read_bytes()
    shell.write("both.h", f"char other[] = {{{listed(data=other)}}};\n{XXD}")
    message = shell.fails("run", "both.h")
    assert "both.h:other" in message
    assert f"model ({len(MODEL):,} bytes)" in message
    assert run(shell, "both.h:model") == np.load(CASE / "expected_0.npy").tolist()


WRONG = {
    "ONNX": b"\x08\x08\x12\x07pytorch\x1a\x052.1.0",
    "from_saved_model": b"\x08\x01\x12\xa0\x01\x00",
    "HDF5": b"\x89HDF\r\n\x1a\n\0\0",
    "a Keras model": zipped("model.weights.h5"),
    "PyTorch": zipped("archive/data.pkl"),
    "zip archive": zipped("model.tflite"),
    "git lfs pull": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n",
    "web page": "\n\n<!DOCTYPE html>\n<html lang='en'>",
    "empty": "",
    "UTF-8": XXD.encode("utf-16"),
    "only declares": "extern const unsigned char model[];\n",
    "table (3 bytes)": "char table[] = {1, 2, 3};",
    "ends before the array": XXD[: len(XXD) // 2],
    "'.' stands where": f"char m[] = {{{listed(data=MODEL[:100])}, ... 0x00}};",
    "but has 100": f"char m[{len(MODEL)}] = {{{listed(data=MODEL[:100])}}};",
}


@pytest.mark.parametrize("expected", WRONG)
def test_a_file_that_is_no_model_is_named_for_what_it_is(shell, expected):
    assert expected in shell.fails("run", shell.write("model.tflite", WRONG[expected]))


def test_a_missing_file_is_named(shell):
    assert "cannot read nowhere.tflite" in shell.fails("run", "nowhere.tflite")
