add_executable(model_timer model_timer.cpp)
set_target_properties(model_timer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(model_timer PRIVATE editgauge::sdk editgauge_internal Threads::Threads)
add_dependencies(model_timer editgauge_plugins)
