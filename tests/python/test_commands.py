"""check(), bench(), compile() and eval()."""

import json
import subprocess

import numpy as np
import pytest

import midge
from tests import cases
from tests.python import models

pytestmark = pytest.mark.packaging


def command(*words):
    return subprocess.run([cases.midge_path(), *words], capture_output=True, text=True).stdout


@pytest.mark.parametrize(("ram", "fits"), [("64K", True), (1000, False)])
def test_check_gives_the_commands_report(ram, fits):
    report = midge.check(models.DIGITS.read_bytes(), target="cortex-m4", ram=ram)
    words = ["check", models.DIGITS, "--target", "cortex-m4", "--ram", str(ram)]
    assert bool(report) == report["ok"] == fits
    assert {**report, "text": command(*words)} == json.loads(command(*words, "--json"))
    assert f"{report}\n" == command(*words)


def test_eval_takes_arrays_names_and_several_models():
    samples = np.random.default_rng(0).random((30, 8, 8, 1), np.float32)
    model = midge.load(models.DIGITS)
    answers = np.array([model(sample[None]).argmax() for sample in samples])
    answers[:3] = (answers[:3] + 1) % 10
    names = [f'{digit}, or "{digit}"' for digit in range(10)]
    both = [models.DIGITS, models.DIGITS.read_bytes()]
    for truth in (answers, [names[digit] for digit in answers]):
        report = midge.eval(both, samples, truth=truth, labels=names, state="reset")
        assert [score["accuracy"] for score in report["models"]] == [0.9, 0.9]
        assert report["models"][1]["classes"][2]["label"] == names[2]


def test_advice_about_bytes_names_no_temporary_folder():
    content = models.DIGITS.read_bytes()
    ram = midge.check(content, target="cortex-m4")["interpreter"]["arena_bytes"] - 1
    assert "midge compile model.tflite" in str(midge.check(content, target="cortex-m4", ram=ram))
    assert "--show_operations model.tflite" in str(midge.check(content, accelerator="edgetpu"))


def test_check_reads_sources(tmp_path):
    sources = [tmp_path / "a.cpp", tmp_path / "b c.cpp"]
    sources[0].write_text("midge::ops::softmax_int8,")
    sources[1].write_text("midge::ops::conv_2d_int8,")
    missing = str(midge.check(models.DIGITS, sources=sources)["problems"])
    assert "ops::add_int8" in missing
    assert "ops::softmax_int8" not in missing
    assert "ops::conv_2d_int8" not in missing
    assert midge.check(models.DIGITS, sources=sources[0]) == midge.check(
        models.DIGITS, sources=sources[:1]
    )


def test_bench_measures_the_inputs_that_it_is_given():
    model = models.converted("open_batch_int8")
    report = midge.bench(model, np.zeros((3, 8, 8, 2)), kernels="portable")
    assert report["layers"][-1]["output_shape"] == [3, 16]
    assert "portable kernels" in str(report)
    assert f"{report['nanoseconds'] / 1000:.1f}" in str(report)


def test_compile_writes_what_the_command_writes(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    report = midge.compile(
        models.DIGITS.read_bytes(), ours, target="cortex-m4", name="digits", optimize="ram"
    )
    flags = ["--target", "cortex-m4", "--name", "digits", "--optimize", "ram"]
    command("compile", models.DIGITS, "-o", theirs, *flags)
    assert "digits.h" in report["files"]
    for name in report["files"]:
        assert (ours / name).read_bytes() == (theirs / name).read_bytes()


def test_compile_takes_the_options_that_change_the_api(tmp_path):
    report = midge.compile(
        models.DIGITS,
        tmp_path,
        target="generic",
        quantized_io=True,
        stream_input=True,
        pixels="grey",
        range=(1, 0),
        regions={"fast": 512, "slow": "64K"},
    )
    assert "black to white as 1 to 0" in report["inputs"][0]["duties"][1]
    assert [(each["name"], each["limit"]) for each in report["regions"]] == [
        ("fast", 512),
        ("slow", 65536),
    ]


def test_compile_takes_a_front_end(tmp_path):
    model = cases.ROOT / "examples/keywords/model.tflite"
    midge.compile(model, tmp_path, target="generic", frontend="micro_speech", hop=20)
    assert "net_feed_audio" in (tmp_path / "net.h").read_text()


def test_compile_takes_a_format_and_an_archive(tmp_path):
    library = midge.compile(models.DIGITS, tmp_path / "a", target="generic", format="arduino")
    assert "library.properties" in library["files"]
    midge.compile(models.DIGITS, tmp_path / "b", target="host", kernels="portable", archive=True)
    assert (tmp_path / "b/host/libnet.a").is_file()


def test_a_path_may_look_like_a_flag(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "--help").write_bytes(models.DIGITS.read_bytes())
    midge.compile("--help", "--json", target="generic")
    assert (tmp_path / "--json/net.h").is_file()


def test_faults_become_exceptions():
    with pytest.raises(ValueError, match="'cortex-m5' is not one of host"):
        midge.check(models.DIGITS, target="cortex-m5")
    with pytest.raises(ValueError, match="not a size"):
        midge.check(models.DIGITS, ram=0)
    with pytest.raises(RuntimeError, match="FlexSinh"):
        midge.bench(models.converted("flex_sinh").read_bytes())
    with pytest.raises(RuntimeError, match=r"^model\.tflite is a PNG"):
        midge.check(models.DIGITS.with_name("seven.png").read_bytes())
