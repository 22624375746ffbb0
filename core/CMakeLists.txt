find_package(CURL 7.87 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/dll/shared_library.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(editgauge_core SHARED
  config/bases.cpp
  config/bind.cpp
  config/config.cpp
  config/node.cpp
  config/override.cpp
  config/setting.cpp
  config/substitution.cpp
  config/yaml.cpp
  dataset/dataset.cpp
  dataset/row.cpp
  image/decode.cpp
  image/resize.cpp
  models/model_pool.cpp
  registry/declaration.cpp
  registry/library.cpp
  registry/manifest.cpp
  registry/registry.cpp
  results/pair_result.cpp
  results/run_writer.cpp
  results/summary.cpp
  results/table.cpp
  results/tally.cpp
  runner/entry.cpp
  runner/pipeline.cpp
  runner/run.cpp
  runner/sample.cpp
  sdk/context.cpp
  sdk/geometry.cpp
  sdk/image.cpp
  sdk/mask.cpp
  sdk/mask_processor.cpp
  sdk/options.cpp
  sdk/sam_segmentation_mixin.cpp
  sdk/score.cpp
  sdk/segmenter.cpp
  statistics/estimate.cpp
  support/files.cpp
  support/hash.cpp
  support/system.cpp
  support/text.cpp
  weights/checkpoint.cpp
  weights/http.cpp
  weights/hub.cpp
  weights/hub_id.cpp
  weights/model_files.cpp
  weights/pickle.cpp
  weights/safetensors.cpp
  weights/torch_checkpoint.cpp
  weights/zip.cpp)
set_target_properties(editgauge_core PROPERTIES OUTPUT_NAME editgauge)
target_compile_features(editgauge_core PUBLIC cxx_std_20)
target_compile_definitions(editgauge_core PRIVATE XXH_INLINE_ALL)
target_include_directories(editgauge_core PUBLIC include)
target_include_directories(editgauge_core SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(editgauge_core
  PUBLIC opencv_core opencv_imgproc fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE editgauge_internal opencv_imgcodecs yaml-cpp::yaml-cpp CURL::libcurl OpenSSL::Crypto ZLIB::ZLIB
          Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(editgauge_core PRIVATE <filesystem> <fmt/format.h> <nlohmann/json.hpp> <opencv2/core.hpp>)

# Plugins see include/ alone.
add_library(editgauge::sdk ALIAS editgauge_core)

# The command line and the tests also see the headers beside the sources, which are no promise to anyone.
add_library(editgauge_internal INTERFACE)
target_include_directories(editgauge_internal INTERFACE .)
target_compile_definitions(editgauge_internal INTERFACE EDITGAUGE_VERSION="${PROJECT_VERSION}")
