"""Builds code for a chip, and reads from the linker what each piece weighs and refers to."""

import bisect
import re
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

ARM = "arm-none-eabi-"
HARD_FLOAT = "-mthumb -mfloat-abi=hard"
# The prefix of each target's tools and its flags, as `midge bench` has them.
TOOLCHAINS = {
    "cortex-m0plus": (ARM, "-mcpu=cortex-m0plus -mthumb"),
    "cortex-m4": (ARM, f"-mcpu=cortex-m4 {HARD_FLOAT} -mfpu=fpv4-sp-d16"),
    "cortex-m7": (ARM, f"-mcpu=cortex-m7 {HARD_FLOAT} -mfpu=fpv5-d16"),
    "cortex-m55": (ARM, f"-mcpu=cortex-m55 {HARD_FLOAT} -mfpu=auto"),
    "generic": (ARM, "-mcpu=cortex-m3 -mthumb"),
    "rv32imc": ("riscv64-unknown-elf-", "--specs=picolibc.specs -march=rv32imc -mabi=ilp32"),
}
COMPILE_FLAGS = (
    "-c -std=c++17 -ffp-contract=off -ffunction-sections -fdata-sections"
    " -fno-exceptions -fno-rtti -fno-threadsafe-statics"
)

# All that takes flash goes into one section. The weights are left out, at an address far enough
# away to take a whole instruction to load.
START = 0x100000
LINKER_SCRIPT = f"""SECTIONS {{
  .flash {START:#x} : {{ *(.text* .rodata* .srodata* .data* .sdata* .ARM.extab*) }}
  .ARM.exidx : {{ *(.ARM.exidx*) }}
  .tbss : {{ *(.tdata* .tbss*) }}
  .bss : {{ *(.sbss* .bss* COMMON) }}
}}
"""
WEIGHTS_ADDRESS = 0x40000800
# The firmware of `midge bench` has its own, which keeps newlib's state for stdio out of the count.
PROVIDED = ["__errno"]
MAP_ENTRY = re.compile(r"^ (\.\S+)\s+0x(\w+)\s+0x(\w+) (\S+)$", re.MULTILINE)
RELOCATION = re.compile(r"^(\w{8}) +\w{8} (R_\w+) +(\w{8}) +\S+(?: ([+-]) (\w+))?$", re.MULTILINE)


@dataclass
class Piece:
    """What the linker keeps or drops as a whole: a function, a table or a library's member."""

    name: str
    size: int
    symbols: list[str] = field(default_factory=list)
    references: set[int] = field(default_factory=set)


def output_of(*words: object, folder: Path | None = None) -> str:
    command = [str(word) for word in words]
    return subprocess.run(command, cwd=folder, check=True, text=True, capture_output=True).stdout


def reachable(pieces: list[Piece], roots: Iterable[int]) -> set[int]:
    found = set(roots)
    waiting = list(found)
    while waiting:
        new = pieces[waiting.pop()].references - found
        found |= new
        waiting += new
    return found


class Toolchain:
    def __init__(self, target: str) -> None:
        self.prefix, flags = TOOLCHAINS[target]
        self.gcc = [self.prefix + "gcc", *flags.split()]

    def compile(self, source: Path, result: Path, *flags: str) -> None:
        output_of(*self.gcc, *COMPILE_FLAGS.split(), *flags, source, "-o", result)

    def symbols(self, program: Path, *flags: str) -> list[tuple[int, str]]:
        lines = output_of(self.prefix + "nm", "--defined-only", *flags, program).splitlines()
        return [(int(line[:8], 16), line[11:]) for line in lines]

    def link(
        self, folder: Path, objects: list[Path], roots: list[str], weights: Iterable[str] = ()
    ) -> list[Piece]:
        """The pieces that the symbols in `roots` need, in the order of their addresses."""
        script = "".join(f"{name} = {WEIGHTS_ADDRESS};\n" for name in [*weights, *PROVIDED])
        (folder / "link.ld").write_text(f"{script}EXTERN({' '.join(roots)})\n{LINKER_SCRIPT}")
        linker_flags = "-Wl,--gc-sections,--emit-relocs,--strip-debug,-Map=link.map"
        flags = ["-lm", "-nostartfiles", "-T", "link.ld", linker_flags, "-o", "link.elf"]
        output_of(*self.gcc, *objects, *flags, folder=folder)
        output_of(
            self.prefix + "objcopy", "-Obinary", "-j.flash", "link.elf", "flash", folder=folder
        )
        flash = (folder / "flash").read_bytes()

        placed = (folder / "link.map").read_text().partition("\n.flash")[2].partition("\n.")[0]
        names = {
            int(address, 16): f"{section} {Path(origin).name}"
            for section, address, size, origin in MAP_ENTRY.findall(placed)
            if int(size, 16) != 0
        }
        starts = sorted(names)
        ends = [*starts[1:], START + len(flash)]
        pieces = [Piece(names[at], end - at) for at, end in zip(starts, ends, strict=False)]

        def piece_at(address: int) -> int | None:
            return bisect.bisect(starts, address) - 1 if 0 <= address - START < len(flash) else None

        for address, symbol in self.symbols(folder / "link.elf", "--demangle"):
            if (owner := piece_at(address)) is not None:
                pieces[owner].symbols.append(symbol)
        relocations = output_of(self.prefix + "readelf", "-rW", folder / "link.elf")
        for place, kind, value, sign, addend in RELOCATION.findall(relocations):
            if (user := piece_at(int(place, 16))) is None:
                continue
            address = int(value, 16) + int(sign + addend or "0", 16)
            if kind == "R_ARM_ABS32":  # Arm keeps the addend in the word itself.
                at = int(place, 16) - START
                address = int.from_bytes(flash[at : at + 4], "little")
            if (used := piece_at(address)) is not None:
                pieces[user].references.add(used)
        return pieces
