# The package is put together in python/editgauge of the build folder, where it can be imported.
set(package ${PROJECT_BINARY_DIR}/python/editgauge)

nanobind_add_module(editgauge_python NB_SUPPRESS_WARNINGS
  native/batches.cpp native/job.cpp native/module.cpp native/scorer.cpp)
set_target_properties(editgauge_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
  UNITY_BUILD ${EDITGAUGE_UNITY_BUILD})
target_link_libraries(editgauge_python PRIVATE editgauge_apps)
add_dependencies(editgauge_python editgauge editgauge_plugins)
# Its sources are not ours to hold to our warnings, or to lint.
set_target_properties(nanobind-static PROPERTIES COMPILE_OPTIONS "-w;-fno-strict-aliasing" EXPORT_COMPILE_COMMANDS OFF)

if(TARGET editgauge_libtorch)
  get_target_property(torch_release editgauge_libtorch RELEASE)
  get_target_property(torch_folder editgauge_libtorch LIBRARY_FOLDER)
endif()
set(has_cuda 0)
if(EXISTS "${torch_folder}/libtorch_cuda.so")
  set(has_cuda 1)
endif()
target_compile_definitions(editgauge_python PRIVATE
  "EDITGAUGE_BUILT_FOR_LIBTORCH=\"${torch_release}\";EDITGAUGE_LIBTORCH_FOLDER=\"${torch_folder}\";EDITGAUGE_LIBTORCH_HAS_CUDA=${has_cuda}")

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/editgauge editgauge/*.py editgauge/*.pyi editgauge/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(name IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/editgauge/${name} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  # A wheel has the whole installation inside the package, and brings the Python files by itself.
  editgauge_install(editgauge_python . lib)
else()
  set(folder lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/editgauge)
  editgauge_install(editgauge_python ${folder} ../../..)
  list(TRANSFORM sources PREPEND editgauge/)
  install(FILES ${sources} DESTINATION ${folder})
endif()
