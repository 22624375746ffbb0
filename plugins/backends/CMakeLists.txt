include(libtorch.cmake)
add_subdirectory(aten)

# All of SAM but its image encoder.
add_library(sam_common STATIC
  sam_common/answers.cpp
  sam_common/mask_decoder.cpp
  sam_common/prompt_encoder.cpp
  sam_common/segmenter.cpp
  sam_common/tensor_names.cpp
  sam_common/two_way_transformer.cpp)
target_link_libraries(sam_common PUBLIC editgauge_aten)

# The tests also link the model, to run it on devices of their own making.
add_library(sam2_model OBJECT
  sam2/architecture.cpp
  sam2/hiera.cpp
  sam2/model_config.cpp
  sam2/neck.cpp
  sam2/patch_embedding.cpp
  sam2/tensor_names.cpp
  sam2/windows.cpp)
target_link_libraries(sam2_model PUBLIC sam_common PRIVATE yaml-cpp::yaml-cpp)
set_target_properties(sam_common sam2_model PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

editgauge_ship_plugin(sam2_backend plugins MANIFEST sam2/manifest.yaml SOURCES sam2/backend.cpp)
target_link_libraries(sam2_backend PRIVATE sam2_model)

editgauge_ship_plugin(sam1_backend plugins
  MANIFEST sam1/manifest.yaml
  SOURCES sam1/architecture.cpp sam1/attention.cpp sam1/backend.cpp sam1/encoder.cpp sam1/tensor_names.cpp)
target_link_libraries(sam1_backend PRIVATE sam_common)

editgauge_ship_plugin(vit_backend plugins
  MANIFEST vit/manifest.yaml
  SOURCES vit/architecture.cpp vit/backend.cpp vit/block.cpp vit/tensor_names.cpp vit/transformer.cpp)
editgauge_ship_plugin(lpips_backend plugins MANIFEST lpips/manifest.yaml SOURCES lpips/backbones.cpp lpips/backend.cpp)
target_link_libraries(vit_backend PRIVATE editgauge_aten)
target_link_libraries(lpips_backend PRIVATE editgauge_aten editgauge_plugin_common)
foreach(target sam_common sam2_model sam1_backend vit_backend)
  target_precompile_headers(${target} PRIVATE aten/aten.hpp)
endforeach()
