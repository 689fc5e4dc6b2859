"""The manual's commands run, its code compiles, and its links lead somewhere."""

import doctest
import os
import re
import shlex
import shutil
import subprocess

import numpy as np
import pytest

from tests.cases import ROOT
from tests.cli.test_detections import ssd
from tests.differential.builder import Builder, Quantization
from tests.differential.serialize import serialize
from tests.ethos_u.vela import U55, run_vela
from tests.integration.commands import run

PATTERNS = ["README.md", "docs/*.md", "benchmarks/README.md", "examples/**/README.md"]
PAGES = [page for pattern in PATTERNS for page in sorted(ROOT.glob(pattern))]
DIGITS = ROOT / "examples/digits"
LITERT_PAGE = "docs/moving-from-litert.md"  # Its headers have the names of TFLM's.
FUNCTION = re.compile(r"^(?!if|for|while)\w[\w:<>*& ]+ \w+\(.*\) \{", re.MULTILINE)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(language):
    for page in PAGES:
        for code in re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M):
            yield name_of(page), code


def commands():
    for page, code in blocks("sh"):
        for line in code.replace("\\\n", " ").splitlines():
            words = shlex.split(line, comments=True)
            if words[:1] == ["midge"]:
                builds = words[1] in ("run", "bench", "diff") and {"--target", "--board"} & {*words}
                marks = [pytest.mark.cross] if builds else []
                yield pytest.param(words[1:], id=f"{page}: {shlex.join(words)}", marks=marks)


