idf_component_register(SRCS main.c PRIV_REQUIRES esp_timer)

set(MODEL ${CMAKE_CURRENT_LIST_DIR}/../../keywords/model.tflite CACHE FILEPATH "The model to test")
find_program(MIDGE_COMMAND midge)
if(NOT MIDGE_COMMAND)
  message(FATAL_ERROR "Put the midge command on the PATH, or set MIDGE_COMMAND")
endif()

if(CONFIG_IDF_TARGET_ESP32 OR CONFIG_IDF_TARGET_ESP32S3)
  set(chip ${CONFIG_IDF_TARGET})
elseif(CONFIG_IDF_TARGET_ARCH_RISCV)
  set(chip rv32imc)
else()
  set(chip generic)
endif()

set(net ${CMAKE_CURRENT_BINARY_DIR}/net)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${MODEL})
execute_process(COMMAND ${MIDGE_COMMAND} compile ${MODEL} --target ${chip} -o ${net}
  RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "midge could not compile ${MODEL}")
endif()

# As the component's own sources, they find sdkconfig.h, which tells the kernels their chip.
target_sources(${COMPONENT_LIB} PRIVATE ${net}/net.cpp ${net}/net_constants.c ${net}/net_self_test.cpp)
target_include_directories(${COMPONENT_LIB} PRIVATE ${net})
target_compile_options(${COMPONENT_LIB} PRIVATE -O2)
