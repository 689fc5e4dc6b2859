"""How libFuzzer is run, in CI and in the long campaign."""

import os

from tests.fuzz import seeds

# Repeating a finding by hand gives the full stack traces.
ENV = os.environ | {"ASAN_OPTIONS": "malloc_context_size=0:quarantine_size_mb=16"}


def command(fuzzer, target, findings, **flags):
    """Folders of inputs go after this. New ones are added to the first."""
    flags |= {
        "artifact_prefix": f"{findings}/",
        "max_len": seeds.MOST_BYTES if target in seeds.MODEL_TARGETS else 2048,
        "timeout": 120,
        "print_final_stats": 1,
        # Each of these would take longer than the target itself. Leaks are still found at the end.
        "entropic": 0,
        "detect_leaks": 0,
        "print_funcs": 0,
    }
    return [fuzzer, f"--target={target}", *(f"-{key}={value}" for key, value in flags.items())]
