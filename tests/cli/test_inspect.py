"""`midge inspect`, and its page in a browser."""

import html
import json
import re
import subprocess

import pytest

from tests import cases
from tests.cli.test_targets import M4, MACS, MODEL
from tests.differential.builder import Builder
from tests.differential.serialize import serialize

MARKUP = "\"'><script>alert(1)</script><img src=x>&lt;"
MEASURE_PAGE = """<script>
const all = (query) => [...document.querySelectorAll(query)];
const box = (element) => element.getBoundingClientRect();
const middle = (element) => box(element).top + box(element).height / 2;
const frame = box(document.querySelector("#arena"));
const inside = ({ left, right, top, bottom }) =>
  left >= frame.left && right <= frame.right && top >= frame.top && bottom <= frame.bottom;
document.body.textContent = JSON.stringify({
  nodes: all("#graph circle").map(middle),
  rows: all("tr").slice(1).map(middle),
  edges: all("#graph .edge").length,
  blocks: all("#arena rect:not(.peak)").length,
  outside: all("#arena > *").filter((part) => !inside(box(part))).length,
  peak: all("#arena text.peak")[0].textContent,
  foreign: all("script, img").length - 1,
  text: all("table")[0].textContent,
  tooltip: all("tr.layer")[0].title,
});
</script>"""


def residual_chain(blocks):
    """Each block is two layers, and a third that adds the block's input back."""
    model = Builder()
    x = model.tensor("float32", shape=[1, 256], name=MARKUP)
    model.main.inputs.append(x)
    for _ in range(blocks):
        x = model.op("ADD", [model.op("TANH", [model.op("NEG", [x])]), x])
    model.main.outputs.append(x)
    return serialize(model)


def measure_in_browser(shell, page):
    """The page forbids scripts, so a copy without that rule takes the measurements."""
    copy = re.sub(r'<meta http-equiv="Content-Security-Policy".*', "", page) + MEASURE_PAGE
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-background-networking"]
    address = (shell.folder / shell.write("copy.html", copy)).as_uri()
    words = [*browser, f"--user-data-dir={shell.folder / 'profile'}", "--dump-dom", address]
    dom = subprocess.run(words, capture_output=True, text=True, check=True).stdout
    return json.loads(html.unescape(re.search(r"<body[^>]*>(.*)</body>", dom, re.S)[1]))


def test_the_table_has_tensors_layers_and_totals(shell):
    text = shell.succeeds("inspect", MODEL, *M4)
    assert re.match(r"Input 0 +int8 \[1, [\d, ]+\] +scale [\d.]+, zero point -?\d+ ", text)
    assert re.search(rf"CONV_2D +int8 \[1, 13, 5, 8\].* int8 per channel +{MACS[0]:,} +352 ", text)
    assert re.search(rf"\nMACs +{sum(MACS):,} ", text)
    assert len(re.findall(r" peak\n", text)) == 1


@pytest.mark.parametrize("name", ["residual_int8", "stateful_lstm", "two_signatures", "while_gru"])
def test_the_map_lies_within_the_arena(shell, name):
    model = cases.ROOT / "tests/models" / name / "model.tflite"
    report = shell.json("inspect", model, *M4)
    top = max(buffer["offset"] + buffer["bytes"] for buffer in report["buffers"])
    assert max(layer["live_bytes"] for layer in report["layers"]) == report["peak"]["bytes"]
    assert report["peak"]["bytes"] <= top + 15 < report["arena_bytes"]


def test_the_peak_is_where_most_is_alive(shell):
    model = Builder()
    x = model.tensor("float32", shape=[1, 256])
    wide = model.op("TILE", [model.op("NEG", [x]), [8, 1]])
    both = model.op("ADD", [model.op("TANH", [wide]), wide])
    model.main.inputs.append(x)
    model.main.outputs.append(both)
    report = shell.json("inspect", shell.write("m.tflite", serialize(model)))
    assert report["peak"] == {"at": "layer 2 (TANH)", "bytes": 2 * 8 * 256 * 4}


def test_names_stay_text_in_the_terminal_and_in_json(shell):
    model = shell.echo_model([1], name='a\x1b[2J"b')
    assert 'a\\x1b[2J"b' in shell.succeeds("inspect", model)
    assert shell.json("inspect", model)["inputs"][0]["name"] == 'a\x1b[2J"b'


def test_the_page_does_not_replace_the_model(shell):
    model = shell.echo_model([1])
    for _ in range(2):
        shell.succeeds("inspect", model, "--html", "page.html")
    assert "would be replaced" in shell.fails("inspect", model, "--html", model)


def test_a_page_of_300_layers_in_a_browser(shell):
    # Windows allows no < in a name.
    model = shell.write(
        "&amp.tflite" if shell.is_windows else "<img src=x>.tflite", residual_chain(100)
    )
    report = shell.json("inspect", model, "--html", "page.html")
    page = (shell.folder / "page.html").read_text()
    assert "://" not in page

    seen = measure_in_browser(shell, page)
    assert len(seen["rows"]) == 302
    assert seen["nodes"] == pytest.approx(seen["rows"], abs=1)
    assert seen["edges"] == 4 * 100 + 1
    assert (seen["blocks"], seen["outside"]) == (len(report["buffers"]), 0)
    assert seen["peak"] == f"Peak: 2,048 bytes at {report['peak']['at']}"
    assert seen["foreign"] == 0
    assert MARKUP in seen["text"]
    assert MARKUP in seen["tooltip"]


def test_a_kernels_name_is_the_same_whichever_compiler_built_midge(shell):
    """CI runs this with GCC's build and with Clang's."""
    model = cases.ROOT / "tests/models/residual_int8/model.tflite"
    gru = cases.ROOT / "tests/models/while_gru/model.tflite"
    reports = [shell.json("inspect", path, "--target", "generic") for path in (model, gru)]
    names = {name for report in reports for layer in report["layers"] for name in layer["kernels"]}
    assert "scalar::FloatArithmetic<Add<float>>" in names
    assert not [name for name in names if name.endswith((", 1>>", ", 4>>"))]
