"""Every file that a command reads or writes may have any characters in its name."""

import shutil
import zipfile

import pytest

from tests.cases import ROOT

DIGITS = ROOT / "examples/digits"
NAME = "my é модель 模型 😀"
MODEL, PICTURE = f"{NAME}/{NAME}.tflite", f"{NAME}/7 {NAME}/{NAME}.png"
LABELS, OUT = f"{NAME}/{NAME}.txt", f"{NAME}/out {NAME}"

# A command, and a file that it then has written.
COMMANDS = [
    (["run", MODEL, "-i", PICTURE, "--labels", LABELS, "-o", OUT], f"{OUT}/output_0.npy"),
    (["run", MODEL, "-i", f"{NAME}/7 {NAME}", "-o", OUT], f"{OUT}/output_0.npy"),
    (["eval", MODEL, "-i", PICTURE, "--truth", f"{NAME}/{NAME}.csv", "--html", OUT], OUT),
    (["inspect", MODEL, "--html", OUT], OUT),
    (["embed", MODEL, "-o", OUT], OUT),
    (["compile", MODEL, "--target", "generic", "-o", OUT], f"{OUT}/net.h"),
    (["compile", MODEL, "--target", "generic", "-o", f"{OUT}.zip"], f"{OUT}.zip"),
    (["package", "arduino", "-o", OUT], OUT),
]


@pytest.fixture
def files(shell):
    shell.write(f"{NAME}/{NAME}.csv", "7\n")
    shell.write(PICTURE, (DIGITS / "seven.png").read_bytes())
    shutil.copy(DIGITS / "model.tflite", shell.folder / MODEL)
    shutil.copy(DIGITS / "labels.txt", shell.folder / LABELS)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(("words", "written"), COMMANDS, ids=[words[0] for words, _ in COMMANDS])
def test_a_command_takes_them_and_replaces_its_own_result(shell, words, written):
    scratch = dict.fromkeys(["TMPDIR", "TMP", "TEMP"], str(shell.folder / NAME))
    for _ in range(2):
        shell.succeeds(*words, **scratch)
    assert (shell.folder / written).stat().st_size > 0
    assert [path.name for path in shell.folder.iterdir()] == [NAME]


@pytest.mark.usefixtures("files")
def test_an_error_gives_the_name_as_it_was_typed(shell):
    assert f"cannot read no {NAME}.npy" in shell.fails("run", MODEL, "-i", f"no {NAME}.npy")
    shell.write(f"{NAME}/{NAME}.ino", "tflite::AllOpsResolver resolver;\n")
    assert shell.json("check", MODEL, "--source", f"{NAME}/{NAME}.ino")["ok"]


@pytest.mark.usefixtures("files")
def test_a_zip_of_plain_code_holds_the_folders_files(shell):
    names = shell.json("compile", MODEL, "--target", "generic", "-o", "net")["files"]
    shell.succeeds("compile", MODEL, "--target", "generic", "-o", "net.zip")
    with zipfile.ZipFile(shell.folder / "net.zip") as archive:
        packed = {name: archive.read(name) for name in archive.namelist()}
    assert packed == {f"net/{name}": (shell.folder / "net" / name).read_bytes() for name in names}
