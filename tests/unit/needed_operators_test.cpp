#include "program/needed_operators.h"

#include <gtest/gtest.h>

#include "midge/loader/catalog.h"
#include "sources/source_tree.h"

namespace midge::host {
namespace {

// Firmware for an emulated board is built from these files alone.
TEST(NeededOperators, EveryOperatorHasItsSourceFile) {
  const SourceTree tree;
  for (const CatalogRow& row : catalog()) {
    NeededOperator needed;
    needed.stem = row.name;
    EXPECT_TRUE(tree.contains(sources_of({needed}).at(0))) << row.name;
  }
}

}  // namespace
}  // namespace midge::host
