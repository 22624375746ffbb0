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

# The towers that DINO, CLIP, SigLIP and OWL-ViT are made of.
find_package(ICU REQUIRED COMPONENTS uc)
file(GLOB vit_sources CONFIGURE_DEPENDS vit/*.cpp)
list(FILTER vit_sources EXCLUDE REGEX /backend.cpp$)
add_library(vit_common STATIC ${vit_sources})
target_include_directories(vit_common PRIVATE ..)
target_link_libraries(vit_common PUBLIC editgauge_aten ICU::uc)
set_target_properties(vit_common PROPERTIES
  CXX_VISIBILITY_PRESET hidden UNITY_BUILD ${EDITGAUGE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
editgauge_ship_plugin(vit_backend plugins MANIFEST vit/manifest.yaml SOURCES vit/backend.cpp)
target_link_libraries(vit_backend PRIVATE vit_common)

foreach(target sam_common sam2_model sam2_backend vit_common vit_backend)
  target_precompile_headers(${target} REUSE_FROM editgauge_aten_precompiled)
endforeach()

# The sources of one folder, linked with what follows its name.
function(editgauge_ship_backend model)
  file(GLOB sources CONFIGURE_DEPENDS ${model}/*.cpp)
  editgauge_ship_plugin(${model}_backend plugins MANIFEST ${model}/manifest.yaml SOURCES ${sources})
  target_link_libraries(${model}_backend PRIVATE ${ARGN})
  target_precompile_headers(${model}_backend REUSE_FROM editgauge_aten_precompiled)
endfunction()

editgauge_ship_backend(sam1 sam_common)
editgauge_ship_backend(lpips editgauge_aten)
editgauge_ship_backend(owlvit vit_common)

find_library(SENTENCEPIECE_LIBRARY sentencepiece)
if(SENTENCEPIECE_LIBRARY)
  editgauge_ship_backend(siglip vit_common ${SENTENCEPIECE_LIBRARY})
else()
  message(WARNING "SentencePiece was not found, so the back end for SigLIP is left out")
endif()
