find_package(CLI11 2.1 REQUIRED)

# A library, since the Python package holds the program too.
editgauge_layer(editgauge_commands QUICK FOLDERS commands USES editgauge_apps editgauge::sdk)
target_link_libraries(editgauge_commands PRIVATE CLI11::CLI11)
set_source_files_properties(commands/to_python.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "EDITGAUGE_PYTHON=\"${editgauge_interpreter}\";EDITGAUGE_PYTHON_PACKAGES=\"${editgauge_packages}\"")

add_executable(editgauge main.cpp)
target_link_libraries(editgauge PRIVATE editgauge_commands)
editgauge_install(editgauge bin ../lib)

foreach(shell bash fish zsh)
  editgauge_embed(editgauge_commands editgauge.${shell} ${CMAKE_CURRENT_SOURCE_DIR}/completion/editgauge.${shell})
endforeach()
install(FILES completion/editgauge.bash DESTINATION share/bash-completion/completions RENAME editgauge)
install(FILES completion/editgauge.fish DESTINATION share/fish/vendor_completions.d)
install(FILES completion/editgauge.zsh DESTINATION share/zsh/site-functions RENAME _editgauge)
