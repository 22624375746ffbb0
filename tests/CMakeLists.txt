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
target_link_libraries(test_support PUBLIC editgauge_apps editgauge::sdk opencv_imgcodecs doctest::doctest Threads::Threads)
target_compile_definitions(test_support PUBLIC
  EDITGAUGE_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  EDITGAUGE_FIXTURE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/fixtures"
  EDITGAUGE_PROGRAM="$<TARGET_FILE:editgauge>")
# The tests themselves do little work, and compile in half the time without the optimiser.
target_compile_options(test_support PUBLIC -O0)
# The files of a folder compile as one unit, and each has its own `size` and `expected`.
# Under Clang, doctest would name its cases by their lines, which repeat.
target_compile_options(test_support PUBLIC -Wno-shadow -Wno-c2y-extensions -DDOCTEST_COUNTER=__COUNTER__)

add_executable(editgauge_tests ../plugins/pipes/tokens/transport.cpp plugins/backends/grabcut_test.cpp)
editgauge_sources(editgauge_tests cli core plugins/pipes plugins/preparers)
# The rules for English are tested without a picture.
file(GLOB english CONFIGURE_DEPENDS ../plugins/common/grounding.cpp ../plugins/common/english/*.cpp)
target_sources(editgauge_tests PRIVATE ${english})
set_property(SOURCE ${english} PROPERTY UNITY_GROUP english)
target_include_directories(editgauge_tests PRIVATE ../plugins)
set_target_properties(editgauge_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(editgauge_tests SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_link_libraries(editgauge_tests PRIVATE test_support pugixml::pugixml rapidcheck)
target_precompile_headers(editgauge_tests PRIVATE support/helpers.hpp <rapidcheck.h>)
add_dependencies(editgauge_tests editgauge editgauge_plugins)

# Each in a folder of its own, so that a test sees only the plugins that it asks for.
foreach(fixture blobs brush contract_breaker duplicate_key no_entry_point other_abi other_libtorch scripted_pipe
                scripted_preparer shelf stencil three_colours throwing_declaration unresolved_symbol)
  editgauge_add_plugin(${fixture} SOURCES fixtures/${fixture}.cpp FOLDER ${CMAKE_CURRENT_BINARY_DIR}/fixtures/${fixture})
  editgauge_compile_quickly(${fixture})
  add_dependencies(editgauge_tests ${fixture})
endforeach()

configure_file(fixtures/stencil.yaml fixtures/stencil/stencil.backends.yaml COPYONLY)

if(EDITGAUGE_BUILD_BACKENDS)
  file(GLOB with_libtorch CONFIGURE_DEPENDS plugins/backends/s*.cpp)
  if(NOT TARGET siglip_backend)
    list(FILTER with_libtorch EXCLUDE REGEX siglip)
  endif()
  target_sources(editgauge_tests PRIVATE ${with_libtorch})
  set_property(SOURCE ${with_libtorch} PROPERTY UNITY_GROUP backends)

  # A program of their own, since they link LibTorch.
  set(aten plugins/backends/aten)
  add_executable(backend_tests ${aten}/neighbours_test.cpp ${aten}/operators_test.cpp ${aten}/sam2_batches_test.cpp ${aten}/scheduling_test.cpp)
  set_target_properties(backend_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(backend_tests PRIVATE test_support sam2_model)
  set_target_properties(backend_tests PROPERTIES UNITY_BUILD ${EDITGAUGE_UNITY_BUILD})
  if(TARGET editgauge_cuda_compiler)
    target_sources(backend_tests PRIVATE ${aten}/add_norm_test.cpp)
    target_link_libraries(backend_tests PRIVATE editgauge_cuda_compiler)
  endif()
  doctest_discover_tests(backend_tests)

  # On the real SAM 2.1 tiny: six encoder passes, and six more: other sizes, a flip, and a lost object.
  set(parity Python::Interpreter ${PROJECT_SOURCE_DIR}/tools/dev/parity.py $<TARGET_FILE:editgauge>)
  add_test(NAME "the demo agrees with transformers" COMMAND ${parity} --demo)
  add_test(NAME "real edits agree with the Python pipe"
    COMMAND ${parity} --sizes tiny --keys parrot_add_bowl_2 puppy_dalmatian_klein bus_to_car)
  add_test(NAME "grades on COCO agree with Meta's predictor"
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/tools/dev/grading_parity.py $<TARGET_FILE:editgauge> --limit 1)
  add_test(NAME "every coin is found, and one that is painted out is missed"
    COMMAND Python::Interpreter ${PROJECT_SOURCE_DIR}/tools/dev/count_coins.py $<TARGET_FILE:editgauge> --quick)
  set_tests_properties("real edits agree with the Python pipe" "grades on COCO agree with Meta's predictor"
    "every coin is found, and one that is painted out is missed" PROPERTIES SKIP_RETURN_CODE 77)
endif()

# The project that `editgauge new-plugin` copies, and the manual's program. Here they meet our warnings and lint.
editgauge_add_plugin(example_pipe SOURCES ../plugins/example/pipe.cpp TEST ../plugins/example/test.cpp
  FOLDER ${CMAKE_CURRENT_BINARY_DIR}/fixtures/example_pipe)
editgauge_add_plugin(example_preparer SOURCES ../plugins/example_preparer/preparer.cpp TEST ../plugins/example_preparer/test.cpp
  FOLDER ${CMAKE_CURRENT_BINARY_DIR}/fixtures/example_preparer)
# Every optional field of the SDK has an initialiser, so a plugin that leaves it out gets no warning.
foreach(target example_pipe example_pipe_test example_preparer grabcut_backend)
  target_compile_options(${target} PRIVATE -Wmissing-field-initializers)
endforeach()
add_dependencies(example_pipe_test editgauge_plugins)
foreach(name album brightness)
  editgauge_add_plugin(${name}_example SOURCES examples/${name}.cpp FOLDER ${CMAKE_CURRENT_BINARY_DIR}/fixtures/${name})
endforeach()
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
  foreach(subject pipe pipeline display masks grounding keeps judge judged_suites tables hub_data suite_tables networks rank agree formulas python_pipes python_cache python_loading training commands process cluster manual)
    add_test(NAME "Python: ${subject}" COMMAND Python::Interpreter -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/python/test_${subject}.py)
    # A skip outranks a failure in CTest, so this matches only a summary without failures.
    set_tests_properties("Python: ${subject}" PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python
      SKIP_REGULAR_EXPRESSION "\n[0-9]+ passed, [0-9]+ skipped(, [0-9]+ warnings?)? in ")
  endforeach()
endif()

doctest_discover_tests(editgauge_tests PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped:")

# One layer's include paths, with a header of the layer above it or beside it.
foreach(case base:api/names sdk:image/decode data:runner/pipeline analysis:runner/pipeline engine:compare/gate
             engine:grading/grading core:support/text)
  string(REPLACE ":" ";" case ${case})
  list(POP_FRONT case layer header)
  set(folders $<TARGET_PROPERTY:editgauge_${layer},INTERFACE_INCLUDE_DIRECTORIES>)
  add_test(NAME "${layer} cannot include ${header}.hpp" COMMAND_EXPAND_LISTS
    COMMAND ${CMAKE_CXX_COMPILER} -E -x c++ "-I$<JOIN:${folders},;-I>" -include ${header}.hpp /dev/null)
  set_tests_properties("${layer} cannot include ${header}.hpp" PROPERTIES
    PASS_REGULAR_EXPRESSION "${header}.hpp(: No such file|' file not found)")
endforeach()

add_executable(simulate_gate simulation/gate.cpp)
set_target_properties(simulate_gate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(simulate_gate PRIVATE support)
target_include_directories(simulate_gate SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_link_libraries(simulate_gate PRIVATE editgauge_analysis)

# Other builds only compile them, so that they keep up with the code.
foreach(reader checkpoint config pairs)
  if(EDITGAUGE_BUILD_FUZZERS)
    add_executable(fuzz_${reader} fuzz/${reader}.cpp)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${reader} OBJECT fuzz/${reader}.cpp)
  endif()
  target_link_libraries(fuzz_${reader} PRIVATE editgauge_engine)
  target_compile_options(fuzz_${reader} PRIVATE $<$<CONFIG:Release>:-O0>)
endforeach()

# The wheels' build compiles this by itself. Here it meets our warnings and lint.
add_library(wheel_runtime OBJECT ../tools/package/wheels/runtime.cpp)
