# Gives the target editgauge_cuda_toolkit, if there are cudart and NVRTC. CMake's own module would insist on nvcc.
find_path(CUDA_RUNTIME_INCLUDE_DIR cuda_runtime_api.h
  HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME PATHS ${CMAKE_PREFIX_PATH} /usr/local/cuda
  PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
if(NOT CUDA_RUNTIME_INCLUDE_DIR OR NOT EXISTS ${CUDA_RUNTIME_INCLUDE_DIR}/nvrtc.h)
  return()
endif()
foreach(library cudart nvrtc)
  find_library(CUDA_${library}_LIBRARY ${library} HINTS ${CUDA_RUNTIME_INCLUDE_DIR}/.. PATH_SUFFIXES lib lib64)
endforeach()
file(STRINGS ${CUDA_RUNTIME_INCLUDE_DIR}/cuda_runtime_api.h cuda_release REGEX "^#define CUDART_VERSION")
string(REGEX MATCH "[0-9]+" cuda_release "${cuda_release}")

# From 12.8 on, cudart can load a kernel by itself, so nothing links the driver's library.
if(CUDA_cudart_LIBRARY AND CUDA_nvrtc_LIBRARY AND cuda_release GREATER_EQUAL 12080)
  add_library(editgauge_cuda_toolkit INTERFACE)
  target_include_directories(editgauge_cuda_toolkit SYSTEM INTERFACE ${CUDA_RUNTIME_INCLUDE_DIR})
  target_link_libraries(editgauge_cuda_toolkit INTERFACE ${CUDA_cudart_LIBRARY} ${CUDA_nvrtc_LIBRARY})
endif()
