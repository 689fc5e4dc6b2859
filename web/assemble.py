"""Puts the page, the command and the licences into one file.

A browser lets a page on the disk neither fetch a neighbour nor start it as a worker, so only a
single file works offline as well as from a server.

usage: assemble.py BUILD_FOLDER PAGE
"""

import base64
import gzip
import hashlib
import html
import sys
from pathlib import Path
from string import Template

HERE = Path(__file__).resolve().parent


def text(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def packed(contents: bytes) -> str:
    """As unpack() in command.js reads it."""
    return base64.b64encode(gzip.compress(contents, mtime=0)).decode()


def main(build: Path, page: Path) -> None:
    script = text(HERE / "command.js", HERE / "page.js")
    filled = Template(text(HERE / "page.html")).substitute(
        style=text(HERE / "page.css"),
        script=script,
        script_hash="sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        program=packed((build / "midge.wasm").read_bytes()),
        worker=packed(text(build / "midge.js", HERE / "worker.js").encode()),
        digits=packed((HERE.parent / "examples/digits/model.tflite").read_bytes()),
        notices=html.escape(text(HERE.parent / "LICENSE", build / "THIRD_PARTY_NOTICES.txt")),
    )
    page.write_bytes(filled.encode())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