@pytest.fixture
def folder(midge, tmp_path):
    """Has the files that the pages name, most of them made from the digit classifier."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for name in ("model.tflite", "float.tflite", "int8.tflite"):
        shutil.copy(DIGITS / "model.tflite", tmp_path / name)
    shutil.copy(DIGITS / "seven.png", tmp_path / "picture.png")
    (tmp_path / "model_edgetpu.tflite").write_bytes(edge_tpu_model())
    shutil.copy(ROOT / "tests/cli/quarters.jpg", tmp_path / "cat.jpg")
    shutil.copy(DIGITS / "labels.txt", tmp_path)
    np.save(tmp_path / "samples.npy", np.random.default_rng(0).random((3, 8, 8, 1), np.float32))
    np.save(tmp_path / "truth.npy", [7, 0, 1])
    (tmp_path / "pictures/seven").mkdir(parents=True)
    shutil.copy(DIGITS / "seven.png", tmp_path / "pictures/seven")
    (tmp_path / "detector.tflite").write_bytes(serialize(ssd()))
    (tmp_path / "model.h").write_text(run(midge, "embed", DIGITS / "model.tflite"))
    (tmp_path / "sketch.ino").write_text("tflite::AllOpsResolver resolver;\n")
    return tmp_path


def edge_tpu_model():
    """A classifier of pictures as edgetpu_compiler writes one, but for the compiled code."""
    b = Builder()
    x = b.tensor("uint8", Quantization(1 / 255), [1, 8, 8, 3])
    scores = b.custom("edgetpu-custom-op", [x], b.like(x, [1, 4]), b"package")
    b.main.inputs, b.main.outputs = [x], [scores]
    return serialize(b)


@pytest.mark.parametrize("words", list(commands()))
def test_a_command_runs(midge, folder, words):
    if "output/model_vela.tflite" in words:
        run_vela(folder / "model.tflite", "--output-dir", folder / "output", *U55)
    if (
        "libedgetpu.so.1" in words
    ):  # The tests' own plugin stands in for the library and its device.
        (folder / "libedgetpu.so.1").symlink_to(midge.with_name("libtest_plugin.so"))
        words = [*words, "--delegate-option", "device=edgetpu"]
    environment = os.environ | {"LD_LIBRARY_PATH": str(folder)}
    done = subprocess.run(
        [midge, *words], cwd=folder, env=environment, capture_output=True, text=True
    )
    if "--accelerator" in words and "model.tflite" in words:
        # The pages show this as the way to learn how to compile the model.
        assert (done.returncode, done.stderr) == (1, "")
        assert done.stdout.startswith("No: nothing would run on the")
    else:
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "transcript", [pytest.param(code, id=code.splitlines()[0]) for _, code in blocks("console")]
)
def test_a_command_prints_what_is_shown(midge, transcript):
    command, shown = transcript.split("\n", 1)
    words = shlex.split(command.removeprefix("$ midge "))
    printed = subprocess.check_output([midge, *words], cwd=DIGITS, text=True)
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


def as_source(excerpts):
    """One file of them all. An excerpt that defines no function is the body of one."""
    includes, bodies = [], []
    for number, (page, code) in enumerate(excerpts):
        includes += re.findall(r"^#include .*", code, re.MULTILINE)
        body = f'#line 1 "{page}"\n' + re.sub(r"(?m)^#include .*", "", code)
        if not FUNCTION.search(code):
            body = f"void excerpt_{number}(void) {{\n{body}}}"
        bodies.append(body)
    assert bodies
    return includes, bodies


def test_the_cpp_compiles(midge, tmp_path):
    run(midge, "embed", DIGITS / "model.tflite", "--name", "digits", "-o", tmp_path / "digits.h")
    regions = ["--region", "dtcm=32K", "--region", "sram=256K"]
    run(midge, "compile", DIGITS / "model.tflite", "--target", "generic", "-o", tmp_path, *regions)
    includes, bodies = as_source(block for block in blocks("cpp") if block[0] != LITERT_PAGE)
    scoped = [f"namespace page_{i} {{\n{body}\n}}" for i, body in enumerate(bodies)]
    folders = [ROOT / "device", ROOT / "device/tflm/include", *ROOT.glob("host/*/include")]
    source = "\n".join([f'#include "{ROOT}/tests/docs/surroundings.h"', *includes, *scoped])
    flags = [f"-I{folder}" for folder in [*folders, tmp_path]]
    run("c++", "-std=c++17", "-fsyntax-only", "-w", *flags, "-xc++", "-", stdin=source)


def test_the_cpp_for_litert_compiles(midge):
    includes, bodies = as_source(block for block in blocks("cpp") if block[0] == LITERT_PAGE)
    folders = [*ROOT.glob("host/litert*/include"), midge.parent / "host/litert/include"]
    flags = ["-std=c++11", "-fsyntax-only", *(f"-I{folder}" for folder in folders)]
    run("c++", *flags, "-xc++", "-", stdin="\n".join([*includes, *bodies]))


def test_the_c_compiles(midge, tmp_path):
    run(midge, "compile", DIGITS / "model.tflite", "--target", "generic", "-o", tmp_path)
    run(midge, "extract", DIGITS / "model.tflite", "--name", "kws", "-o", tmp_path / "kws")
    camera = ["--name", "cam", "-o", tmp_path / "cam", "--stream-input", "--pixels", "rgb565"]
    run(midge, "compile", DIGITS / "model.tflite", "--target", "generic", *camera)
    sound = ["--name", "ear", "-o", tmp_path / "ear", "--frontend", "micro_speech"]
    run(midge, "compile", ROOT / "examples/keywords/model.tflite", "--target", "generic", *sound)
    includes, bodies = as_source(blocks("c"))
    given = [f"#include <{name}.h>" for name in ("malloc", "stdint", "string")]
    given += ["extern int8_t features[64];", "void use(const int8_t*), read_features(int8_t*);"]
    given += ["const uint8_t* next_row(void);", "size_t next_block(const int16_t**);"]
    flags = ["-std=c11", "-fsyntax-only", "-Werror", f"-I{tmp_path}"]
    run("cc", *flags, "-xc", "-", stdin="\n".join([*given, *includes, *bodies]))


def test_the_conversion_is_that_of_the_example():
    code = next(code for page, code in blocks("python") if page == "docs/from-keras.md")
    assert code in re.sub(r"(?m)^ +", "", (DIGITS / "train.py").read_text())


def test_the_readme_counts_the_operators():
    listing = (ROOT / "device/midge/operators.def").read_text()
    operators = set(re.findall(r"(?m)^MIDGE_\w*TYPED\(([^,]+),", listing))  # Some have two entries.
    assert f"It has {len(operators)} [operators]" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)# ]*)#?([^) ]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_files_that_are_named_exist(page):
    folders = "benchmarks|cmake|device|examples|host|python|scripts|tests|zephyr"
    for path in re.findall(rf"`((?:{folders})/[\w./*-]*)", page.read_text()):
        assert any(ROOT.glob(path)), path


def test_the_downloads_have_this_version(midge):
    named = {v for page in PAGES for v in re.findall(r"midge-(\d[\d.]*)-", page.read_text())}
    assert named == {run(midge, "--version").split()[1]}
