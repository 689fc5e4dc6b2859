#include "midge/loader/schema_check.h"

#include "midge/loader/loader.h"
#include "midge/model/option_tables.h"

namespace midge {
namespace {

// How many fields each options table has, by its number. Four bits each, since all firmware has it.
class OptionCounts {
 public:
  static constexpr uint8_t kUnchecked = 15;

  constexpr OptionCounts() {
    // Only an operator that the user writes can read the StableHLO tables that are not described.
    for (int number = OptionTable::kSecondUnion + 1; number < kTables; ++number) {
      if (number != kDilate) set(number, kUnchecked);
    }
    for (const OptionTable* table : option_tables::kAll) {
      int count = 0;
      for (const OptionField& field : table->fields) {
        if (field.kind != OptionKind::kNone) count = greater(count, field.number + 1);
      }
      set(table->number, count);
    }
  }

  // midge knows no field of a table that is newer than itself.
  constexpr uint8_t operator[](int number) const {
    return number < kTables ? pairs_[number / 2] >> number % 2 * 4 & 15 : 0;
  }

 private:
  static constexpr int kDilate = OptionTable::kSecondUnion + 18;  // It has no fields.
  static constexpr int kTables = OptionTable::kSecondUnion + 24;

  constexpr void set(int number, int count) {
    const int shift = number % 2 * 4;
    pairs_[number / 2] =
        static_cast<uint8_t>((pairs_[number / 2] & ~(15 << shift)) | count << shift);
  }

  uint8_t pairs_[kTables / 2] = {};
};

constexpr OptionCounts kOptionCounts;

constexpr OptionField kQuantSpec = option_tables::kFullyConnected.fields[5];

// A writer may leave room for a field without storing it.
MIDGE_NOINLINE Status find_newer_field(Loader& loader, Table table, KnownFields known, int count) {
  for (int field = known.count; field < count; ++field) {
    MIDGE_REQUIRE(!table.has(field),
                  loader.fail(Problem::kNewerField, -1, static_cast<int>(known.table), field));
  }
  return Status::kOk;
}

}  // namespace

MIDGE_NOINLINE Status check_fields(Loader& loader, Table table, KnownFields known) {
  const int count = table.field_count();
  return count <= known.count ? Status::kOk : find_newer_field(loader, table, known, count);
}

Status check_fields(Loader& loader, const Tables& tables, KnownFields known) {
  for (int32_t i = 0; i < tables.size(); ++i) MIDGE_TRY(check_fields(loader, tables[i], known));
  return Status::kOk;
}

Status check_tensor(Loader& loader, StoredTensor stored, int32_t index) {
  const Quantization quantization = stored.quantization();
  // Most end with their zero points, and a load is quicker for not looking further.
  constexpr int kPlainFields = 4;
  if (quantization.table.field_count() > kPlainFields) {
    const Quantization::Details details = quantization.details();
    MIDGE_REQUIRE(details == Quantization::kPlain ||
                      (details == Quantization::kBlockwise && quantization.scales().empty()),
                  loader.fail(Problem::kQuantizationDetails, index));
    MIDGE_TRY(check_fields(loader, quantization.table, known_fields::kQuantization));
  }
  return check_fields(loader, stored.table, known_fields::kTensor);
}

Status check_operator(Loader& loader, StoredOperator stored, Table options) {
  if (const int stored_count = options.field_count(); stored_count > 0) {
    int number = stored.first_options_type();
    if (number == 0) number = OptionTable::kSecondUnion + stored.second_options_type();
    MIDGE_REQUIRE(number != option_tables::kFullyConnected.number ||
                      stored_count <= kQuantSpec.number ||
                      options.vector<uint8_t>(kQuantSpec.number).empty(),
                  loader.fail(Problem::kQuantSpec));
    const uint8_t count = kOptionCounts[number];
    if (count != OptionCounts::kUnchecked) {
      MIDGE_TRY(check_fields(loader, options, {SchemaTable::kOptions, count}));
    }
  }
  return check_fields(loader, stored.table, known_fields::kOperator);
}

}  // namespace midge
