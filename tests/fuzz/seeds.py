"""Valid files for each fuzzer to start from."""

import io
import tempfile
from pathlib import Path

import numpy as np
from flatbuffers import flexbuffers

from tests.cases import ROOT
from tests.cli.metadata import metadata
from tests.cli.test_pictures import QUARTERS, RGB, bmp, exif, oriented, png
from tests.cli.test_recordings import ENCODED, PCM, riff, wav
from tests.differential import flex, oracle, registry
from tests.differential.serialize import serialize
from tests.ethos_u import networks, vela

MOST_BYTES = 16384  # Larger files reach little more, and run more slowly.


def models(cases_each):
    yield from (path.read_bytes() for path in sorted(ROOT.glob("tests/models/*/model.tflite")))
    for network in (networks.partly_mapped, networks.lstm, networks.variable, networks.loop):
        with tempfile.TemporaryDirectory() as folder:
            yield vela.compile_network(network, Path(folder))[1].read_bytes()
    for name in registry.names():
        for seed in range(cases_each):
            case = registry.generate(name, seed)
            if seed > 0:
                oracle.answer(case)  # Fills in the results' shapes, which is slow.
            yield serialize(case)


def c_arrays():
    yield r"""#include <stdint.h>
        alignas(16) const unsigned char model[10] = {0x1c, 0, 00, 0b0, 'T', (char)70, 76u, 51, -1};
        /* two */ const char other[] = "\x1c\0\000\0" "TFL3\n"; // strings
        std::array<uint8_t, 2> pair{{1, 2}};"""
    yield "0x1c, 0x00, 0x00, 0x00, 0x54, 0x46, 0x4c, 0x33"


def tables():
    yield "time,x,y,z\n0,1.5,-2,3e1\n1,2.5,0,4\n"
    yield '\ufeffA title\r\n"x";"y";"z"\r\nm;m;m\r\n1,5;2,25;3\r\n4;5;6\r\n'
    yield "# a b c\n1.000 2.000 3.000\n4.000 5.000 6.000\n"
    yield ",0,1,2\n0,0.5,0.25,1.0\n1,1.5,2.5,3.5\n"
    yield "1\t2\t3|4\n"
    yield '12:00:00.020 -> index,y,label\n[12:00:01] 1,NaN,"a ""b""\nc"\n,,\n'
    yield "".join(f"{20 * row},{row % 3}.5,{row // 4}\n" for row in range(9))


def turned_pictures():
    yield from (oriented(QUARTERS, 6), png(RGB, exif=exif(3, "<")))


def flex_options():
    for value in (1, -300, 1 << 40, True, "SAME", [], [1, -2, 300, 4]):
        yield flex.options("MaxPool3D", T="float32", a=value, ksize=[1, 2, 2, 2, 1])


def flexbuffer_maps():
    for value in (1, -300, 1 << 40, 0.5, 0.1, True, "text", [1, 2]):
        yield flexbuffers.Dumps({"a": value, "b": 2, "count": 3})


def label_lists():
    yield "silence\nyes\r\nno\n"
    yield "\ufeff0 background\n1: person\n5,car\n"


def model_metadata():
    yield metadata(mean=[127.5], std=[127.5])
    yield metadata(mean=[1, 2, 3], std=[50, 60, 70], place=1)
    yield metadata(sample_rate=8000)
    yield metadata(label_file="labels.txt")


def npy_files():
    for dtype in ("?", "i1", ">i2", "u8", "f2", "f4", ">f8", "c8"):
        for order in "CF":
            file = io.BytesIO()
            np.save(file, np.arange(6).reshape(2, 3).astype(dtype, order=order))
            yield file.getvalue()


def pictures():
    yield from (png(RGB), png(RGB[..., :1]), bmp(RGB), bmp(RGB, True), QUARTERS)


def recordings():
    yield from (wav(PCM[:320]), wav(PCM[:160], 8000), wav(PCM[:640].reshape(-1, 2)))
    yield from (
        riff(PCM[:160].astype("f4") / 32768, tag=3, kind=kind) for kind in (b"RIFX", b"RF64")
    )
    yield from (path.read_bytes() for path in sorted(ENCODED.glob("tones*")))


def sketches():
    yield """static tflite::MicroMutableOpResolver<2> resolver; // one
        resolver.AddConv2D(); ops->AddCustom("Mine", Register()); tflite::AllOpsResolver all;
        resolver.AddBuiltin(tflite::BuiltinOperator_SOFTMAX, Register_SOFTMAX());"""
    yield "const midge::Operator list[] = {midge::ops::conv_2d_int8}; midge::all_operators();"


def traces():
    listing = "  10:\ted2d 8b04 \tvpush\t{d8-d9}\n  14:\t6808 \tldr\tr0, [r1]\n"
    yield listing + "0x00000010:\n0x00000014:\nTrace 0: 0x7f20 [0] measure_begin\n"
    mark = "Trace 0: 0x7f1c4c000100 [0/0/0/0] board_trace_mark\n"
    yield f"0x00400a10:  d65f03c0  ret\n{mark}OBJD-T: c0035fd6\nTrace 0: 0x7f20 [0] main\n{mark}"


def truths():
    yield from ("0\n2\n1\n", "label\nyes\nno\nyes\n", ",y\n0,1.5\n1,2\n2,0\n", "1 0\n0 1\n1 0\n")
    yield "file;label\nb.png;cat\nc;dog\nset/a.png;cat\n"
    yield from npy_files()


PARSERS = {
    "c_array": c_arrays,
    "csv": tables,
    "exif": turned_pictures,
    "flex_attributes": flex_options,
    "flexbuffer": flexbuffer_maps,
    "labels": label_lists,
    "metadata": model_metadata,
    "npy": npy_files,
    "picture": pictures,
    "recording": recordings,
    "sketch": sketches,
    "trace": traces,
    "truth": truths,
}
MODEL_TARGETS = ("load", "compile", "verifier")


def write(files, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for number, file in enumerate(files):
        if len(file) <= MOST_BYTES:
            (folder / f"seed-{number}").write_bytes(file.encode() if type(file) is str else file)
    return folder
