# The package is put together in python/editgauge of the build folder, where it can be imported.
set(package ${PROJECT_BINARY_DIR}/python/editgauge)

file(GLOB native CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(editgauge_python STABLE_ABI NB_SUPPRESS_WARNINGS ${native})
set_target_properties(editgauge_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
  UNITY_BUILD ${EDITGAUGE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(editgauge_python PRIVATE editgauge_commands)
add_dependencies(editgauge_python editgauge editgauge_plugins)
# Its sources are not ours to hold to our warnings, or to lint.
foreach(library nanobind-static nanobind-static-abi3)
  if(TARGET ${library})
    set_target_properties(${library} PROPERTIES COMPILE_OPTIONS "-w;-fno-strict-aliasing" EXPORT_COMPILE_COMMANDS OFF)
  endif()
endforeach()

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

# The program finds the package here, in the build folder as in an installation.
cmake_path(GET editgauge_packages PARENT_PATH parent)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
file(CREATE_LINK ../../python ${PROJECT_BINARY_DIR}/${editgauge_packages} SYMBOLIC)

editgauge_install(editgauge_python ${editgauge_packages}/editgauge ../../..)
list(TRANSFORM sources PREPEND editgauge/)
install(FILES ${sources} DESTINATION ${editgauge_packages}/editgauge)
