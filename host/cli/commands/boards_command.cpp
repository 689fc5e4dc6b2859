#include <fmt/core.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/table.h"
#include "targets/board.h"

namespace midge::host {
namespace {

class BoardsCommand final : public Command {
 public:
  Usage usage() override {
    return {"boards",
            "List the boards that --board knows",
            {{"--json", &json_, "Print the list as JSON"}},
            {"midge boards --json"}};
  }

  int run() override {
    Json list = Json::array();
    std::vector<TableRow> rows = {
        {"--board", "", "target", "MHz", "RAM", "usable", "flash", "usable"}};
    for (const Board& board : all_boards()) {
      rows.push_back({board.name, board.title, board.target_name, std::to_string(board.megahertz),
                      grouped(board.ram_bytes), grouped(board.usable_ram()),
                      grouped(board.flash_bytes), grouped(board.usable_flash())});
      list.push_back({{"name", board.name},
                      {"title", board.title},
                      {"target", board.target_name},
                      {"megahertz", board.megahertz},
                      {"ram_bytes", board.ram_bytes},
                      {"usable_ram_bytes", board.usable_ram()},
                      {"flash_bytes", board.flash_bytes},
                      {"usable_flash_bytes", board.usable_flash()}});
    }
    if (json_) {
      print_json({{"boards", list}, {"targets", target_names()}});
    } else {
      fmt::print(
          "{}\nA model may take the usable bytes, and the rest is left for your program. --ram and "
          "--flash change that.\nFor any other board, give --target, --clock, --ram and --flash.\n",
          format_table("<<<>>>>>", rows));
    }
    return kExitSuccess;
  }

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> boards_command() { return std::make_unique<BoardsCommand>(); }

}  // namespace midge::host
