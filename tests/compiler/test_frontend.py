"""--frontend: generated code that is fed sound gives what `midge run` gives for the recording."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.cases import ROOT
from tests.cli.test_recordings import FOR_FEATURES, wav
from tests.cli.test_state import summing
from tests.compiler.test_generated_code import STRICT, generate, run, sources
from tests.compiler.test_quantized_io import c_list
from tests.compiler.test_stream_input import run_program
from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize
from tests.integration import cortex_m4

KEYWORDS = ROOT / "examples/keywords"
# These models have no layers, so their outputs show every bit of the features.
PRESETS = {
    "micro_speech": ([1, 1960], *FOR_FEATURES),
    "micro_wake_word": ([1, 3, 40], *FOR_FEATURES),
    "mlperf_kws": ([1, 49, 10, 1],),
    "arm_kws": ([1, 490],),
}


def swelling_noise(count=32000):
    """From silence to clipped."""
    loudness = np.geomspace(0.01, 1e5, count)
    noise = np.random.default_rng(0).normal(size=count)
    return (noise * loudness).clip(-32768, 32767).astype("i2")


SOUND = swelling_noise()
SHORT = swelling_noise(8000)


def decisions_in_blocks(name, expected):
    """C that feeds `sound` in blocks of several sizes, and checks each decision."""
    return f"""{{
        static const uint8_t expected[] = {c_list(expected.view("u1"))};
        _Alignas(16) static uint8_t arena[{name.upper()}_ARENA_BYTES];
        static const size_t sizes[] = {{1, 161, 700, TOTAL}};
        CHECK({name}_self_test(arena) == 0);
        for (int i = 0; i < 4; ++i) {{
          const uint8_t* next = expected;
          for (size_t at = 0; at < TOTAL; at += sizes[i]) {{
            const int16_t* samples = sound + at;
            size_t count = TOTAL - at < sizes[i] ? TOTAL - at : sizes[i];
            while ({name}_feed_audio(arena, &samples, &count) == {name.upper()}_DECIDED) {{
              CHECK(memcmp({name}_output_0(arena), next, {expected[0].nbytes}) == 0);
              next += {expected[0].nbytes};
            }}
            CHECK(count == 0);
          }}
          CHECK(next == expected + sizeof expected);
          {name}_start_audio(arena);
        }}
    }}"""


@pytest.mark.parametrize("target", ["host", pytest.param("cortex-m4", marks=pytest.mark.cross)])
def test_every_preset_gives_the_bytes_of_run_whatever_the_blocks(shell, target):
    shell.write("x.wav", wav(SOUND))
    folder, checks = shell.folder / "code", []
    for preset, model in PRESETS.items():
        expected = shell.output(shell.echo_model(*model), "-i", "x.wav", "--frontend", preset)
        assert len(expected) > 1
        assert len(np.unique(expected)) > 100
        generate(
            shell.midge, shell.folder / "echo.tflite", folder, preset, target, "--frontend", preset
        )
        checks.append(decisions_in_blocks(preset, expected))
    includes = "".join(f'#include "code/{preset}.h"\n' for preset in PRESETS)
    main, program = shell.folder / "main.c", shell.folder / "program"
    main.write_text(f"""{includes}
        #include <string.h>
        #define CHECK(condition) if (!(condition)) return __LINE__ % 255 + 1
        #define TOTAL {len(SOUND)}
        static const int16_t sound[] = {c_list(SOUND)};
        int main(void) {{ {"".join(checks)} }}""")
    if target == "host":
        run("gcc", *STRICT, main, *sources(folder), "-lm", "-o", program)
        run(program)
    else:
        cortex_m4.emulate(cortex_m4.link(program, "-std=gnu++17", "-O2", main, *sources(folder)))


def test_the_window_slides_and_is_scaled_to_its_own_peak(shell):
    flags, model = ["--frontend", "mlperf_kws"], shell.echo_model([1, 490])
    windows = [wav(SOUND[start:][:15840]) for start in range(0, 16000, 17 * 320)]
    expected = np.stack(
        [shell.output(model, "-i", shell.write("x.wav", w), *flags) for w in windows]
    )
    run_program(
        generate(shell.midge, shell.folder / model, shell.folder / "net", "net", "generic", *flags),
        f"""static const int16_t sound[] = {c_list(SOUND)};
            static const uint8_t expected[] = {c_list(expected.view("u1"))};
            const int16_t* samples = NULL;
            size_t count = {len(SOUND)};
            CHECK(net_init(arena) == 0 && net_feed_audio(arena, &samples, &count) == -1);
            CHECK(net_decide_every(arena, 0) == -1 && net_decide_every(arena, 17) == 0);
            samples = sound;
            for (int i = 0; i < 3; ++i) {{
              CHECK(net_feed_audio(arena, &samples, &count) == NET_DECIDED);
              CHECK(samples == sound + 15840 + i * 17 * NET_HOP_SAMPLES);
              CHECK(memcmp(net_output_0(arena), expected + i * 1960, 1960) == 0);
            }}
            CHECK(net_feed_audio(arena, &samples, &count) == 0 && count == 0);""",
    )


def assert_compiled_alike(shell, *words, compiled=()):
    expected = shell.output(*words)
    assert len(np.unique(expected)) > 5
    said = shell.succeeds("run", *words, "--compiled", *compiled, "-o", "out")
    assert "the compiled code makes those features" in said
    assert np.load(shell.folder / "out/output_0.npy").tobytes() == expected.tobytes()


@pytest.mark.parametrize(
    ("model", "flags"),
    [
        (([1, 8, 5], "int32"), ["8,25", "--hop", "40"]),
        (([4, 40], "uint8", (0.15, 3)), ["40", "--sample-rate", "22050"]),
        (([1, 10, 6], "int16", (0.002, 0)), ["mlperf_kws", "--hop", "7"]),
        (([1, 3, 10], "float16"), ["arm_kws", "--hop", "20", "--sample-rate", "8000"]),
    ],
    ids=["integers by columns with gaps", "resampled", "clamped by columns", "halves"],
)
def test_run_compiled_takes_each_form_of_input(shell, model, flags):
    recording = shell.write("x.wav", wav(SHORT))
    assert_compiled_alike(shell, shell.echo_model(*model), "-i", recording, "--frontend", *flags)


def test_the_front_end_takes_the_place_of_what_quantized_io_drops(shell):
    b = Builder()
    x = b.tensor("float32", shape=[1, 40, 5])
    stored = b.op("QUANTIZE", [x], b.tensor("int8", Quantization(26 / 255, -128), x.shape))
    y = b.op("TRANSPOSE", [stored, [0, 2, 1]], b.like(stored, [1, 5, 40]))
    b.main.inputs, b.main.outputs = [x], [b.op("MAXIMUM", [y, y], b.like(y, y.shape))]
    words = [shell.write("m.tflite", serialize(b)), "--frontend", "micro_speech"]
    flags = ["--quantized-io", "--region", "fast=1K", "--region", "slow=16K"]
    assert_compiled_alike(shell, *words, "-i", shell.write("x.wav", wav(SHORT)), compiled=flags)
    [found] = shell.json("compile", *words, *flags, "--target", "generic", "-o", "net")["inputs"]
    assert (found["type"], found["shape"], found["audio_frames"]) == ("int8", [1, 5, 40], 5)


@pytest.mark.parametrize(("steps", "flags"), [(3, []), (1, []), (3, ["--state", "carry"])])
def test_the_models_state_is_treated_as_in_run(shell, steps, flags):
    shell.write("sounds/a.wav", wav(SHORT))
    shell.write("sounds/b.wav", wav(SHORT[::-1]))
    model = shell.write("sum.tflite", summing(steps))
    assert_compiled_alike(shell, model, "-i", "sounds", "--frontend", "1", *flags)


def test_only_a_model_that_carries_no_state_can_slide(shell):
    def header(model, *flags):
        words = ["--target", "generic", "-o", "net", "--frontend", "1", *flags]
        shell.succeeds("compile", shell.write("sum.tflite", model), *words)
        return (shell.folder / "net/net.h").read_text()

    assert "net_decide_every" in header(summing(3))
    assert "net_decide_every" not in header(summing(1))
    assert "is reset before each" in header(summing(3, beside="written"), "--state", "reset")
    words = ["compile", "sum.tflite", "--target", "generic", "-o", "net", "--frontend", "1"]
    assert "Add --state carry" in shell.fails(*words)


def test_other_inputs_are_left_alone(shell):
    model = shell.echo_model([40], inputs=2)
    other = shell.write("other.npy", np.arange(40, dtype="f4"))
    files = ["-i", other, shell.write("x.wav", wav(SOUND[-480:]))]
    assert_compiled_alike(shell, model, *files, "--frontend", "40")
    assert np.load(shell.folder / "out/output_1.npy").all()
    words = ["compile", model, "--target", "generic", "-o", "net", "--frontend", "40"]
    assert "Give --audio-input" in shell.fails(*words)
    inputs = shell.json(*words, "--audio-input", "1")["inputs"]
    assert [found.get("sample_rate") for found in inputs] == [None, 16000]


def test_arms_preset_is_the_two_operators_which_fuse(shell):
    b = Builder()
    x = b.tensor("float32", shape=[16000, 1])
    framing = {"window_size": 640, "stride": 320, "magnitude_squared": True}
    powers = b.custom("AudioSpectrogram", [x], b.like(x, [1, 49, 513]), **framing)
    options = {"lower_frequency_limit": 20.0, "upper_frequency_limit": 4000.0}
    options |= {"filterbank_channel_count": 40, "dct_coefficient_count": 10}
    b.main.inputs = [x]
    b.main.outputs = [b.custom("Mfcc", [powers, [16000]], b.like(x, [1, 49, 10]), **options)]
    sound = ["-i", shell.write("x.wav", wav(swelling_noise(16000)))]
    expected = shell.output(shell.echo_model([1, 49, 10]), *sound, "--frontend", "arm_kws")
    model, fused = shell.write("m.tflite", serialize(b)), ["--optimize", "ram"]
    assert_array_equal(shell.output(model, *sound), expected)
    assert_array_equal(shell.output(model, *sound, "--compiled", *fused), expected)
    report = shell.json("compile", model, "--target", "generic", "-o", "net", *fused)
    assert report["arena_bytes"] < 4 * 49 * 513


@pytest.mark.parametrize(
    ("model", "flags", "status", "expected"),
    [
        (([1, 490],), ["--frontend", "waveform"], 2, "needs no front end"),
        (([1, 490],), ["--frontend", "arm_kws", "--stream-input"], 2, "give only one"),
        (([1, 490],), ["--hop", "10"], 2, "add --frontend"),
        (([1, 490],), ["--state", "reset"], 2, "add --frontend"),
        (([1, 490],), ["--frontend", "arm_kws", "--audio-input", "1"], 2, "--audio-input"),
        (([1, 490],), ["--frontend", "micro_speech"], 1, "which do not fill"),
        (([1, 250],), ["--frontend", "arm_kws"], 1, "Give --hop"),
        (([1, 490],), ["--frontend", "arm_kws", "--hop", "60000"], 1, "use a shorter --hop"),
        (([1, 490], "int8"), ["--frontend", "arm_kws"], 1, "which has no scale"),
        (([1, 490], "complex64"), ["--frontend", "arm_kws"], 1, "cannot fill"),
        (([0, 10],), ["--frontend", "arm_kws"], 1, "no front end can fill"),
    ],
)
def test_refusals(shell, model, flags, status, expected):
    words = ["compile", shell.echo_model(*model), "--target", "generic", "-o", "net", *flags]
    assert expected in shell.fails(*words, status=status)


@pytest.mark.cross
def test_bench_and_check_count_the_front_end(shell):
    words = [KEYWORDS / "model.tflite", "--target", "cortex-m4", "--compiled"]
    listening = [*words, "--frontend", "micro_speech"]
    measured = shell.json("bench", *listening)
    assert 49 * 10_000 < measured["frontend_instructions"] < 49 * 40_000
    assert measured["ram_bytes"] < 16_000  # Half of what the recording would take.
    checked, plain = (shell.json("check", *each)["compiled"] for each in (listening, words))
    assert checked["arena_bytes"] == measured["arena_bytes"]
    added = checked["estimated_instructions"] - plain["estimated_instructions"]
    assert added == pytest.approx(measured["frontend_instructions"], rel=0.25)


@pytest.mark.cross
def test_the_example_hears_both_words_from_an_archive(midge, tmp_path):
    flags = ["--frontend", "micro_speech", "--archive"]
    folder = generate(
        midge, KEYWORDS / "model.tflite", tmp_path / "kws", "kws", "cortex-m4", *flags
    )
    source = ["-xc", ROOT / "examples/firmware/listen.c", "-xnone", f"-I{folder}"]
    firmware = cortex_m4.link(
        tmp_path / "listen.elf", *source, folder / cortex_m4.CHIP / "libkws.a"
    )
    heard = cortex_m4.emulate(firmware, (KEYWORDS / "no_yes.wav").read_bytes()[44:])
    assert heard == 'Heard "no".\nHeard "yes".\n'
