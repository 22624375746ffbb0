find_package(doctest REQUIRED)
find_package(pugixml REQUIRED)
find_package(rapidcheck REQUIRED)
if(NOT TARGET Python::Interpreter)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
endif()
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
include(doctest)

add_library(test_support OBJECT support/helpers.cpp support/main.cpp)
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC editgauge::sdk editgauge_internal opencv_imgcodecs doctest::doctest Threads::Threads)
target_compile_definitions(test_support PUBLIC
  EDITGAUGE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  EDITGAUGE_FIXTURE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/fixtures"
  EDITGAUGE_PROGRAM="$<TARGET_FILE:editgauge>")
# The tests themselves do little work, and compile in half the time without the optimiser.
target_compile_options(test_support PUBLIC -O0)

add_executable(editgauge_tests
  core/cache_test.cpp
  core/checkpoint_test.cpp
  core/compare_test.cpp
  core/config_test.cpp
  core/cores_test.cpp
  core/dataset_test.cpp
  core/editors_test.cpp
  core/evaluator_test.cpp
  core/file_set_test.cpp
  core/flags_test.cpp
  core/geometry_test.cpp
  core/grading_test.cpp
  core/hub_test.cpp
  core/image_test.cpp
  core/mixin_test.cpp
  core/nulls_test.cpp
  core/objects_plan_test.cpp
  core/objects_selection_test.cpp
  core/options_test.cpp
  core/pairs_formats_test.cpp
  core/registry_test.cpp
  core/run_test.cpp
  core/shards_test.cpp
  core/statistics_test.cpp
  core/threads_test.cpp
  plugins/grabcut_test.cpp
  plugins/objects_pipe_test.cpp
  plugins/pixel_pipe_test.cpp
  plugins/sam_choices_test.cpp
  plugins/sam_pipe_test.cpp
  plugins/sam_zoom_test.cpp
  plugins/ssim_pipe_test.cpp
  plugins/token_pipes_test.cpp
  ../plugins/tokens/transport.cpp
  cli/check_test.cpp
  cli/cli_test.cpp
  cli/compare_test.cpp
  cli/contract_test.cpp
  cli/manual_test.cpp
  cli/merge_test.cpp
  cli/objects_test.cpp
  cli/objects_review_test.cpp
  cli/outsider_test.cpp
  cli/report_test.cpp
  cli/segmenter_eval_test.cpp
  cli/suites_test.cpp
  cli/survival_test.cpp)
