add_custom_target(editgauge_plugins)

# As editgauge_add_plugin, for a plugin that is installed with the program, in lib/editgauge/KIND.
function(editgauge_ship_plugin name kind)
  editgauge_add_plugin(${name} ${ARGN} FOLDER ${PROJECT_BINARY_DIR}/lib/editgauge/${kind})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${EDITGAUGE_UNITY_BUILD} DEFINE_SYMBOL "")
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/plugins)
  add_dependencies(editgauge_plugins ${name})
  editgauge_install(${name} lib/editgauge/${kind} ../..)
  install(FILES ${PROJECT_BINARY_DIR}/lib/editgauge/${kind}/${name}.backends.yaml DESTINATION lib/editgauge/${kind} OPTIONAL)
endfunction()

# One that needs no LibTorch. Its sources are patterns.
function(editgauge_ship_light_plugin name kind)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  editgauge_ship_plugin(${name} ${kind} SOURCES ${sources})
  target_precompile_headers(${name} REUSE_FROM editgauge_precompiled)
endfunction()

editgauge_ship_light_plugin(pixel_pipe plugins pipes/pixel/*.cpp)
editgauge_ship_light_plugin(sam_pipe plugins common/presence.cpp pipes/sam/*.cpp)
editgauge_ship_light_plugin(objects_pipe plugins common/presence.cpp pipes/objects/*.cpp)
editgauge_ship_light_plugin(ssim_pipe plugins pipes/ssim/*.cpp)
# Whatever the build type: its loops are left to the compiler to vectorise.
set_source_files_properties(pipes/ssim/ssim.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast" SKIP_PRECOMPILE_HEADERS ON)
editgauge_ship_light_plugin(lpips_pipe plugins pipes/lpips/*.cpp)
editgauge_ship_light_plugin(dino_pipe plugins pipes/tokens/dino_pipe.cpp pipes/tokens/token_pipe.cpp)
editgauge_ship_light_plugin(clip_pipe plugins pipes/tokens/clip_pipe.cpp pipes/tokens/t*.cpp)
editgauge_ship_light_plugin(drift_pipe plugins pipes/drift/*.cpp)
editgauge_ship_light_plugin(align_preparer plugins common/grounding.cpp common/english/*.cpp preparers/align/*.cpp)
target_link_libraries(align_preparer PRIVATE opencv_features2d)
editgauge_ship_light_plugin(ground_preparer plugins common/grounding.cpp common/english/*.cpp preparers/ground/*.cpp)
editgauge_ship_light_plugin(parser_grounder_preparer plugins
  common/grounding.cpp common/prompt_file.cpp preparers/parser_grounder/*.cpp)
target_link_libraries(parser_grounder_preparer PRIVATE yaml-cpp::yaml-cpp)
foreach(prompt parse ground)
  editgauge_embed(parser_grounder_preparer ${prompt}.yaml ${CMAKE_CURRENT_SOURCE_DIR}/preparers/parser_grounder/${prompt}.yaml)
endforeach()
editgauge_ship_light_plugin(grabcut_backend plugins backends/grabcut/*.cpp)
editgauge_ship_light_plugin(fake_backend testing backends/fake/*.cpp)

if(EDITGAUGE_BUILD_BACKENDS)
  add_subdirectory(backends)
endif()
