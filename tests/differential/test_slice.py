"""A quick slice of every generator. `python -m tests.differential` runs as many as you like."""

import pytest

from tests.differential import registry
from tests.differential.trial import trial

RUNS = [(0, []), (1, []), (2, []), (3, ["--kernels", "portable"])]


@pytest.mark.parametrize("name", registry.names())
def test_agrees_with_the_peers(midge, name):
    # That build is far slower, and its audit tries the portable kernels on a case of each.
    runs = RUNS[1:2] if midge.parent.name == "sanitize" else RUNS
    outcomes = [trial(name, seed, midge, flags) for seed, flags in runs]
    if failures := [outcome.failure for outcome in outcomes if outcome.failure]:
        pytest.fail("\n".join(failures), pytrace=False)


def test_relu6_rescales_when_only_the_ends_of_the_range_agree(midge):
    assert trial("elementwise/relu6/int16", 5001, midge).failure is None
