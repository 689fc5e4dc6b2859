"""One case from start to end: generate it, find its answer, and run midge on it."""

import shlex
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tests import cases, peers
from tests.differential import oracle, registry
from tests.differential.serialize import serialize


@dataclass
class Outcome:
    oracle: str
    failure: str | None = None  # It ends with the command that repeats the case.
    flat: bool = False  # Every output is one repeated value, which proves little.
    passed_over: dict = field(default_factory=dict)


def trial(name, seed, midge, flags=(), keep=None):
    """With `midge` None, only the oracles run. `keep` is a folder to leave the case in."""
    repeat = ["python", "-m", "tests.differential", name, "--seed", str(seed), "--cases", "1"]
    repeat = shlex.join([*repeat, "--", *flags] if flags else repeat)
    try:
        case = registry.generate(name, seed)
        answer = oracle.answer(case)
    except (oracle.NoOracleError, peers.PeerError) as error:
        return Outcome("none", f"no oracle: {error}\n  {repeat}")
    except Exception as error:
        error.add_note(repeat)
        raise

    inputs = case.feed()
    # With no input there is nothing to ask for a sequence with.
    expected = answer.outputs if inputs else [y[0] for y in answer.outputs]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(keep or scratch, f"{name.replace('/', '-')}-{seed}")
        model = serialize(case, "midge")
        cases.save(
            folder, model, inputs, expected, answer.tolerances, answer.oracle, answer.row_counts
        )
        problem = midge and cases.failure(midge, folder, flags)
    return Outcome(
        answer.oracle,
        problem and f"{problem} (oracle: {answer.oracle})\n  {repeat}",
        all((y == y.flat[0]).all() for y in answer.outputs if y.size),
        answer.passed_over,
    )
