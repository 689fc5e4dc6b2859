"""On a Cortex-M4, the device library needs nothing of C++'s run time and no RAM of its own."""

import re

import pytest

from tests.integration import cortex_m4
from tests.integration.commands import run

pytestmark = pytest.mark.cross

FLAGS = cortex_m4.FLAGS
# Patterns for the lines of `nm --demangle`.
FORBIDDEN = {
    "heap": r" _?(malloc|calloc|realloc|free|sbrk)(_r)?$| operator (new|delete)",
    "exceptions": r" (__cxa_throw|__gxx_personality|_Unwind_)",
    "RTTI": r" (typeinfo for|__dynamic_cast)",
    "static constructor": r" (_GLOBAL__sub_I|__cxa_guard|__cxa_atexit|__aeabi_atexit)",
}


def offences(binary, own_objects):
    """What `binary` must not have. The C library's errno is writable, but is not our object."""
    symbols = run("arm-none-eabi-nm", "--demangle", binary).splitlines()
    found = {kind: [s for s in symbols if re.search(bad, s)] for kind, bad in FORBIDDEN.items()}
    # By section, since nm gives a template's statics the same letter whether writable or not.
    sections = run("arm-none-eabi-size", "-A", *own_objects)
    found["writable global"] = re.findall(r"(?m)^(\.t?(?:data|bss)\S*) +[1-9]", sections)
    return {kind: names for kind, names in found.items() if names}


def test_the_library_is_freestanding(tmp_path):
    library = cortex_m4.build_folder() / "device/libmidge_runtime.a"
    firmware = tmp_path / "firmware.elf"
    # gcc leaves libstdc++ out, and no system call is defined, so a need for either fails here.
    everything = ["-Wl,--whole-archive", library, "-Wl,--no-whole-archive", "-lm"]
    run("arm-none-eabi-gcc", *FLAGS, "-nostartfiles", "-Wl,-e,0", *everything, "-o", firmware)
    assert "midge::Interpreter::invoke" in run("arm-none-eabi-nm", "--demangle", firmware)
    assert offences(firmware, [library]) == {}


@pytest.mark.parametrize(
    ("kind", "source"),
    [
        ("heap", "int* f() { return new int; }"),
        ("heap", "void* f() { return __builtin_malloc(4); }"),
        ("exceptions", "void f() { throw 1; }"),
        ("RTTI", "struct A { virtual void f(); }; void A::f() {}"),
        ("static constructor", "int f(); extern const int x = f();"),
        ("writable global", "inline int f() { static int n; return ++n; } int g() { return f(); }"),
    ],
)
def test_an_offence_is_noticed(tmp_path, kind, source):
    offender = tmp_path / "offender.o"
    run("arm-none-eabi-g++", *FLAGS, "-c", "-o", offender, "-xc++", "-", stdin=source)
    assert kind in offences(offender, [offender])
