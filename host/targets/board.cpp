#include "targets/board.h"

#include <fmt/ranges.h>

#include "midge/error.h"

namespace midge::host {
namespace {

constexpr const char* kEsp32 =
    "The RAM is Arduino's limit for static data. For more, use PSRAM with --region, and for more "
    "flash a larger partition.";
constexpr const char* kEsp32s3 =
    "The RAM is the internal one, which code in IRAM shares. For more, use PSRAM with --region.";
constexpr const char* kTeensy =
    "Code and constants are copied to a RAM of 512 KiB unless they are FLASHMEM or PROGMEM. "
    "Declare the arena DMAMEM, which puts it in the other one.";

}  // namespace

const std::vector<Board>& all_boards() {
  // clang-format off
  static const std::vector<Board> boards = {
      // Name           Title                         Target           MHz  RAM      Flash
      {"nano33ble",     "Arduino Nano 33 BLE",        "cortex-m4",      64, 261'632,   983'040},
      {"nano33iot",     "Arduino Nano 33 IoT",        "cortex-m0plus",  48,  32'768,   253'952},
      {"nano-esp32",    "Arduino Nano ESP32",         "esp32s3",       240, 341'760, 3'145'728, kEsp32s3},
      {"uno-r4",        "Arduino Uno R4",             "cortex-m4",      48,  23'296,   245'760,
       "Arduino's core keeps the rest of the 32 KiB of RAM for its heap and stack."},
      {"portenta-h7",   "Arduino Portenta H7",        "cortex-m7",     480, 523'624,   786'432,
       "The flash is for the default split between its two cores."},
      {"nicla-vision",  "Arduino Nicla Vision",       "cortex-m7",     480, 523'624, 1'835'008},
      {"giga-r1",       "Arduino Giga R1",            "cortex-m7",     480, 523'624, 1'835'008},
      {"pico",          "Raspberry Pi Pico",          "cortex-m0plus", 125, 262'144, 2'097'152},
      {"pico2",         "Raspberry Pi Pico 2",        "cortex-m33",    150, 524'288, 4'194'304},
      {"esp32",         "ESP32 DevKit",               "esp32",         240, 124'580, 1'310'720, kEsp32},
      {"esp32s3",       "ESP32-S3 DevKit",            "esp32s3",       240, 341'760, 1'310'720, kEsp32s3},
      {"esp32c3",       "ESP32-C3 DevKit",            "rv32imc",       160, 321'296, 1'310'720},
      {"xiao-nrf52840", "Seeed XIAO nRF52840",        "cortex-m4",      64, 237'568,   811'008},
      {"xiao-esp32s3",  "Seeed XIAO ESP32S3",         "esp32s3",       240, 341'760, 3'342'336, kEsp32s3},
      {"wio-terminal",  "Seeed Wio Terminal",         "cortex-m4",     120, 196'608,   507'904},
      {"teensy40",      "Teensy 4.0",                 "cortex-m7",     600, 524'288, 2'031'616, kTeensy},
      {"teensy41",      "Teensy 4.1",                 "cortex-m7",     600, 524'288, 8'126'464, kTeensy},
      {"nucleo-f401re", "ST NUCLEO-F401RE",           "cortex-m4",      84,  98'304,   524'288},
      {"nucleo-l4r5zi", "ST NUCLEO-L4R5ZI",           "cortex-m4",     120, 655'360, 2'097'152},
      {"nucleo-u575zi", "ST NUCLEO-U575ZI-Q",         "cortex-m33",    160, 786'432, 2'097'152},
      {"nucleo-h743zi", "ST NUCLEO-H743ZI",           "cortex-m7",     480, 524'288, 2'097'152},
      {"nrf5340-dk",    "Nordic nRF5340 DK",          "cortex-m33",     64, 458'752, 1'048'576,
       "If the firmware raises the clock to 128 MHz, add --clock 128."},
  };
  // clang-format on
  return boards;
}

Words board_names() {
  Words names;
  for (const Board& board : all_boards()) names.emplace_back(board.name);
  return names;
}

const Board& find_board(std::string_view name) {
  for (const Board& board : all_boards()) {
    if (board.name == name) return board;
  }
  throw Error(
      fmt::format("there is no board '{}'; choose from {}", name, fmt::join(board_names(), ", ")));
}

}  // namespace midge::host
