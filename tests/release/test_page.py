"""The web page, opened from the disk in Chromium with no network."""

import gzip
import hashlib
import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from release import tools
from tests.cases import ROOT
from tests.differential.builder import Builder
from tests.differential.serialize import serialize
from tests.integration.commands import run
from tests.release.conftest import case_folders, contents, differences, settings_for
from tests.release.try_build import AWKWARD, DIGITS, KEYWORDS

PAGE = tools.DIST / "midge.html"
SCREENSHOTS = tools.WORK / "screenshots"
MODELS = [case / "model.tflite" for case in case_folders("tiny/*")]
MARKUP = "<img src=x onerror=alert(1)>"
RUN_ON_GIVEN_FILE = """async (words) => {
  const [given] = document.getElementById("given").files;
  const model = { name: given.name, bytes: await given.arrayBuffer() };
  const { status, report, errors, file } = await runMidge({ words, model, output: words.at(-1) });
  const hash = file && (await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  return [status, report, errors, [...new Uint8Array(hash)]];
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """The test fails if the page has an error, opens a dialog or makes a request."""
    page = browser.new_page(offline=True, viewport={"width": 1200, "height": 900})
    offences = []
    page.on("pageerror", offences.append)
    page.on("dialog", lambda dialog: (offences.append(dialog), dialog.dismiss()))
    page.on("console", lambda message: message.type == "error" and offences.append(message))
    page.on("request", lambda asked: asked.url.startswith("http") and offences.append(asked))
    page.goto(PAGE.as_uri())
    settle(page)
    yield page
    page.close()
    assert offences == []


def settle(page):
    expect(page.locator("#progress")).to_be_hidden(timeout=120_000)


def choose(page, path, board="nano33ble"):
    page.select_option("#board", f"--board={board}")
    page.set_input_files("#file", path)
    settle(page)


def shown(page):
    return page.text_content("#verdict") + "\n\n" + page.text_content("#report") + "\n"


def download(page, button):
    with page.expect_download(timeout=120_000) as started:
        page.click(button)
    settle(page)
    return started.value


def unzipped(archive, folder):
    shutil.unpack_archive(archive, folder, "zip")
    return contents(folder)


def check(linux, path, *flags):
    command = [linux, "check", path.name, *flags]
    return subprocess.run(command, cwd=path.parent, capture_output=True, text=True).stdout


def assert_same_as_the_command(page, linux, path, folder):
    choose(page, path)
    assert shown(page) == check(linux, path, "--board=nano33ble")
    for kind in "plain", "arduino":
        made = download(page, f"#get-{kind}")
        run(
            linux,
            "compile",
            path,
            "--board=nano33ble",
            f"--format={kind}",
            "-o",
            folder / kind / "net",
        )
        theirs = contents(folder / kind)
        assert any(name.endswith("net.cpp") for name in theirs)
        assert differences(unzipped(made.path(), folder / f"page_{kind}"), theirs) == []
        assert made.suggested_filename == "net.zip"


def test_it_is_small():
    assert len(gzip.compress(PAGE.read_bytes())) < PAGE.stat().st_size < 5_000_000


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.parent.name)
def test_it_gives_the_commands_verdict_and_files(page, linux, model, tmp_path):
    assert_same_as_the_command(page, linux, model, tmp_path)


@pytest.fixture(scope="module")
def shared_page(browser):
    page = browser.new_page(offline=True)
    page.goto(PAGE.as_uri())
    page.evaluate("document.body.insertAdjacentHTML('beforeend', '<input type=file id=given>')")
    return page


@pytest.mark.parametrize("case", case_folders(), ids=lambda case: case.name)
def test_its_32_bit_command_generates_the_same_bytes(shared_page, linux, case, tmp_path):
    model = shutil.copy(case / "model.tflite", tmp_path)
    words = ["compile", "model.tflite", *settings_for(case), "--name=net", "-o", "net.zip"]
    shared_page.set_input_files("#given", model)
    ours = shared_page.evaluate(RUN_ON_GIVEN_FILE, words)
    theirs = subprocess.run([linux, *words], cwd=tmp_path, capture_output=True, text=True)
    assert ours[:3] == [theirs.returncode, theirs.stdout, theirs.stderr]
    if theirs.returncode == 0:
        assert bytes(ours[3]) == hashlib.sha256((tmp_path / "net.zip").read_bytes()).digest()


def test_it_takes_a_header_as_an_editor_saves_it(page, linux, tmp_path):
    rows = (f"  0x{byte:02x},\r\n" for byte in DIGITS.read_bytes())
    header = tmp_path / f"{AWKWARD}.h"
    header.write_bytes(f"\ufeffunsigned char model[] = {{\r\n{''.join(rows)}}};\r\n".encode())
    assert_same_as_the_command(page, linux, header, tmp_path)


def test_it_shows_the_map_and_follows_each_choice(page, linux):
    model = KEYWORDS / "model.tflite"
    choose(page, model, "pico")
    layers = json.loads(run(linux, "inspect", model, "--board=pico", "--json"))["layers"]
    expect(page.frame_locator("#map").locator("tr.layer")).to_have_count(len(layers))
    expect(page.frame_locator("#map").locator("#arena")).to_be_visible()

    page.select_option("#board", "--target=cortex-m55")
    page.select_option("#engine", "ram")
    page.click("text=More options")
    page.fill("#flags", "--ram 1")
    page.press("#flags", "Tab")
    settle(page)
    assert shown(page).startswith("No")
    flags = ["--target=cortex-m55", "--optimize=ram", "--ram=1", "--compiled"]
    assert shown(page) == check(linux, model, *flags)


def test_it_gives_the_interpreter_as_a_library(page, linux, tmp_path):
    choose(page, DIGITS)
    run(linux, "package", "arduino", "-o", tmp_path / "midge.zip")
    assert (
        download(page, "#get-interpreter").path().read_bytes()
        == (tmp_path / "midge.zip").read_bytes()
    )


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (lambda model: model[: len(model) // 2], "cut short"),
        (lambda _: (ROOT / "examples/digits/seven.png").read_bytes(), "not a .tflite model"),
        (lambda _: b"", "empty"),
    ],
)
def test_it_refuses_a_damaged_file_and_then_takes_a_good_one(page, tmp_path, damage, expected):
    choose(page, DIGITS)
    (tmp_path / "model.tflite").write_bytes(damage(DIGITS.read_bytes()))
    choose(page, tmp_path / "model.tflite")
    assert expected in shown(page)
    expect(page.locator("#answer")).to_have_class("no")
    for part in "#downloads", "#map":
        expect(page.locator(part)).to_be_hidden()
    choose(page, DIGITS)
    assert shown(page).startswith("Yes")


def test_names_stay_text(page, tmp_path):
    path = tmp_path / f"-{MARKUP}.tflite"
    b = Builder()
    x = b.tensor("float32", None, [1], name=MARKUP)
    b.main.inputs, b.main.outputs = [x], [x]
    path.write_bytes(serialize(b))
    choose(page, path)
    expect(page.frame_locator("#map").locator("table")).to_contain_text(MARKUP)
    assert page.text_content("#file-name") == path.name
    assert page.frame_locator("#map").locator("img").count() == 0

    b.main.outputs = [b.custom(MARKUP, [x], b.like(x, [1]), b"")]
    path.write_bytes(serialize(b))
    choose(page, path)
    assert MARKUP in shown(page)
    assert page.locator("img").count() == 0


def test_a_file_can_be_dropped(page):
    transfer = page.evaluate_handle(
        """(bytes) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], "dropped.tflite"));
          return transfer;
        }""",
        list(DIGITS.read_bytes()),
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": transfer})
    expect(page.locator("#verdict")).to_contain_text("Yes")


@pytest.mark.parametrize("width", [360, 1200])
def test_it_fits_the_screen(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.click("#example")
    expect(page.frame_locator("#map").locator("#arena")).to_be_visible()
    settle(page)
    page.screenshot(path=SCREENSHOTS / f"{width}.png", full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
