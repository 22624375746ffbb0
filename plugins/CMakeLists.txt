editgauge_add_plugin(pixel_pipe SOURCES pixel/pixel_pipe.cpp)
editgauge_add_plugin(sam_pipe SOURCES sam/sam_pipe.cpp)

if(EDITGAUGE_BUILD_BACKENDS)
  add_subdirectory(backends)
endif()
