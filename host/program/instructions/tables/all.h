// Written by scripts/instruction_rates/refit.py.
#pragma once

#include "program/instructions/tables/cortex_m0plus.h"
#include "program/instructions/tables/cortex_m4.h"
#include "program/instructions/tables/cortex_m55.h"
#include "program/instructions/tables/esp32.h"
#include "program/instructions/tables/esp32s3.h"
#include "program/instructions/tables/generic.h"
#include "program/instructions/tables/rv32imc.h"

// clang-format off
namespace midge::host::rates {

const RateTable* const kAll[] = {
    &generic::kTable,
    &cortex_m0plus::kTable,
    &cortex_m4::kTable,
    &cortex_m55::kTable,
    &rv32imc::kTable,
    &esp32::kTable,
    &esp32s3::kTable,
};

}  // namespace midge::host::rates
// clang-format on
