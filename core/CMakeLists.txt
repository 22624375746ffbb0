find_path(BOOST_INCLUDE_DIR boost/dll/shared_library.hpp REQUIRED)

# The headers that nearly every source parses. GCC needs a copy for -O1, and one for the higher levels.
foreach(target editgauge_precompiled editgauge_precompiled_quick)
  add_library(${target} OBJECT cmake/precompiled.cpp)
  target_link_libraries(${target} PRIVATE opencv_core opencv_imgproc fmt::fmt nlohmann_json::nlohmann_json)
  target_precompile_headers(${target} PRIVATE cmake/precompiled.hpp)
endforeach()
target_compile_options(editgauge_precompiled_quick PRIVATE $<$<CONFIG:Release>:-O1>)

# From the bottom up. docs/develop/architecture.md has the picture.
foreach(layer base sdk data engine analysis apps)
  add_subdirectory(${layer})
endforeach()

# What plugins and programs link.
add_library(editgauge_public INTERFACE)
target_link_libraries(editgauge_public INTERFACE editgauge_evaluator editgauge_core)
set_target_properties(editgauge_public PROPERTIES EXPORT_NAME sdk)
add_library(editgauge::sdk ALIAS editgauge_public)
install(TARGETS editgauge_public EXPORT editgauge-targets)
install(DIRECTORY base/include/ sdk/include/ DESTINATION include)
