add_custom_target(editgauge_plugins)

# As editgauge_add_plugin, for a plugin that is installed with the program, in lib/editgauge/KIND.
function(editgauge_ship_plugin name kind)
  editgauge_add_plugin(${name} ${ARGN} FOLDER ${PROJECT_BINARY_DIR}/lib/editgauge/${kind})
  add_dependencies(editgauge_plugins ${name})
  editgauge_install(${name} lib/editgauge/${kind} ../..)
  install(FILES ${PROJECT_BINARY_DIR}/lib/editgauge/${kind}/${name}.backends.yaml DESTINATION lib/editgauge/${kind} OPTIONAL)
endfunction()

editgauge_ship_plugin(pixel_pipe plugins SOURCES pixel/pixel_pipe.cpp)
editgauge_ship_plugin(sam_pipe plugins
  SOURCES sam/aggregate.cpp sam/measures.cpp sam/metrics.cpp sam/presence.cpp sam/sam_pipe.cpp sam/zoom.cpp)
editgauge_ship_plugin(grabcut_backend plugins SOURCES backends/grabcut/backend.cpp)
editgauge_ship_plugin(fake_backend testing SOURCES backends/fake/backend.cpp)

if(EDITGAUGE_BUILD_BACKENDS)
  add_subdirectory(backends)
endif()
