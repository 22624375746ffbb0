find_package(CLI11 2.1 REQUIRED)

add_executable(editgauge)
editgauge_sources(editgauge .)
target_link_libraries(editgauge PRIVATE editgauge_apps editgauge::sdk CLI11::CLI11)
target_compile_options(editgauge PRIVATE $<$<CONFIG:Release>:-O1>)
editgauge_install(editgauge bin ../lib)

foreach(shell bash fish zsh)
  editgauge_embed(editgauge editgauge.${shell} ${CMAKE_CURRENT_SOURCE_DIR}/completion/editgauge.${shell})
endforeach()
install(FILES completion/editgauge.bash DESTINATION share/bash-completion/completions RENAME editgauge)
install(FILES completion/editgauge.fish DESTINATION share/fish/vendor_completions.d)
install(FILES completion/editgauge.zsh DESTINATION share/zsh/site-functions RENAME _editgauge)
