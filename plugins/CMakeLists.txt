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
  SOURCES common/presence.cpp sam/aggregate.cpp sam/measures.cpp sam/metrics.cpp sam/sam_pipe.cpp sam/zoom.cpp)
editgauge_ship_plugin(objects_pipe plugins
  SOURCES common/presence.cpp objects/census.cpp objects/objects_pipe.cpp objects/second_look.cpp objects/tally.cpp
          objects/traces.cpp)
editgauge_ship_plugin(ssim_pipe plugins SOURCES ssim/lightness.cpp ssim/ssim.cpp ssim/ssim_pipe.cpp)
# Whatever the build type: its loops are left to the compiler to vectorise.
set_source_files_properties(ssim/ssim.cpp PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")
editgauge_ship_plugin(lpips_pipe plugins SOURCES lpips/lpips_pipe.cpp lpips/weights.cpp)
editgauge_ship_plugin(dino_pipe plugins SOURCES tokens/dino_pipe.cpp tokens/token_pipe.cpp)
editgauge_ship_plugin(clip_pipe plugins SOURCES tokens/clip_pipe.cpp tokens/token_pipe.cpp tokens/transport.cpp)
editgauge_ship_plugin(grabcut_backend plugins SOURCES backends/grabcut/backend.cpp)
editgauge_ship_plugin(fake_backend testing SOURCES backends/fake/backend.cpp)

add_library(editgauge_plugin_common INTERFACE)
target_include_directories(editgauge_plugin_common INTERFACE .)
foreach(plugin pixel_pipe sam_pipe objects_pipe ssim_pipe lpips_pipe fake_backend)
  target_link_libraries(${plugin} PRIVATE editgauge_plugin_common)
endforeach()

if(EDITGAUGE_BUILD_BACKENDS)
  add_subdirectory(backends)
endif()
