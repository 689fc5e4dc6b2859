"""Runs midge on cases that no peer judges: those written out in a test, and damaged ones."""

import numpy as np

from tests import cases
from tests.differential import registry
from tests.differential.case import Case
from tests.differential.damage import damage
from tests.differential.draws import Random
from tests.differential.serialize import serialize


def empty_case():
    return Case(Random(np.random.PCG64(0)))


def build(generate):
    """The case whose one output is `generate(b)`."""
    b = empty_case()
    b.main.outputs = [generate(b)]
    return b


def complaint(midge, folder, case, expected=()):
    """What goes wrong when midge runs the case, or None. `expected` outputs must match exactly."""
    cases.save(folder, serialize(case), case.feed(), expected, [0] * len(expected), "none")
    return cases.failure(midge, folder)


def assert_runs_or_is_refused_when_damaged(midge, folder, name, seed):
    case = registry.generate(name, seed)
    damage(case)
    message = complaint(midge, folder / str(seed), case)
    refused = message and message.startswith("midge exits with 1: midge:")
    assert message is None or refused, f"{name}, seed {seed}: {message}"
