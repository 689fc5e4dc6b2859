"""The ESP-IDF component and the Zephyr module, with stand-ins for those projects' commands."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.cases import ROOT
from tests.integration.commands import cmake_build, cmake_configure, run

pytestmark = pytest.mark.packaging

# Both projects name an older standard for everything, before a library's own options.
PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(application LANGUAGES CXX)
add_compile_options(-std=c++11 -Os)
add_library(library STATIC)
"""
ESP_IDF = """
function(idf_component_register)
  cmake_parse_arguments("" "" "" "SRCS;INCLUDE_DIRS" ${ARGN})
  target_sources(library PRIVATE ${_SRCS})
  target_include_directories(library PUBLIC ${_INCLUDE_DIRS})
endfunction()
set(ESP_PLATFORM 1)
set(COMPONENT_LIB library)
set(COMPONENT_DIR ${MIDGE})
set(CONFIG_COMPILER_OPTIMIZATION_DEBUG y)
include(${MIDGE}/CMakeLists.txt)
"""
ZEPHYR = """
macro(zephyr_library_named name)
endmacro()
macro(zephyr_compile_definitions_ifdef)
endmacro()
macro(zephyr_include_directories)
  target_include_directories(library PUBLIC ${ARGV})
endmacro()
macro(zephyr_library_sources)
  target_sources(library PRIVATE ${ARGV})
endmacro()
macro(zephyr_library_compile_options)
  target_compile_options(library PRIVATE ${ARGV})
endmacro()
set(CONFIG_MIDGE y)
set(CONFIG_MIDGE_FAST_KERNELS y)
include(${MIDGE}/zephyr/CMakeLists.txt)
"""


def commands_of(project, build, **variables):
    cmake_configure(project, build, CMAKE_EXPORT_COMPILE_COMMANDS="ON", **variables)
    entries = json.loads((build / "compile_commands.json").read_text())
    return {Path(entry["file"]): entry["command"] for entry in entries}


@pytest.mark.parametrize("system", [ESP_IDF, ZEPHYR], ids=["esp-idf", "zephyr"])
def test_it_has_the_libraries_sources_and_options(tmp_path, system):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT + system)
    commands = commands_of(tmp_path, tmp_path / "build", MIDGE=ROOT)
    libraries = commands_of(ROOT, tmp_path / "libraries", MIDGE_TOOLS="OFF")
    assert set(commands) == {file for file in libraries if ROOT / "device" in file.parents}
    for file, command in commands.items():
        assert re.findall(r"-std=\S+", command)[-1] == "-std=gnu++17"
        assert re.findall(r" -O\w", command)[-1] == (
            " -O2" if file.is_relative_to(ROOT / "device/midge/ops") else " -Os"
        )
        assert "-ffp-contract=off" in command
    command = commands[ROOT / "device/tflm/interpreter.cpp"]
    subprocess.run(f"{command} -fsyntax-only", shell=True, cwd=tmp_path / "build", check=True)


ESP_IDF_APPLICATION = """
cmake_minimum_required(VERSION 3.21)
project(application LANGUAGES C CXX)
function(idf_component_register)
  cmake_parse_arguments("" "" "" "SRCS;PRIV_REQUIRES" ${ARGN})
  add_executable(${COMPONENT_LIB} ${_SRCS} ${CMAKE_SOURCE_DIR}/start.c)
endfunction()
set(COMPONENT_LIB application)
include_directories(.)
add_compile_options(-Wall -Wextra -Werror)
add_subdirectory(${MIDGE}/examples/esp_idf/main main)
"""
ESP_IDF_FILES = {
    "CMakeLists.txt": ESP_IDF_APPLICATION,
    "start.c": "void app_main(void);\nint main(void) { app_main(); }\n",
    "esp_timer.h": "static long now;\n#define esp_timer_get_time() (now += 250)\n",
    "esp_heap_caps.h": """#include <stdlib.h>
        #define heap_caps_aligned_alloc(alignment, size, caps) aligned_alloc(alignment, size)
        #define heap_caps_free free
    """,
}


def test_the_esp_idf_example_tests_and_times_its_model(midge, tmp_path):
    for name, text in ESP_IDF_FILES.items():
        (tmp_path / name).write_text(text)
    cmake_build(tmp_path, tmp_path / "build", MIDGE=ROOT, MIDGE_COMMAND=midge)
    output = run(tmp_path / "build/main/application")
    assert output == "The self-test passed.\nOne inference took 250 microseconds.\n"


def test_the_manifests_name_this_version_and_files_that_exist(midge):
    component = yaml.safe_load((ROOT / "idf_component.yml").read_text())
    assert component["version"] in run(midge, "--version").split()
    assert all(any(ROOT.glob(pattern)) for pattern in component["files"]["include"])
    module = yaml.safe_load((ROOT / "zephyr/module.yml").read_text())["build"]
    assert (ROOT / module["cmake"] / "CMakeLists.txt").is_file()
    assert (ROOT / module["kconfig"]).is_file()
