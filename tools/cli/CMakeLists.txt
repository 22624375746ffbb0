find_package(CLI11 2.3 REQUIRED)

# `score` works without a config by carrying this one.
set(default_config ${PROJECT_SOURCE_DIR}/configs/sam-iou-tiny.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${default_config})
file(READ ${default_config} default_config_text)
file(CONFIGURE OUTPUT default_config.inc CONTENT "R\"yaml(@default_config_text@)yaml\"\n" @ONLY)

add_executable(editgauge cache.cpp check.cpp common.cpp fetch.cpp main.cpp pipes.cpp run.cpp score.cpp terminal.cpp)
target_include_directories(editgauge PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(editgauge PRIVATE editgauge::sdk editgauge_internal CLI11::CLI11)
target_precompile_headers(editgauge PRIVATE <CLI/CLI.hpp> <fmt/format.h> <nlohmann/json.hpp> <opencv2/core.hpp>)
add_dependencies(editgauge editgauge_plugins)
