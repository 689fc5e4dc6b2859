#include "sources/source_tree.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/file.h"

namespace midge::host {
namespace {

using testing::ElementsAre;

SourceTree example() {
  SourceTree tree;
  tree.add("app/main.cpp",
           "#include <stdint.h>\n#include \"beside.h\"\n// #include \"lib/unused.h\"\n");
  tree.add("app/beside.h", "#if 0\n#include <lib/used.h>\n#endif\n");
  tree.add("lib/used.h", "#include \"../app/beside.h\"");
  tree.add("lib/used.cpp", "#include \"lib/private.h\"\n");
  tree.add("lib/private.h", "");
  tree.add("lib/unused.h", "");
  return tree;
}

TEST(SourceTree, ClosureFollowsIncludesThroughConditionsAndCycles) {
  EXPECT_THAT(example().closure({"app/main.cpp"}),
              ElementsAre("app/beside.h", "app/main.cpp", "lib/used.h"));
}

TEST(SourceTree, LinkClosureAddsEachHeadersDefinitions) {
  EXPECT_THAT(
      example().link_closure({"app/main.cpp"}),
      ElementsAre("app/beside.h", "app/main.cpp", "lib/private.h", "lib/used.cpp", "lib/used.h"));
}

TEST(SourceTree, HoldsTheDeviceSourcesByteForByte) {
  const Path device = Path(MIDGE_TEST_MODELS) / "../../device";
  const SourceTree tree;
  const std::vector<std::string> paths = tree.paths_under("midge/");
  EXPECT_THAT(paths, testing::Contains("midge/interpreter.h"));
  for (const std::string& path : paths)
    EXPECT_EQ(tree.text(path), read_file(device / path)) << path;
}

}  // namespace
}  // namespace midge::host
