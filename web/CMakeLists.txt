# The midge command as WebAssembly, and midge.html, the page that holds it.
target_sources(midge_runner PRIVATE no_processes.cpp)
# worker.js makes an instance for each command, puts the model in its file system and calls main().
target_link_options(midge PRIVATE
  -sMODULARIZE -sEXPORT_NAME=createMidge -sENVIRONMENT=worker -sINVOKE_RUN=0
  -sEXPORTED_RUNTIME_METHODS=FS,callMain -sDYNAMIC_EXECUTION=0
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB)
# The code is optimised already. A higher level here runs Binaryen, and conda-forge's is too old.
target_link_options(midge PRIVATE -O1 -g0 -Wno-version-check)

find_package(Python REQUIRED COMPONENTS Interpreter)
set(page ${PROJECT_BINARY_DIR}/midge.html)
add_custom_command(OUTPUT ${page}
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/assemble.py ${PROJECT_BINARY_DIR} ${page}
  DEPENDS midge assemble.py command.js page.css page.html page.js worker.js
    ../LICENSE ../examples/digits/model.tflite ${PROJECT_BINARY_DIR}/THIRD_PARTY_NOTICES.txt
  VERBATIM)
add_custom_target(midge_page ALL DEPENDS ${page})
