import os
import subprocess

from release import tools
from tests.cases import ROOT


def test_actionlint_has_no_complaint():
    programs = tools.conda_package("actionlint", "1.7", "shellcheck") / "bin"
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}
    workflows = sorted(ROOT.glob(".github/workflows/*.yml"))
    assert workflows
    done = subprocess.run(
        ["actionlint", *workflows], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
