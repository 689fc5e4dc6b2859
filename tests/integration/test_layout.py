"""scripts/check_layout.py passes the source, and notices each kind of fault."""

import subprocess
import sys

import pytest

from tests.cases import ROOT


def check(root):
    command = [sys.executable, ROOT / "scripts/check_layout.py", root]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_source_is_in_order():
    done = check(ROOT)
    assert (done.returncode, done.stdout) == (0, "layout: 0 findings\n")


FAULTS = {
    "higher layer": {"host/base/a.h": '#include "cli/b.h"', "host/cli/b.h": ""},
    "include each other": {
        "host/cli/x/a.h": '#include "../b.h"',
        "host/cli/b.h": '#include "x/a.h"',
    },
    "holds 33 sources": {f"host/cli/{number}.h": "" for number in range(33)},
    "no place": {"host/new/a.h": ""},
}


@pytest.mark.parametrize("finding", FAULTS)
def test_a_fault_is_found(tmp_path, finding):
    for name, text in FAULTS[finding].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    done = check(tmp_path)
    assert done.returncode == 1
    assert finding in done.stdout
