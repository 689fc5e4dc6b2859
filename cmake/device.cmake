# What goes on a chip, for the build systems that make libraries of their own.
get_filename_component(midge_device "${CMAKE_CURRENT_LIST_DIR}/../device" ABSOLUTE)
file(GLOB_RECURSE midge_sources "${midge_device}/midge/*.cpp" "${midge_device}/tflm/*.cpp")
file(GLOB_RECURSE midge_kernel_sources "${midge_device}/midge/ops/*.cpp")
set(midge_include_folders "${midge_device}" "${midge_device}/tflm/include")
# A fused multiply-add rounds once instead of twice, which would make results differ by chip.
set(midge_options -std=gnu++17 -ffp-contract=off)
