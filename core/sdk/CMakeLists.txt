find_package(ZLIB REQUIRED)

editgauge_layer(editgauge_sdk FOLDERS checkpoint search USES editgauge_base)
target_include_directories(editgauge_sdk PUBLIC include)
target_link_libraries(editgauge_sdk PRIVATE ZLIB::ZLIB)

# All that a plugin needs. It also has the little state that a process must hold only once.
editgauge_public_library(editgauge_core editgauge api process)
target_compile_features(editgauge_core PUBLIC cxx_std_20)
target_include_directories(editgauge_core PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/base/include>)
target_include_directories(editgauge_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(editgauge_core PRIVATE XXH_INLINE_ALL)
target_link_libraries(editgauge_core
  PUBLIC opencv_core opencv_imgproc fmt::fmt nlohmann_json::nlohmann_json PRIVATE editgauge_sdk)
