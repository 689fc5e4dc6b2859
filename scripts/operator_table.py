#!/usr/bin/env python3
"""Rewrites the table in docs/operators.md from the operator list. With --check, only compares."""

import argparse
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/operators.md"
MARK = "<!-- scripts/operator_table.py writes what follows. -->\n"
ENTRY = re.compile(
    r'MIDGE_(?:UN)?TYPED\((?P<id>\d+|"[^"]+"), (?P<name>\w+), \w+(?:, (?P<types>.*))?\)'
)


def builtin_names() -> list[str]:
    return re.findall(r"(\w+)\\0", (ROOT / "device/midge/model/builtin.cpp").read_text())


def tables() -> str:
    names = builtin_names()
    text = heading = ""
    for line in (ROOT / "device/midge/operators.def").read_text().splitlines():
        if line.startswith("// "):
            heading = line.removeprefix("// ")
        elif entry := ENTRY.fullmatch(line):
            if heading:
                text += f"\n## {heading}\n\n| Operator | Entry | Suffixes |\n| --- | --- | --- |\n"
                heading = ""
            operator = names[int(entry["id"])] if entry["id"].isdigit() else entry["id"].strip('"')
            text += f"| `{operator}` | `{entry['name']}` | {entry['types'] or 'none'} |\n"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    old = PAGE.read_text()
    new = old.partition(MARK)[0] + MARK + tables()
    if not parser.parse_args().check:
        PAGE.write_text(new)
    elif new != old:
        sys.exit("docs/operators.md is out of date: run scripts/operator_table.py")


if __name__ == "__main__":
    main()
