editgauge_layer(editgauge_apps QUICK FOLDERS check cluster extract grading locate matches objects scaffold USES editgauge_engine editgauge_analysis)
target_include_directories(editgauge_apps SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
target_include_directories(editgauge_apps PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/../analysis/embedded)
