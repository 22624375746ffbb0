cmake_minimum_required(VERSION 3.25)
project(editgauge VERSION 0.1.0 DESCRIPTION "Scores image edits" LANGUAGES CXX)

option(EDITGAUGE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(EDITGAUGE_BUILD_FUZZERS "Link the fuzzers, which needs Clang" OFF)
option(EDITGAUGE_BUILD_BACKENDS "Build the model back ends, which need LibTorch" ON)
option(EDITGAUGE_BUILD_PYTHON "Build the Python package, which needs nanobind" OFF)
option(EDITGAUGE_UNITY_BUILD "Compile each folder as one unit, which takes half the time" ON)
option(EDITGAUGE_REQUIRE_CUDA "Fail unless the code for GPUs can be linked" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The build tree has the shape of an installation: core finds the plugins from where its own library is.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# Structs are filled by designated initialisers, which leave fields out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
# In a unit of several sources, GCC takes each for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
add_link_options(LINKER:--as-needed)

find_package(Threads REQUIRED)
find_package(OpenCV 4.5 REQUIRED COMPONENTS core features2d imgproc imgcodecs)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)  # Its name in Debian 12 and Ubuntu 22.04.
endif()

# An installation finds its own libraries relative to itself, and the others where the build found them. CMake leaves
# out the folder of the compiler's own libraries, and in a conda environment all of them are there.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
if(EXISTS ${OpenCV_INSTALL_PATH}/conda-meta)
  list(APPEND CMAKE_BUILD_RPATH ${OpenCV_INSTALL_PATH}/lib)
  list(APPEND CMAKE_INSTALL_RPATH ${OpenCV_INSTALL_PATH}/lib)
endif()

# Installs a target into `folder`, from where `way_to_lib` leads to editgauge's libraries.
function(editgauge_install target folder way_to_lib)
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH $ORIGIN/${way_to_lib} ${CMAKE_INSTALL_RPATH})
  install(TARGETS ${target} DESTINATION ${folder})
endfunction()

include(core/cmake/add_plugin.cmake)
include(core/cmake/embed.cmake)
include(core/cmake/layers.cmake)
add_subdirectory(core)
add_subdirectory(plugins)
if(EDITGAUGE_BUILD_PYTHON)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
  find_package(nanobind 2.4 CONFIG REQUIRED HINTS ${Python_SITELIB}/nanobind/cmake)
  set(editgauge_interpreter ${Python_EXECUTABLE})
  set(editgauge_packages lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
  add_subdirectory(tools/python)
endif()
add_subdirectory(tools/cli)
include(core/cmake/package.cmake)
if(EDITGAUGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools/dev/bench)
endif()
