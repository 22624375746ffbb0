# Gives the target editgauge_libtorch. LibTorch's own CMake package will not load without a CUDA toolkit if it was built
# for CUDA, as pip's is, so that package serves only to say where it is and which release.
find_path(Torch_DIR TorchConfig.cmake PATHS ${CMAKE_PREFIX_PATH} ENV CMAKE_PREFIX_PATH /usr/local /usr
  PATH_SUFFIXES Torch share/cmake/Torch)
if(NOT Torch_DIR)
  message(FATAL_ERROR "No LibTorch: add torch.utils.cmake_prefix_path to CMAKE_PREFIX_PATH, or set EDITGAUGE_BUILD_BACKENDS=OFF")
endif()
file(STRINGS ${Torch_DIR}/TorchConfigVersion.cmake torch_version REGEX "set.PACKAGE_VERSION \"" LIMIT_COUNT 1)
string(REGEX MATCH "([0-9]+\\.[0-9]+)\\.[0-9]+" torch_version "${torch_version}")
set(torch_release ${CMAKE_MATCH_1})
if(torch_release VERSION_LESS 2.10)
  message(FATAL_ERROR "${Torch_DIR} is LibTorch ${torch_release}, and editgauge needs 2.10 or later")
endif()
get_filename_component(torch_root ${Torch_DIR}/../../.. ABSOLUTE)

# pip's include folder also has a copy of fmt, which would hide the one that we link. This one has only LibTorch.
set(torch_headers ${CMAKE_CURRENT_BINARY_DIR}/libtorch)
file(MAKE_DIRECTORY ${torch_headers})
foreach(folder ATen c10 torch)
  file(CREATE_LINK ${torch_root}/include/${folder} ${torch_headers}/${folder} SYMBOLIC)
endforeach()

add_library(editgauge_libtorch INTERFACE)
set_target_properties(editgauge_libtorch PROPERTIES RELEASE ${torch_version} LIBRARY_FOLDER ${torch_root}/lib)
target_include_directories(editgauge_libtorch SYSTEM INTERFACE ${torch_headers} ${torch_headers}/torch/csrc/api/include)
target_compile_definitions(editgauge_libtorch INTERFACE EDITGAUGE_LIBTORCH_VERSION="${torch_release}")
# Nothing of libtorch.so is called, but it is what loads the CUDA kernels where there are any.
target_link_libraries(editgauge_libtorch INTERFACE
  -Wl,--push-state,--no-as-needed,${torch_root}/lib/libtorch.so,--pop-state
  ${torch_root}/lib/libtorch_cpu.so ${torch_root}/lib/libc10.so)
