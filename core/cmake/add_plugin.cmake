# editgauge_add_plugin(NAME SOURCES file... [TEST file...] [MANIFEST file] [FOLDER folder])
#
# Builds NAME.so into FOLDER, by default the current build folder. A manifest is copied beside it. The TEST files become
# the program and the CTest test NAME_test, in which EDITGAUGE_PLUGIN_FOLDER is that folder.
function(editgauge_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "MANIFEST;FOLDER" "SOURCES;TEST")
  if(plugin_UNPARSED_ARGUMENTS OR NOT plugin_SOURCES)
    message(FATAL_ERROR "Write editgauge_add_plugin(${name} SOURCES file... [TEST file...])")
  endif()
  if(NOT plugin_FOLDER)
    set(plugin_FOLDER ${CMAKE_CURRENT_BINARY_DIR})
  endif()

  add_library(${name} MODULE ${plugin_SOURCES})
  target_link_libraries(${name} PRIVATE editgauge::sdk)
  # Cached scores are keyed by the libraries that a plugin needs, so it names only those.
  target_link_options(${name} PRIVATE LINKER:--as-needed)
  # Without a build type, a plugin would be slow for no reason that its author could see.
  target_compile_options(${name} PRIVATE $<$<CONFIG:>:-O2>)
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    LIBRARY_OUTPUT_DIRECTORY $<1:${plugin_FOLDER}>)
  if(plugin_MANIFEST)
    configure_file(${plugin_MANIFEST} ${plugin_FOLDER}/${name}.backends.yaml COPYONLY)
  endif()

  if(plugin_TEST)
    add_executable(${name}_test ${plugin_TEST})
    target_link_libraries(${name}_test PRIVATE editgauge::sdk)
    target_compile_definitions(${name}_test PRIVATE EDITGAUGE_PLUGIN_FOLDER="${plugin_FOLDER}")
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(${name}_test ${name})
    add_test(NAME ${name}_test COMMAND ${name}_test)
    # An earlier copy of the plugin may be on that path.
    set_tests_properties(${name}_test PROPERTIES ENVIRONMENT EDITGAUGE_PLUGIN_PATH=)
  endif()
endfunction()
