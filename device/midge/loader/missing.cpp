#include "midge/loader/missing.h"

#include <string.h>

#include "midge/loader/catalog.h"
#include "midge/model/builtin.h"

namespace midge {
namespace {

constexpr const char* kStringAdvice =
    "midge has no string or hash table operators. Do the text processing outside the model, and "
    "convert the part that takes numbers.";

const char* advice_for_custom(const char* name) {
  if (strstr(name, "TensorList") != nullptr) {
    return "midge runs only the Flex TensorList operators in docs/operators.md, on lists of a "
           "fixed length. Give the TensorArray its final size, and use read(), write(), unstack() "
           "and stack() on it.";
  }
  if (strncmp(name, "Flex", 4) == 0) {
    return "a TensorFlow (Flex) operator, and not one of those in docs/operators.md. Convert with "
           "only tf.lite.OpsSet.TFLITE_BUILTINS in supported_ops, and rewrite the layers that the "
           "converter then names.";
  }
  if (strcmp(name, "edgetpu-custom-op") == 0) {
    return "code for an Edge TPU. Attach one with --delegate libedgetpu.so.1 or load_delegate(), "
           "or use the model from before edgetpu_compiler.";
  }
  return "a custom operator. Convert without allow_custom_ops to see which layer makes it and "
         "replace that, or write it yourself: see docs/adding-an-operator.md.";
}

void list_schemes(const CatalogRow& row, TextWriter& out) {
  const char* separator = "";
  for (int bit = 0; bit < static_cast<int>(Scheme::kAny); ++bit) {
    if (!row.lists(static_cast<Scheme>(bit))) continue;
    out << separator << scheme_name(static_cast<Scheme>(bit));
    separator = ", ";
  }
}

// Calls visit(requirement, row) for what is missing; the row is null unless midge has an entry.
template <class Visit>
void for_each_missing(const Model& model, Span<const Operator> operators,
                      const PlacementHooks* placement, Visit visit) {
  Requirement previous = {-1, Scheme::kAny};
  for (Requirements all(model); all.next();) {
    const Requirement needed = all.current();
    if (find_operator(operators, needed) != nullptr) continue;
    if (placement != nullptr && placement->covers(*placement, needed)) continue;
    const CatalogRow* row = find_in_catalog(needed.id);
    // Only a typed operator has something new to say for a second type.
    const bool repeats =
        compare(previous.id, needed.id) == 0 && (row == nullptr || !row->is_typed());
    previous = needed;
    if (!repeats) visit(needed, row != nullptr && row->handles(needed.scheme) ? row : nullptr);
  }
}

}  // namespace

const char* note_on(OperatorId id) {
  return compare(id, "ethos-u") == 0 ? ", which also needs Arm's Ethos-U core driver" : "";
}

void explain_unavailable(Requirement requirement, TextWriter& out) {
  const OperatorId id = requirement.id;
  const char* name = operator_name(id);
  const CatalogRow* row = find_in_catalog(id);
  out << Untrusted{name} << ": ";
  if (requirement.scheme == static_cast<Scheme>(Type::kString) && strncmp(name, "Flex", 4) != 0) {
    out << kStringAdvice;
  } else if (row != nullptr) {
    out << "not for " << scheme_name(requirement.scheme) << ". Convert the layer to one of: ";
    list_schemes(*row, out);
    out << ".";
  } else if (id.custom_name != nullptr) {
    out << advice_for_custom(name);
  } else if (builtin_name(id.code) == nullptr) {
    out << "builtin operator " << id.code
        << " is newer than this midge. Update midge, or convert with an older converter.";
  } else {
    out << (strncmp(name, "HASHTABLE", 9) == 0
                ? kStringAdvice
                : "replace the layer that makes it, or write it yourself: see "
                  "docs/adding-an-operator.md.");
  }
  out << "\n";
}

void explain_missing_operators(const Model& model, Span<const Operator> operators, TextWriter& out,
                               const PlacementHooks* placement) {
  const char* heading =
      "The model needs operators that midge has, but this program did not link. Add these lines "
      "to the list that you pass to load():\n";
  for_each_missing(model, operators, placement, [&](Requirement needed, const CatalogRow* row) {
    if (row == nullptr) return;
    out << heading << "  midge::ops::" << row->name;
    if (row->is_typed()) out << "_" << scheme_name(needed.scheme);
    out << ",  // " << operator_name(needed.id) << note_on(needed.id) << "\n";
    heading = "";
  });

  heading = "The model needs operators that midge does not have:\n";
  for_each_missing(model, operators, placement, [&](Requirement needed, const CatalogRow* row) {
    if (row != nullptr) return;
    out << heading << "  ";
    explain_unavailable(needed, out);
    heading = "";
  });
}

}  // namespace midge
