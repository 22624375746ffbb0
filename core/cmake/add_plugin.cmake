# The built-in plugins, which the program needs but does not link.
add_custom_target(editgauge_plugins)

# editgauge_add_plugin(NAME SOURCES file... [MANIFEST file] [FOLDER folder])
# Builds NAME.so into FOLDER, by default among the built-in plugins. A manifest is copied beside it.
function(editgauge_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "MANIFEST;FOLDER" "SOURCES")
  add_library(${name} MODULE ${plugin_SOURCES})
  if(NOT plugin_FOLDER)
    set(plugin_FOLDER ${EDITGAUGE_PLUGIN_FOLDER})
    add_dependencies(editgauge_plugins ${name})
  endif()
  target_link_libraries(${name} PRIVATE editgauge::sdk)
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY ${plugin_FOLDER})
  if(plugin_MANIFEST)
    configure_file(${plugin_MANIFEST} ${plugin_FOLDER}/${name}.backends.yaml COPYONLY)
  endif()
endfunction()
