"""A seeded pass of each fuzzer. scripts/fuzz runs the long campaign."""

import subprocess

import pytest

from tests.fuzz import libfuzzer, seeds

MUTATIONS = {"load": 1500, "compile": 300, "verifier": 1500}
PARSER_MUTATIONS = 500


@pytest.fixture(scope="module")
def fuzzer(midge):
    if midge.parent.name != "sanitize":
        pytest.skip("only the sanitize preset builds the fuzzers")
    return midge.with_name("midge_fuzz")


def survives(fuzzer, target, files, mutations, folder):
    corpus = seeds.write(files, folder / target)
    runs = len(list(corpus.iterdir())) + 1 + mutations
    command = libfuzzer.command(fuzzer, target, folder, seed=1, runs=runs, reload=0, verbosity=0)
    done = subprocess.run(
        [*command, corpus], capture_output=True, errors="replace", env=libfuzzer.ENV
    )
    assert done.returncode == 0, done.stderr
    assert f"number_of_executed_units: {runs}\n" in done.stderr


def test_models(fuzzer, tmp_path):
    models = list(seeds.models(cases_each=1))
    for target in seeds.MODEL_TARGETS:
        survives(fuzzer, target, models, MUTATIONS[target], tmp_path)


@pytest.mark.parametrize("target", seeds.PARSERS)
def test_parser(fuzzer, target, tmp_path):
    survives(fuzzer, target, seeds.PARSERS[target](), PARSER_MUTATIONS, tmp_path)
