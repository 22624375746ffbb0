# cmake -DOUTPUT=HEADER -DSOURCES=FILE|FILE... -P hash_sources.cmake
# Writes a header that defines the hash of the files' content.
string(REPLACE "|" ";" SOURCES "${SOURCES}")
foreach(file IN LISTS SOURCES)
  file(SHA256 ${file} hash)
  string(SHA256 all "${all}${hash}")
endforeach()
file(WRITE ${OUTPUT} "#pragma once\n#define EDITGAUGE_SCORING_SOURCES_SHA256 \"${all}\"\n")
