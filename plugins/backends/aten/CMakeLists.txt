add_library(editgauge_aten_precompiled OBJECT ${PROJECT_SOURCE_DIR}/core/cmake/precompiled.cpp)
target_link_libraries(editgauge_aten_precompiled PRIVATE editgauge_core editgauge_libtorch)
target_precompile_headers(editgauge_aten_precompiled PRIVATE aten.hpp ${PROJECT_SOURCE_DIR}/core/cmake/precompiled.hpp)

# The layers, weights and device handling that back ends share. With them, this is all the code that sees LibTorch.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(editgauge_aten SHARED ${sources}
  cpu/amx.cpp cpu/buffers.cpp cpu/onednn.cpp cpu/operators.cpp cpu/processor.cpp cpu/team.cpp)
set_target_properties(editgauge_aten PROPERTIES UNITY_BUILD ${EDITGAUGE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 0 DEFINE_SYMBOL "")
target_include_directories(editgauge_aten PUBLIC ..)
target_link_libraries(editgauge_aten PUBLIC editgauge_core editgauge_libtorch Threads::Threads)
target_precompile_headers(editgauge_aten REUSE_FROM editgauge_aten_precompiled)
editgauge_install(editgauge_aten lib .)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  function(editgauge_add_kernels instructions factors)
    set(kernels editgauge_${instructions}_${factors})
    add_library(${kernels} OBJECT cpu/activation.cpp cpu/attention.cpp cpu/key_block.cpp cpu/norm.cpp cpu/product.cpp)
    set_target_properties(${kernels} PROPERTIES CXX_VISIBILITY_PRESET hidden)
    target_include_directories(${kernels} PRIVATE ..)
    target_compile_definitions(${kernels} PRIVATE EDITGAUGE_KERNELS=${instructions}_${factors} EDITGAUGE_FACTORS=${factors})
    # Whatever the build type: a tile stays in registers only if its loops are unrolled.
    target_compile_options(${kernels} PRIVATE ${ARGN} -mfma -O3 -ffp-contract=fast -fno-math-errno)
    target_link_libraries(editgauge_aten PRIVATE ${kernels})
  endfunction()

  foreach(factors fp32 bf16 int16 int8)
    editgauge_add_kernels(avx2 ${factors} -mavx2)
  endforeach()
  editgauge_add_kernels(avxvnni int16 -mavx2 -mavxvnni)
  editgauge_add_kernels(avxvnni int8 -mavx2 -mavxvnni)
  editgauge_add_kernels(avx512 fp32 -mavx512f)
  editgauge_add_kernels(avx512 bf16 -mavx512f -mavx512bf16)
  editgauge_add_kernels(avx512 int16 -mavx512f -mavx512vnni)
  editgauge_add_kernels(avx512 int8 -mavx512f -mavx512vnni)
  editgauge_add_kernels(amx bf16 -mavx512f -DEDITGAUGE_ON_AMX)
  target_sources(editgauge_avx2_fp32 PRIVATE cpu/encoding.cpp)
endif()

# The code for GPUs is linked if LibTorch has its half. A build with tests compiles it anyway, so that it keeps up.
include(cuda/toolkit.cmake)
if(TARGET editgauge_cuda_toolkit AND (EDITGAUGE_BUILD_TESTS OR EXISTS ${torch_root}/lib/libtorch_cuda.so))
  add_library(editgauge_cuda_compiler OBJECT cuda/compiler.cpp)
  editgauge_embed(editgauge_cuda_compiler add_norm.cu ${CMAKE_CURRENT_SOURCE_DIR}/cuda/add_norm.cu)
  add_library(editgauge_cuda OBJECT cuda/add_norm.cpp cuda/graph.cpp cuda/operators.cpp)
  target_compile_definitions(editgauge_cuda PRIVATE C10_CUDA_NO_CMAKE_CONFIGURE_FILE)
  foreach(part editgauge_cuda_compiler editgauge_cuda)
    target_include_directories(${part} PUBLIC ..)
    target_link_libraries(${part} PUBLIC editgauge_core editgauge_cuda_toolkit)
  endforeach()
  target_link_libraries(editgauge_cuda PRIVATE editgauge_libtorch)
  set_target_properties(editgauge_cuda PROPERTIES UNITY_BUILD ${EDITGAUGE_UNITY_BUILD})
endif()

if(TARGET editgauge_cuda_toolkit AND EXISTS ${torch_root}/lib/libtorch_cuda.so)
  target_compile_definitions(editgauge_aten PRIVATE EDITGAUGE_WITH_CUDA)
  target_link_libraries(editgauge_aten PRIVATE
    editgauge_cuda editgauge_cuda_compiler ${torch_root}/lib/libtorch_cuda.so ${torch_root}/lib/libc10_cuda.so)
  # Otherwise a symbol that LibTorch does not export would show only on loading.
  target_link_options(editgauge_aten PRIVATE LINKER:--no-undefined)
elseif(EDITGAUGE_REQUIRE_CUDA)
  message(FATAL_ERROR "EDITGAUGE_REQUIRE_CUDA needs a LibTorch for CUDA (${torch_root} was found) and the headers and "
    "libraries of cudart and NVRTC, 12.8 or later; set CUDAToolkit_ROOT to their folder")
endif()
