// Runs every variant of a portable kernel over seeded cases. A family describes one case:
//
//   class ScaleCase {
//     using Portable = Scale;
//     explicit ScaleCase(Random& random);       // Draws it.
//     bool portable_is_right();                 // Against real-number arithmetic.
//     template <class Kernel> bool passes();    // Against the portable kernel, within guards.
//     const Params& params();
//     template <class Kernel> bool suits();     // Only if Kernel::accepts(params()) cannot say.
//   };
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/compare.h"
#include "harness/memory.h"
#include "harness/random.h"
#include "midge/kernels/core/cpu.h"
#include "midge/kernels/targets/variants.h"

#if MIDGE_TEST_HOSTED
#include <signal.h>
#endif

// A board has no command line, so these stand in for `TEST [ONLY [CASES [SEED]]]`.
#ifndef MIDGE_TEST_ONLY
#define MIDGE_TEST_ONLY ""  // Part of the name of a family or of a variant.
#endif
#ifndef MIDGE_TEST_CASES
#define MIDGE_TEST_CASES 0  // For each family; 0 is the family's own number.
#endif
#ifndef MIDGE_TEST_SEED
#define MIDGE_TEST_SEED 1  // That of the first case. The next has the next seed.
#endif
// These two shorten the everyday sweeps; see emulated_sweeps.cmake.
#ifndef MIDGE_TEST_PERCENT
#define MIDGE_TEST_PERCENT 100  // Of each family's own number of cases.
#endif
#ifndef MIDGE_TEST_SCALAR
#define MIDGE_TEST_SCALAR 1  // Whether to try the variants in plain C++, which every target has.
#endif

namespace midge::test {

struct Name {
  char text[120];
};

template <class Type>
Name name_of() {
  Name name = {};
  size_t length = 0;
  for (const char* at = strstr(__PRETTY_FUNCTION__, "Type = ") + 7; *at != ']' && *at != ';';) {
    if (strncmp(at, "midge::", 7) == 0) {
      at += 7;
    } else {
      if (length + 1 < sizeof(name.text)) name.text[length++] = *at;
      ++at;
    }
  }
  return name;
}

class Sweeps {
 public:
  Sweeps([[maybe_unused]] int argc, [[maybe_unused]] char** argv) {
#if MIDGE_TEST_HOSTED
    if (argc > 1) only_ = argv[1];
    if (argc > 2) cases_ = atoi(argv[2]);
    if (argc > 3) first_seed_ = atoi(argv[3]);
    setvbuf(stdout, nullptr, _IONBF, 0);
    signal(SIGSEGV, report_fault);
    signal(SIGBUS, report_fault);
#endif
  }

  template <class Case>
  void run(const char* family, int32_t usual_cases) {
    Tally tallies[kMostVariants] = {};
    const bool whole_family = strstr(family, only_) != nullptr;
    int chosen = 0;
    each_variant<Case>(tallies, [&](auto tag, Tally& tally) {
      using Kernel = typename decltype(tag)::Is;
      const Name name = name_of<Kernel>();
      if (!whole_family && strstr(name.text, only_) == nullptr) return;
      tally.runs = native_isas().has(Kernel::kIsa);
      chosen += tally.runs ? 1 : 0;
      if (!tally.runs) printf("skipped %s: %s: this CPU cannot run it\n", family, name.text);
      matched_ = true;
    });
    if (!whole_family && chosen == 0) return;
    matched_ = true;

    const int32_t cases = cases_ > 0 ? cases_ : usual_cases * MIDGE_TEST_PERCENT / 100;
    // An emulated board is slow at real numbers, so it spends its time on the variants.
    const int32_t portable_cases = !whole_family ? 0 : kHosted ? cases : lesser<int32_t>(cases, 20);
    Tally portable = {true, false, 0};
    for (int32_t i = 0; i < (chosen > 0 ? cases : portable_cases); ++i) {
      Random random(first_seed_ + i);
      Case c(random);
      current = {family, first_seed_ + i, nullptr, &c,
                 [](void* it) { print_line("params", static_cast<Case*>(it)->params()); }};
      if (i < portable_cases) {
        attempt<typename Case::Portable>(portable, [&] { return c.portable_is_right(); });
      }
      each_variant<Case>(tallies, [&](auto tag, Tally& tally) {
        using Kernel = typename decltype(tag)::Is;
        if (!tally.runs || !suits<Kernel>(c, 0)) return;
        attempt<Kernel>(tally, [&] { return c.template passes<Kernel>(); });
      });
      current = {};
    }

    if (whole_family) summarise(family, "portable", portable, portable_cases);
    each_variant<Case>(tallies, [&](auto tag, Tally& tally) {
      if (tally.runs) summarise(family, name_of<typename decltype(tag)::Is>().text, tally, cases);
    });
  }

  int exit_status() const {
    if (!matched_) printf("FAILED: no family or variant has \"%s\" in its name\n", only_);
    return matched_ && !failed_ ? 0 : 1;
  }

 private:
  static constexpr int kMostVariants = 32;
  // A variant that accepts fewer cases than one in this many is not being tested.
  static constexpr int32_t kRarest = 100;

  struct Tally {
    bool runs;
    bool failed;
    int32_t accepted;
  };

  // What is running, for the report of a failure or a fault.
  struct Current {
    const char* family;
    int32_t seed;
    Name (*kernel)();
    void* test_case;
    void (*print_params)(void* test_case);
  };
  static inline Current current;

  static void report_failure() {
    if (current.kernel == nullptr) return;
    current.print_params(current.test_case);
    printf("FAILED %s: %s: seed %ld\n", current.family, current.kernel().text,
           static_cast<long>(current.seed));
  }
  static void report_fault(int /*signal*/) {
    printf("  an access fell on a guard page\n");
    report_failure();
    _Exit(1);
  }

  template <class Kernel, class Case>
  static auto suits(const Case& c, int /*preferred*/) -> decltype(c.template suits<Kernel>()) {
    return c.template suits<Kernel>();
  }
  template <class Kernel, class Case>
  static bool suits(const Case& c, char /*fallback*/) {
    return Kernel::accepts(c.params());
  }

  template <class Case, class Visit>
  static void each_variant(Tally* tally, Visit visit) {
    visit_variants<typename Case::Portable>(kBuiltIsas, [&](auto tag) {
      constexpr Isa kIsa = decltype(tag)::Is::kIsa;
      if constexpr (kBuiltIsas.has(kIsa) && (MIDGE_TEST_SCALAR || kIsa != Isa::kScalar))
        visit(tag, *tally++);
      return false;
    });
  }

  template <class Kernel, class Check>
  void attempt(Tally& tally, Check check) {
    if (tally.failed) return;
    current.kernel = name_of<Kernel>;
    ++tally.accepted;
    if (check()) return;
    report_failure();
    tally.failed = failed_ = true;
  }

  void summarise(const char* family, const char* kernel, const Tally& tally, int32_t cases) {
    if (tally.failed) return;
    const bool enough = tally.accepted >= cases / kRarest;
    printf("%s %s: %s: %ld of %ld cases\n", enough ? "ok" : "FAILED, too few cases:", family,
           kernel, static_cast<long>(tally.accepted), static_cast<long>(cases));
    failed_ |= !enough;
  }

  const char* only_ = MIDGE_TEST_ONLY;
  int32_t cases_ = MIDGE_TEST_CASES;
  int32_t first_seed_ = MIDGE_TEST_SEED;
  bool matched_ = false;
  bool failed_ = false;
};

}  // namespace midge::test
