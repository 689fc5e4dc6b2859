"""The emulated boards: start-up, counting, and what becomes of a program that goes wrong."""

import subprocess

import pytest

pytestmark = pytest.mark.cross

BARE_METAL = ["cortex-m0plus", "cortex-m4", "cortex-m7", "cortex-m33", "cortex-m55", "rv32imc"]
BARE_METAL += ["esp32", "esp32s3"]
HEADERS = '#include <stdio.h>\n#include <stdlib.h>\n#include "firmware/board.h"\n'


@pytest.fixture
def run(midge, tmp_path):
    def run(target, code, *flags):
        source = tmp_path / "program.cpp"
        source.write_text(HEADERS + code)
        command = [midge.with_name("board_runner"), target, "-I", tmp_path, *flags, source]
        return subprocess.run(command, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("target", [*BARE_METAL, "generic", "aarch64", "host"])
def test_output_and_exit_status_are_passed_on(run, target):
    code = """
        const int constructed = atoi("5");
        int main() {
          volatile float half = 0.5f;
          volatile char* heap = static_cast<char*>(malloc(15 << 20));
          heap[(15 << 20) - 1] = 7;
          printf("%d %.2f %d", constructed, half * half, heap[(15 << 20) - 1]);
          return 3;
        }"""
    done = run(target, code)
    assert (done.stdout, done.stderr, done.returncode) == ("5 0.25 7", "", 3)


@pytest.mark.parametrize("target", BARE_METAL)
def test_the_counter_counts_instructions(run, target):
    code = r"""
        template <int kNops> [[gnu::noinline]] void nops() {
          asm volatile(".rept %c0\nnop\n.endr" :: "i"(kNops));
        }
        [[gnu::noinline]] int cost(void (*volatile work)()) {
          const uint64_t start = board::count();
          work();
          return board::count() - start;
        }
        int main() { printf("%d", cost(nops<1100>) - cost(nops<100>)); }"""
    assert run(target, code if "cortex" in target else code.replace("%c0", "%0")).stdout == "1000"


def test_the_count_goes_on_when_the_hardware_counter_wraps(run):
    code = r"""
        int main() {
          uint32_t turns = 1500000;
          const uint64_t start = board::count();
          asm volatile("1:\n.rept 998\nnop\n.endr\nsubs %0, #1\nbne 1b" : "+r"(turns) :: "cc");
          printf("%d", static_cast<int>((board::count() - start) / 1000));
        }"""
    assert run("cortex-m4", code).stdout == "1500000"


def test_an_instruction_that_traps_counts_as_one_and_can_end_a_loop(run):
    """The second loop is long enough for the counter to wrap."""
    code = r"""
        [[gnu::noinline]] int cost(int products, int turns) {
          const uint64_t start = board::count();
          int x = -3;
          asm volatile("loop %1, 1f\n nop\n mulsh %0, %0, %1\n 1:\n"
                       "loop %2, 2f\n .rept 50\n nop\n .endr\n 2:"
                       : "+&r"(x) : "r"(products), "r"(turns));
          return board::count() - start + (x + 1);
        }
        volatile int one = 1;
        int main() { printf("%d", cost(one + 3001, one + 20000000) - cost(one, one)); }"""
    assert run("esp32", code).stdout == str(2 * 3001 + 50 * 20000000)


def test_the_xtensa_boards_arithmetic_is_the_hosts(run):
    code = r"""
        #include <string.h>
        uint64_t seed = 1, hash = 0;
        uint64_t next() { return seed = seed * 6364136223846793005 + 1, seed ^ seed >> 29; }
        // Near 1, near either end of the range, or anywhere, and often with few digits.
        double draw() {
          uint64_t bits = next();
          const int kind = next() % 8;
          if (kind < 4) bits = (bits & 0x803fffffffffffff) | 0x3fc0000000000000;
          if (kind == 4) bits &= 0x801fffffffffffff;
          if (kind == 5) bits |= 0x7fe0000000000000;
          if (next() % 2 == 0) bits &= ~0ULL << next() % 64;
          double value;
          memcpy(&value, &bits, 8);
          return value;
        }
        template <class... Number> void mix(Number... numbers) {
          const double values[] = {static_cast<double>(numbers)...};
          for (const double value : values) {
            uint64_t bits = 1;
            if (value == value) memcpy(&bits, &value, 8);
            hash = (hash ^ bits ^ hash >> 32) * 1099511628211;
          }
        }
        int main() {
          for (int i = 0; i < 4000; ++i) {
            const double a = draw(), b = draw();
            const float x = a, y = b;
            const int64_t m = next(), n = m >> next() % 60 | 1;
            mix(a + b, a - b, a * b, a / b, x, x + y, x - y, x * y);
            mix(m / n, uint64_t(m) % n, int(m), unsigned(m), float(int(m)), float(unsigned(m)));
            if (a > 0 && a < 2) mix(int(a * -1e9), unsigned(a * 2e9), unsigned(x * 2e9f));
          }
          printf("%x", static_cast<unsigned>(hash >> 32));
        }"""
    expected = run("host", code).stdout
    assert expected
    assert run("esp32", code).stdout == expected


@pytest.mark.parametrize("target", BARE_METAL)
def test_a_fault_is_reported_with_its_function(run, target):
    code = """
        [[gnu::noinline]] void stray() { *reinterpret_cast<volatile int*>(0xf0000000) = 1; }
        int main() { stray(); }"""
    done = run(target, code)
    assert done.returncode == 1
    assert "an access to a bad address" in done.stderr
    assert "in stray()" in done.stderr


def test_unaligned_access_faults_only_where_the_chip_would(run):
    code = """
        alignas(4) char bytes[8];
        char* volatile odd = bytes + 1;
        int main() { return *reinterpret_cast<volatile int*>(odd); }"""
    assert "an unaligned access" in run("cortex-m0plus", code).stderr
    assert "an unaligned access" in run("esp32", code).stderr
    assert run("cortex-m4", code).returncode == 0


def test_a_hang_is_stopped(run):
    done = run("cortex-m4", 'int main() { for (;;) asm volatile(""); }', "--seconds", "1")
    assert done.returncode == 1
    assert "had not finished after 1 s" in done.stderr


def test_a_program_too_big_for_the_board_is_told_its_size(run):
    done = run("cortex-m4", "volatile char big[17 << 20]; int main() { return big[0]; }")
    assert done.returncode == 1
    assert "16 MiB" in done.stderr


def test_a_changed_header_is_not_served_from_the_cache(run, tmp_path):
    (tmp_path / "outer.h").write_text('#include "inner.h"\n')
    for value in (4, 5):
        (tmp_path / "inner.h").write_text(f"constexpr int kValue = {value};\n")
        done = run("cortex-m4", '#include "outer.h"\nint main() { return kValue; }')
        assert done.returncode == value
