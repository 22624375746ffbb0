editgauge_layer(editgauge_engine FOLDERS contract models registry runner USES editgauge_data)
target_include_directories(editgauge_engine SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})

# The cache keys a score by the sources that stand between a pair's files and a pipe's answer, and by no others.
file(GLOB scoring_sources CONFIGURE_DEPENDS
  ../data/image/* ../data/sample/* ../data/dataset/box_convention.* ../data/results/pair_result.*
  runner/entry.* runner/pair_scorer.* runner/preparation_step.*)
list(JOIN scoring_sources "|" joined)
add_custom_command(OUTPUT generated/scoring_sources.hpp DEPENDS ${scoring_sources} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=generated/scoring_sources.hpp -DSOURCES=${joined}
          -P ${PROJECT_SOURCE_DIR}/core/cmake/hash_sources.cmake)
add_custom_target(editgauge_generated DEPENDS generated/scoring_sources.hpp)
add_dependencies(editgauge_engine editgauge_generated)
target_include_directories(editgauge_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

# Evaluator and the support for plugins' tests.
editgauge_public_library(editgauge_evaluator editgauge_evaluator library)
target_link_libraries(editgauge_evaluator PUBLIC editgauge_core PRIVATE editgauge_engine)
