find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

editgauge_layer(editgauge_base FOLDERS statistics support
  USES opencv_core opencv_imgproc fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(editgauge_base PUBLIC include)
target_include_directories(editgauge_base SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_compile_definitions(editgauge_base PRIVATE XXH_INLINE_ALL)
target_link_libraries(editgauge_base PRIVATE OpenSSL::Crypto Iconv::Iconv ICU::uc ZLIB::ZLIB)
