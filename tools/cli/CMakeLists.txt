find_package(CLI11 2.1 REQUIRED)

add_executable(editgauge
  batches.cpp cache.cpp check.cpp common.cpp compare.cpp completion.cpp export.cpp
  fetch.cpp gate_options.cpp main.cpp merge.cpp new_plugin.cpp objects.cpp pipes.cpp
  report.cpp run.cpp schema.cpp score.cpp segmenter_eval.cpp terminal.cpp worker.cpp)
target_link_libraries(editgauge PRIVATE editgauge::sdk editgauge_internal CLI11::CLI11)
target_precompile_headers(editgauge PRIVATE <CLI/CLI.hpp> <fmt/format.h> <nlohmann/json.hpp> <opencv2/core.hpp>)
add_dependencies(editgauge editgauge_plugins)
editgauge_install(editgauge bin ../lib)

foreach(shell bash fish zsh)
  editgauge_embed(editgauge editgauge.${shell} ${CMAKE_CURRENT_SOURCE_DIR}/completion/editgauge.${shell})
endforeach()
install(FILES completion/editgauge.bash DESTINATION share/bash-completion/completions RENAME editgauge)
install(FILES completion/editgauge.fish DESTINATION share/fish/vendor_completions.d)
install(FILES completion/editgauge.zsh DESTINATION share/zsh/site-functions RENAME _editgauge)