set_target_properties(editgauge_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(editgauge_tests SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(editgauge_tests PRIVATE test_support pugixml::pugixml rapidcheck)
target_precompile_headers(editgauge_tests PRIVATE support/helpers.hpp <rapidcheck.h>)
add_dependencies(editgauge_tests editgauge)

# Each in a folder of its own, so that a test sees only the plugins that it asks for.
foreach(fixture blobs brush contract_breaker duplicate_key no_entry_point other_abi other_libtorch scripted_pipe three_colours
                throwing_declaration unresolved_symbol)
  editgauge_add_plugin(${fixture} SOURCES fixtures/${fixture}.cpp FOLDER ${CMAKE_CURRENT_BINARY_DIR}/fixtures/${fixture})
  target_compile_options(${fixture} PRIVATE -O0)
  add_dependencies(editgauge_tests ${fixture})
endforeach()

if(EDITGAUGE_BUILD_BACKENDS)
  target_sources(editgauge_tests PRIVATE plugins/sam1_test.cpp plugins/sam2_checkpoint_test.cpp plugins/sam2_test.cpp plugins/suite_models_test.cpp)

  # A program of their own, since they link LibTorch.
  add_executable(backend_tests backends/operators_test.cpp backends/sam2_batches_test.cpp backends/scheduling_test.cpp)
  set_target_properties(backend_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(backend_tests PRIVATE test_support sam2_model)
  target_precompile_headers(backend_tests PRIVATE backends/tensors.hpp)
  if(TARGET editgauge_cuda_compiler)
    target_sources(backend_tests PRIVATE backends/add_norm_test.cpp)
    target_link_libraries(backend_tests PRIVATE editgauge_cuda_compiler)
  endif()
  doctest_discover_tests(backend_tests)

  # On the real SAM 2.1 tiny: six encoder passes, and six more: other sizes, a flip, and a lost object.
  set(parity Python::Interpreter ${PROJECT_SOURCE_DIR}/tools/parity.py $<TARGET_FILE:editgauge>)
  add_test(NAME "the demo agrees with transformers" COMMAND ${parity} --demo)
  add_test(NAME "real edits agree with the Python pipe"
    COMMAND ${parity} --sizes tiny --keys parrot_add_bowl_2 puppy_dalmatian_klein bus_to_car)
  add_test(NAME "grades on COCO agree with Meta's predictor"
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/tools/grading_parity.py $<TARGET_FILE:editgauge> --limit 1)
  add_test(NAME "every coin is found, and one that is painted out is missed"
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/tools/count_coins.py $<TARGET_FILE:editgauge> --quick)
  set_tests_properties("real edits agree with the Python pipe" "grades on COCO agree with Meta's predictor"
    "every coin is found, and one that is painted out is missed" PROPERTIES SKIP_RETURN_CODE 77)
endif()

# The project that `editgauge new-plugin` copies, and the manual's program. Here they meet our warnings and lint.
editgauge_add_plugin(example_pipe SOURCES ../plugins/example/pipe.cpp TEST ../plugins/example/test.cpp
  FOLDER ${CMAKE_CURRENT_BINARY_DIR}/fixtures/example_pipe)
# Every optional field of the SDK has an initialiser, so a plugin that leaves it out gets no warning.
foreach(target example_pipe example_pipe_test grabcut_backend)
  target_compile_options(${target} PRIVATE -Wmissing-field-initializers)
endforeach()
add_dependencies(example_pipe_test editgauge_plugins)
add_executable(library_example examples/library.cpp)
set_target_properties(library_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(library_example PRIVATE editgauge::sdk)
add_test(NAME "the manual's program scores a pair" COMMAND library_example grabcut-iou
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/configs/demo)
set_tests_properties("the manual's program scores a pair" PROPERTIES PASS_REGULAR_EXPRESSION "^grabcut_iou 0\\.[0-9]+")

# A sanitizer's libraries cannot be linked by a plain outside project.
if(EDITGAUGE_BUILD_BACKENDS)
  add_test(NAME "an outsider builds a plugin against a moved installation"
    COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/outsider.py ${CMAKE_COMMAND} ${CMAKE_CXX_COMPILER} ${PROJECT_BINARY_DIR})
endif()

if(EDITGAUGE_BUILD_PYTHON AND EDITGAUGE_BUILD_BACKENDS)
  foreach(subject pipe pipeline display masks commands process cluster)
    add_test(NAME "Python: ${subject}" COMMAND Python::Interpreter -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/python/test_${subject}.py)
    # A skip outranks a failure in CTest, so this matches only a summary without failures.
    set_tests_properties("Python: ${subject}" PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
      SKIP_REGULAR_EXPRESSION "\n[0-9]+ passed, [0-9]+ skipped(, [0-9]+ warnings?)? in ")
  endforeach()
endif()

doctest_discover_tests(editgauge_tests PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped:")

add_executable(simulate_gate simulation/gate.cpp)
set_target_properties(simulate_gate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(simulate_gate PRIVATE support)
target_include_directories(simulate_gate SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_link_libraries(simulate_gate PRIVATE editgauge::sdk editgauge_internal Threads::Threads)

# Other builds only compile them, so that they keep up with the code.
foreach(reader checkpoint config pairs)
  if(EDITGAUGE_BUILD_FUZZERS)
    add_executable(fuzz_${reader} fuzz/${reader}.cpp)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${reader} OBJECT fuzz/${reader}.cpp)
  endif()
  target_link_libraries(fuzz_${reader} PRIVATE editgauge::sdk editgauge_internal)
endforeach()
