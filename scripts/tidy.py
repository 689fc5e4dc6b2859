#!/usr/bin/env python3
"""Runs clang-tidy on C++ files, each parsed for the processor that it is written for.

usage: tidy.py COMPILE_COMMANDS FILE...
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_IN_BATCH = 24

ARM = "--target=arm-none-eabi -isystem /usr/lib/arm-none-eabi/include"
RISCV = "--target=riscv32-unknown-elf -isystem /usr/lib/picolibc/riscv64-unknown-elf/include"
BOARD = "-DBOARD_FPGA_ADDRESS=0x40028000 -DBOARD_FPGA_MEGAHERTZ=25"
# For firmware, the first pattern that is found in a file's path gives its processor. A folder of
# kernels names its own and its subfolders', in a compile_flags.txt that editors read too.
PROCESSORS = {
    "firmware/riscv": f"{RISCV} -march=rv32imc",
    # LLVM 14 has no Xtensa. RV32 has the same sizes, and registers of the same names.
    "firmware/(xtensa|pie)": f"{RISCV} -march=rv32i -DBOARD_WRITE_FLAGS=0x241",
    "firmware/hosted": "--target=aarch64-linux-gnu -DBOARD_TRACED=1",
    "^(host|tests)/.*firmware/": f"{ARM} -mcpu=cortex-m55 -mfloat-abi=hard {BOARD}",
}
# For what the build does not compile itself.
FOLDERS = ["device", "device/tflm/include", "host/runner", "tests"]
WEB_FLAGS = ["-Idevice", "-Ihost", "-Ihost/base/include"]
DEVICE_FLAGS = ["-xc++", "-fno-exceptions", *(f"-I{folder}" for folder in FOLDERS)]


def built_files(database: Path) -> dict[Path, list[str]]:
    """The flags that decide how each file parses. A precompiled header may not be Clang's."""
    return {
        Path(entry["file"]).resolve(): [
            word
            for word in shlex.split(entry["command"].replace("-isystem ", "-isystem"))
            if word.startswith(("-D", "-I", "-isystem", "-std=", "-m", "-fno-"))
        ]
        for entry in json.loads(database.read_text())
    }


def compiler_flags(name: str, built: list[str] | None) -> list[str] | None:
    """None for a header that is checked with the files that include it."""
    if name.endswith(".inc"):
        return None
    if name.startswith("web/"):
        return WEB_FLAGS
    if built and not name.startswith("device/"):
        # Most of the time would go on library templates that the file never instantiates.
        return [*built, "-fdelayed-template-parsing"]
    for folder in Path(name).parents:
        if (own_flags := ROOT / folder / "compile_flags.txt").exists():
            return [*DEVICE_FLAGS, *own_flags.read_text().split()]
    for pattern, processor in PROCESSORS.items():
        if re.search(pattern, name):
            return [*DEVICE_FLAGS, *processor.split()]
    return None if name.endswith(".h") else built or DEVICE_FLAGS


def clang_tidy(name: str, flags: list[str], *options: str) -> subprocess.CompletedProcess[str]:
    # CMake names no standard if it is the compiler's default, and GCC's is newer than Clang's.
    command = ["clang-tidy-14", "--quiet", *options, name, "--", "-std=gnu++17", *flags]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def tidy(name: str, flags: list[str]) -> list[str]:
    """Returns the findings, each with its excerpt and notes."""
    done = clang_tidy(name, flags)
    if done.returncode == 0:
        return []
    report = done.stdout or f"{name}: clang-tidy failed\n{done.stderr}"
    return [finding for finding in re.split(r"(?m)^(?=\S+ error: )", report) if finding]


def as_part_of_batch(name: str) -> str:
    """A source goes in as text, since some checks look only at the main file."""
    if name.endswith(".h"):
        return f'#include "{ROOT / name}"\n'
    text = (ROOT / name).read_text(encoding="utf-8")
    # An #undef also makes the check for duplicate includes start afresh.
    macros = ["MIDGE_END_OF_FILE", *re.findall(r"(?m)^#define (\w+)", text)]
    return text + "".join(f"#undef {macro}\n" for macro in macros)


def tidy_batch(names: list[str], flags: list[str]) -> list[str]:
    """Most of the time goes on headers, so the files are first tried as one.

    If that finds something, which may only be a clash of private names, each is checked alone.
    """
    if len(names) > 1:
        paths = [ROOT / name for name in names]
        folders = sorted({f"-iquote{path.parent}" for path in paths})
        with tempfile.TemporaryDirectory() as scratch:
            batch = Path(scratch, "batch.cpp")
            batch.write_text("".join(map(as_part_of_batch, names)), encoding="utf-8")
            # clang-tidy takes its rules from the nearest .clang-tidy above a file, so it is shown
            # this one as if it lay beside the first.
            alias = paths[0].with_name("batch_of_files.cpp")
            entry = {"type": "file", "name": str(alias), "external-contents": str(batch)}
            overlay = Path(scratch, "overlay.json")
            overlay.write_text(
                json.dumps({"version": 0, "use-external-names": False, "roots": [entry]})
            )
            # The operators' files check their own names, where the compiler gives them that.
            nameless = ["-U__BASE_FILE__", "-Wno-builtin-macro-redefined"]
            done = clang_tidy(str(alias), [*folders, *nameless, *flags], f"--vfsoverlay={overlay}")
        if done.returncode == 0:
            return []
    return [finding for name in names for finding in tidy(name, flags)]


def batches_of(jobs: dict[str, list[str]]) -> list[tuple[list[str], list[str]]]:
    """Neighbours with the same flags, the largest batch first. Each program is alone."""
    groups = defaultdict(list)
    for name, flags in sorted(jobs.items()):
        is_program = re.search(r"(?m)^int main\(", (ROOT / name).read_text(encoding="utf-8"))
        depth = 4 if name.startswith("device/midge/") else 2
        family = name if is_program else Path(*Path(name).parent.parts[:depth])
        groups[family, Path(name).suffix, tuple(flags)].append(name)
    batches = [
        (names[start : start + MOST_IN_BATCH], list(flags))
        for (_, _, flags), names in groups.items()
        for start in range(0, len(names), MOST_IN_BATCH)
    ]
    return sorted(batches, key=lambda batch: -len(batch[0]))


def main(database: str, *files: str) -> int:
    built = built_files(Path(database))
    jobs = {}
    for path in (Path(file).resolve() for file in files):
        name = str(path.relative_to(ROOT))
        if flags := compiler_flags(name, built.get(path)):
            jobs[name] = flags
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda batch: tidy_batch(*batch), batches_of(jobs))
        # A set, because a header's findings recur for each file that includes it.
        findings = {finding for found in results for finding in found}
    print(*sorted(findings), f"clang-tidy: {len(findings)} findings in {len(jobs)} files", sep="")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
