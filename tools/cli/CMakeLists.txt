find_package(CLI11 2.3 REQUIRED)

add_executable(editgauge
  cache.cpp check.cpp common.cpp compare.cpp fetch.cpp gate_options.cpp main.cpp pipes.cpp report.cpp run.cpp score.cpp
  terminal.cpp)
target_link_libraries(editgauge PRIVATE editgauge::sdk editgauge_internal CLI11::CLI11)
target_precompile_headers(editgauge PRIVATE <CLI/CLI.hpp> <fmt/format.h> <nlohmann/json.hpp> <opencv2/core.hpp>)
add_dependencies(editgauge editgauge_plugins)

# `score` works without a config by carrying this one.
editgauge_embed(editgauge default_config ${PROJECT_SOURCE_DIR}/configs/sam-iou-tiny.yaml)
