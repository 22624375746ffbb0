include(libtorch.cmake)

# The layers, weights and device handling that back ends share. With them, this is all the code that sees LibTorch.
add_library(editgauge_aten SHARED
  aten/device_thread.cpp aten/layers.cpp aten/morton.cpp aten/placement.cpp aten/products.cpp aten/weights.cpp)
target_include_directories(editgauge_aten PUBLIC .)
target_link_libraries(editgauge_aten PUBLIC editgauge::sdk editgauge_libtorch Threads::Threads)
target_precompile_headers(editgauge_aten PUBLIC aten/aten.hpp)
editgauge_install(editgauge_aten lib .)

editgauge_ship_plugin(sam2_backend plugins
  MANIFEST sam2/manifest.yaml
  SOURCES
    sam2/architecture.cpp
    sam2/backend.cpp
    sam2/hiera.cpp
    sam2/mask_decoder.cpp
    sam2/model_config.cpp
    sam2/neck.cpp
    sam2/prompt_encoder.cpp
    sam2/segmenter.cpp
    sam2/tensor_names.cpp
    sam2/two_way_transformer.cpp
    sam2/windows.cpp)
target_link_libraries(sam2_backend PRIVATE editgauge_aten yaml-cpp::yaml-cpp)
