# What an installation has beside the programs and libraries. The build folder gets the same, so it can stand for one.
include(CMakePackageConfigHelpers)

set(package lib/cmake/editgauge)
configure_file(core/cmake/editgauge-config.cmake.in ${package}/editgauge-config.cmake @ONLY)
configure_file(core/cmake/add_plugin.cmake ${package}/add_plugin.cmake COPYONLY)
# Source that was written against one release builds against every later one.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/editgauge-config-version.cmake COMPATIBILITY AnyNewerVersion)
foreach(file editgauge-config editgauge-config-version add_plugin)
  install(FILES ${PROJECT_BINARY_DIR}/${package}/${file}.cmake DESTINATION ${package})
endforeach()
export(EXPORT editgauge-targets NAMESPACE editgauge:: FILE ${PROJECT_BINARY_DIR}/${package}/editgauge-targets.cmake)
install(EXPORT editgauge-targets NAMESPACE editgauge:: DESTINATION ${package})

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/editgauge)
foreach(folder configs plugins/example plugins/example_preparer plugins/example_python
               plugins/example_python_preparer plugins/backends/grabcut)
  cmake_path(GET folder FILENAME name)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/editgauge/${name} SYMBOLIC)
  install(DIRECTORY ${folder} DESTINATION share/editgauge PATTERN __pycache__ EXCLUDE)
endforeach()
install(DIRECTORY docs/ DESTINATION share/doc/editgauge)
install(FILES CHANGELOG.md LICENSE DESTINATION share/doc/editgauge)
