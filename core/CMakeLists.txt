find_package(CURL 7.87 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Iconv REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_package(SQLite3 3.24 REQUIRED)
find_library(TURBOJPEG_LIBRARY turbojpeg REQUIRED)
find_path(TURBOJPEG_INCLUDE_DIR turbojpeg.h REQUIRED)
find_library(LCMS_LIBRARY lcms2 REQUIRED)
find_path(LCMS_INCLUDE_DIR lcms2.h REQUIRED)
find_package(libheif QUIET)
find_path(BOOST_INCLUDE_DIR boost/dll/shared_library.hpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(editgauge_core SHARED
  cache/cache.cpp
  cache/sqlite.cpp
  cache/store.cpp
  cache/upkeep.cpp
  check/check.cpp
  check/findings.cpp
  check/pairs.cpp
  cluster/batch_worker.cpp
  cluster/merge.cpp
  cluster/merger.cpp
  cluster/rank.cpp
  compare/account.cpp
  compare/as_json.cpp
  compare/as_junit.cpp
  compare/as_markdown.cpp
  compare/as_text.cpp
  compare/comparison.cpp
  compare/gate.cpp
  compare/join.cpp
  compare/ruler.cpp
  config/bases.cpp
  config/bind.cpp
  config/config.cpp
  config/keys.cpp
  config/node.cpp
  config/override.cpp
  config/schema.cpp
  config/setting.cpp
  config/shipped.cpp
  config/substitution.cpp
  config/yaml.cpp
  contract/contract.cpp
  contract/rules.cpp
  contract/testing.cpp
  dataset/box_convention.cpp
  dataset/csv.cpp
  dataset/dataset.cpp
  dataset/editors.cpp
  dataset/fields.cpp
  dataset/folder_layout.cpp
  dataset/image_folder.cpp
  dataset/json_rows.cpp
  dataset/packing.cpp
  dataset/pair.cpp
  dataset/row.cpp
  dataset/shards.cpp
  dataset/side_boxes.cpp
  dataset/suites/geditbench.cpp
  dataset/suites/imgedit.cpp
  dataset/suites/magicbrush.cpp
  dataset/suites/pie_bench.cpp
  dataset/suites/suite_file.cpp
  dataset/suites/suites.cpp
  dataset/table_rows.cpp
  export/coco.cpp
  export/geditbench.cpp
  export/leaderboard.cpp
  export/pie_bench.cpp
  grading/boundaries.cpp
  grading/clicks.cpp
  grading/contender.cpp
  grading/edge_map.cpp
  grading/edge_matching.cpp
  grading/grading.cpp
  grading/grid.cpp
  grading/journal.cpp
  grading/matching.cpp
  grading/page.cpp
  grading/polygon.cpp
  grading/precision_curve.cpp
  grading/protocols/edges.cpp
  grading/protocols/instances.cpp
  grading/protocols/objects.cpp
  grading/protocols/proposals.cpp
  grading/summary.cpp
  grading/tables.cpp
  grading/trial.cpp
  grading/truth.cpp
  image/change.cpp
  image/colour.cpp
  image/decode.cpp
  image/header.cpp
  image/heif.cpp
  image/jpeg.cpp
  image/mask_clues.cpp
  image/mask_image.cpp
  image/png.cpp
  image/raster.cpp
  image/unchanged.cpp
  models/model_pool.cpp
  objects/answer_store.cpp
  objects/config.cpp
  objects/decisions.cpp
  objects/forecast.cpp
  objects/lazy_segmenter.cpp
  objects/observations.cpp
  objects/outcomes.cpp
  objects/pictures.cpp
  objects/plan.cpp
  objects/propose.cpp
  objects/query.cpp
  objects/record.cpp
  objects/refinement.cpp
  objects/results.cpp
  objects/search.cpp
  objects/selection.cpp
  objects/workspace.cpp
  registry/code_digest.cpp
  registry/declaration.cpp
  registry/library.cpp
  registry/manifest.cpp
  registry/reference.cpp
  registry/registry.cpp
  report/exhibit.cpp
  report/figures.cpp
  report/gallery.cpp
  report/overlay.cpp
  report/page.cpp
  report/report.cpp
  report/roster.cpp
  report/selection.cpp
  report/sheet.cpp
  results/csv_layout.cpp
  results/file_set.cpp
  results/line_reader.cpp
  results/markdown.cpp
  results/pair_result.cpp
  results/profile_table.cpp
  results/run_folder.cpp
  results/stored_run.cpp
  results/summary.cpp
  results/table.cpp
  results/tally.cpp
  runner/entry.cpp
  runner/evaluator.cpp
  runner/flags.cpp
  runner/loader.cpp
  runner/pair_scorer.cpp
  runner/pipe_instance.cpp
  runner/pipeline.cpp
  runner/request.cpp
  runner/run.cpp
  runner/sample.cpp
  runner/supervisor.cpp
  runner/watch.cpp
  scaffold/scaffold.cpp
  sdk/context.cpp
  sdk/geometry.cpp
  sdk/image.cpp
  sdk/mask.cpp
  sdk/mask_processor.cpp
  sdk/object_finder.cpp
  sdk/options.cpp
  sdk/patch.cpp
  sdk/resize.cpp
  sdk/sam_segmentation_mixin.cpp
  sdk/score.cpp
  sdk/segmenter.cpp
  statistics/estimate.cpp
  statistics/jackknife.cpp
  statistics/significance.cpp
  support/child_process.cpp
  support/cores.cpp
  support/files.cpp
  support/hash.cpp
  support/installation.cpp
  support/json_text.cpp
  support/limits.cpp
  support/profile.cpp
  support/system.cpp
  support/text.cpp
  support/text_file.cpp
  support/unicode.cpp
  weights/checkpoint.cpp
  weights/download.cpp
  weights/http.cpp
  weights/hub.cpp
  weights/hub_id.cpp
  weights/model_files.cpp
  weights/old_torch_checkpoint.cpp
  weights/pickle.cpp
  weights/safetensors.cpp
  weights/state_dict.cpp
  weights/torch_checkpoint.cpp
  weights/torch_hub.cpp
  weights/zip.cpp)
set_target_properties(editgauge_core PROPERTIES OUTPUT_NAME editgauge EXPORT_NAME sdk)
target_compile_features(editgauge_core PUBLIC cxx_std_20)
target_compile_definitions(editgauge_core PRIVATE XXH_INLINE_ALL)
target_include_directories(editgauge_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(editgauge_core SYSTEM PRIVATE
  ${BOOST_INCLUDE_DIR} ${LCMS_INCLUDE_DIR} ${SQLite3_INCLUDE_DIRS} ${TURBOJPEG_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(editgauge_core
  PUBLIC opencv_core opencv_imgproc fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE editgauge_internal opencv_imgcodecs yaml-cpp::yaml-cpp CURL::libcurl OpenSSL::Crypto Iconv::Iconv ICU::uc
          pugixml::pugixml ZLIB::ZLIB ${LCMS_LIBRARY} ${SQLite3_LIBRARIES} ${TURBOJPEG_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
if(libheif_FOUND)
  target_link_libraries(editgauge_core PRIVATE heif)
  set_property(SOURCE image/heif.cpp PROPERTY COMPILE_DEFINITIONS EDITGAUGE_HAS_LIBHEIF)
else()
  message(WARNING "libheif was not found, so AVIF and HEIC images will be refused")
endif()
target_precompile_headers(editgauge_core PRIVATE <filesystem> <fmt/format.h> <nlohmann/json.hpp> <opencv2/core.hpp>)

set(assets ${CMAKE_CURRENT_SOURCE_DIR}/report/assets)
editgauge_embed(editgauge_core report.html ${assets}/page.html)
editgauge_embed(editgauge_core report.css ${assets}/report.css)
set(every_page ${assets}/dom.js ${assets}/charts.js)
editgauge_embed(editgauge_core report.js ${every_page} ${assets}/sections.js ${assets}/gallery.js ${assets}/main.js)
editgauge_embed(editgauge_core grading.js ${every_page} ${assets}/grading.js)

# Plugins see include/ alone.
add_library(editgauge::sdk ALIAS editgauge_core)
install(TARGETS editgauge_core EXPORT editgauge-targets DESTINATION lib INCLUDES DESTINATION include)
install(DIRECTORY include/ DESTINATION include)

# The command line and the tests also see the headers beside the sources, which are no promise to anyone.
add_library(editgauge_internal INTERFACE)
target_include_directories(editgauge_internal INTERFACE .)
target_compile_definitions(editgauge_internal INTERFACE EDITGAUGE_VERSION="${PROJECT_VERSION}")
