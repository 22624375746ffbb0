include(libtorch.cmake)
add_subdirectory(aten)

# The tests also link the model, to run it on devices of their own making.
add_library(sam2_model OBJECT
  sam2/answers.cpp
  sam2/architecture.cpp
  sam2/hiera.cpp
  sam2/mask_decoder.cpp
  sam2/model_config.cpp
  sam2/neck.cpp
  sam2/patch_embedding.cpp
  sam2/prompt_encoder.cpp
  sam2/segmenter.cpp
  sam2/tensor_names.cpp
  sam2/two_way_transformer.cpp
  sam2/windows.cpp)
set_target_properties(sam2_model PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(sam2_model PUBLIC editgauge_aten PRIVATE yaml-cpp::yaml-cpp)
target_precompile_headers(sam2_model PRIVATE aten/aten.hpp)

editgauge_ship_plugin(sam2_backend plugins MANIFEST sam2/manifest.yaml SOURCES sam2/backend.cpp)
target_link_libraries(sam2_backend PRIVATE sam2_model)

editgauge_ship_plugin(vit_backend plugins
  MANIFEST vit/manifest.yaml
  SOURCES vit/architecture.cpp vit/backend.cpp vit/block.cpp vit/tensor_names.cpp vit/transformer.cpp)
editgauge_ship_plugin(lpips_backend plugins MANIFEST lpips/manifest.yaml SOURCES lpips/backbones.cpp lpips/backend.cpp)
target_link_libraries(vit_backend PRIVATE editgauge_aten)
target_link_libraries(lpips_backend PRIVATE editgauge_aten editgauge_plugin_common)
target_precompile_headers(vit_backend PRIVATE aten/aten.hpp)
