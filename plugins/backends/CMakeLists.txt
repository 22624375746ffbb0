include(libtorch.cmake)
add_subdirectory(aten)

# All of SAM but its image encoder.
add_library(sam_common STATIC)
editgauge_sources(sam_common sam_common)
target_link_libraries(sam_common PUBLIC editgauge_aten)

# The tests also link the model, to run it on devices of their own making.
file(GLOB sam2_sources CONFIGURE_DEPENDS sam2/*.cpp)
list(FILTER sam2_sources EXCLUDE REGEX /backend.cpp$)
add_library(sam2_model OBJECT ${sam2_sources})
target_link_libraries(sam2_model PUBLIC sam_common PRIVATE yaml-cpp::yaml-cpp)
set_target_properties(sam_common sam2_model PROPERTIES CXX_VISIBILITY_PRESET hidden UNITY_BUILD ${EDITGAUGE_UNITY_BUILD})
editgauge_ship_plugin(sam2_backend plugins MANIFEST sam2/manifest.yaml SOURCES sam2/backend.cpp)
target_link_libraries(sam2_backend PRIVATE sam2_model)

foreach(model sam1 vit lpips)
  file(GLOB sources CONFIGURE_DEPENDS ${model}/*.cpp)
  editgauge_ship_plugin(${model}_backend plugins MANIFEST ${model}/manifest.yaml SOURCES ${sources})
  target_link_libraries(${model}_backend PRIVATE editgauge_aten)
endforeach()
target_link_libraries(sam1_backend PRIVATE sam_common)

foreach(target sam_common sam2_model sam2_backend sam1_backend vit_backend lpips_backend)
  target_precompile_headers(${target} REUSE_FROM editgauge_aten_precompiled)
endforeach()
