#include "missing_operators.h"

#include <string.h>

#include "midge/base/numeric.h"
#include "midge/loader/catalog.h"
#include "midge/loader/missing.h"
#include "registration.h"

namespace midge::tflm {
namespace {

// Each entry's name, then its method's. One string saves a table of pointers.
#define MIDGE_TFLM_BUILTIN(method, name, entry) #entry "\0" #method "\0"
#define MIDGE_TFLM_NAMED MIDGE_TFLM_BUILTIN
#define MIDGE_TFLM_CUSTOM MIDGE_TFLM_BUILTIN
#define MIDGE_TFLM_SIGNAL MIDGE_TFLM_BUILTIN
#define MIDGE_TFLM_DRIVEN MIDGE_TFLM_BUILTIN
constexpr char kMethods[] =
#include "midge_tflm/methods.def"
    ;

// Such as "Conv2D"; null if TFLM has no Add method for the operator.
const char* method_for(const CatalogRow& row) {
  for (const char* entry = kMethods; *entry != '\0';) {
    const char* method = entry + strlen(entry) + 1;
    if (strcmp(entry, row.name) == 0) return method;
    entry = method + strlen(method) + 1;
  }
  return nullptr;
}

enum class Fix { kAddMethod, kAllOpsResolver, kNone };

Fix fix_for(Requirement needed) {
  const CatalogRow* row = find_in_catalog(needed.id);
  if (row == nullptr || !row->handles(needed.scheme)) return Fix::kNone;
  return method_for(*row) != nullptr ? Fix::kAddMethod : Fix::kAllOpsResolver;
}

// Writes `heading` if any missing operator has this fix, and visits each of them once.
template <class Visit>
bool list_missing(const tflite::MicroOpResolver& resolver, const Model& model, Fix fix,
                  const char* heading, TextWriter& out, Visit visit) {
  bool any = false;
  OperatorId previous = 0;
  for (Requirements all(model); all.next();) {
    const Requirement needed = all.current();
    if (meets(find_in(resolver, needed.id), needed) || fix_for(needed) != fix) continue;
    if (any && compare(previous, needed.id) == 0) continue;
    out << (any ? "" : heading) << "  ";
    visit(needed);
    any = true;
    previous = needed.id;
  }
  return any;
}

int32_t count_found(const tflite::MicroOpResolver& resolver, const Model& model) {
  int32_t count = 0;
  OperatorId previous = -1;
  for (Requirements all(model); all.next(); previous = all.current().id) {
    const OperatorId id = all.current().id;
    if (compare(previous, id) != 0 && find_in(resolver, id) != nullptr) ++count;
  }
  return count;
}

}  // namespace

const TFLMRegistration* find_in(const tflite::MicroOpResolver& resolver, OperatorId id) {
  const TFLMRegistration* found =
      id.custom_name != nullptr ? resolver.FindOp(id.custom_name)
                                : resolver.FindOp(static_cast<tflite::BuiltinOperator>(id.code));
  return found != nullptr && found->invoke != nullptr ? found : nullptr;
}

bool lacks_operators(const tflite::MicroOpResolver& resolver, const Model& model) {
  for (Requirements all(model); all.next();) {
    if (!meets(find_in(resolver, all.current().id), all.current())) return true;
  }
  return false;
}

void explain_lacking_operators(const tflite::MicroOpResolver& resolver, const Model& model,
                               TextWriter& out) {
  // A subclass has no length of its own to give.
  int32_t size =
      greater(static_cast<int32_t>(resolver.GetRegistrationLength()), count_found(resolver, model));
  const auto give_line = [&](Requirement needed) {
    out << "resolver.Add" << method_for(*find_in_catalog(needed.id)) << "();  // "
        << operator_name(needed.id) << note_on(needed.id);
    if (find_in(resolver, needed.id) == nullptr) {
      ++size;
    } else {
      out << ", in place of the call whose argument leaves out " << scheme_name(needed.scheme);
    }
    out << "\n";
  };
  if (list_missing(resolver, model, Fix::kAddMethod,
                   "The model needs operators that the resolver lacks. Add these lines:\n", out,
                   give_line)) {
    out << "and declare the resolver as tflite::MicroMutableOpResolver<" << size << ">.\n";
  }

  list_missing(resolver, model, Fix::kAllOpsResolver,
               "These operators have no Add method. Use tflite::AllOpsResolver, or midge's own "
               "API:\n",
               out, [&](Requirement needed) { out << operator_name(needed.id) << "\n"; });

  if (list_missing(resolver, model, Fix::kNone,
                   "The model needs operators that midge does not have:\n", out,
                   [&](Requirement needed) { explain_unavailable(needed, out); })) {
    out << "If you have a kernel for one, pass it to resolver.AddCustom() or AddBuiltin().\n";
  }
}

}  // namespace midge::tflm
