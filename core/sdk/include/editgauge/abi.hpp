#pragma once

#include <editgauge/json.hpp>
#include <opencv2/core/version.hpp>

// Raise it whenever the layout of a type in these headers changes, or a class gains a virtual function.
// A test ties it to the headers' content.
#define EDITGAUGE_SDK_ABI "2"

#define EDITGAUGE_QUOTE(text) #text
#define EDITGAUGE_TEXT(macro) EDITGAUGE_QUOTE(macro)

#if defined(_LIBCPP_ABI_VERSION)
#define EDITGAUGE_STDLIB_ABI "libc++ " EDITGAUGE_TEXT(_LIBCPP_ABI_VERSION)
#elif defined(_GLIBCXX_DEBUG)
#define EDITGAUGE_STDLIB_ABI "libstdc++ debug"
#elif _GLIBCXX_USE_CXX11_ABI
#define EDITGAUGE_STDLIB_ABI "libstdc++ cxx11"
#else
#define EDITGAUGE_STDLIB_ABI "libstdc++ pre-cxx11"
#endif

// The build defines EDITGAUGE_LIBTORCH_VERSION as "MAJOR.MINOR" for whatever links LibTorch.
#ifdef EDITGAUGE_LIBTORCH_VERSION
#define EDITGAUGE_LIBTORCH_ABI ";LibTorch=" EDITGAUGE_LIBTORCH_VERSION
#else
#define EDITGAUGE_LIBTORCH_ABI ""
#endif

/// Everything that a plugin and the program must agree on. It is text, so that it can be read whatever they disagree
/// on.
// clang-format off
#define EDITGAUGE_ABI                                                                                                \
  "SDK=" EDITGAUGE_SDK_ABI                                                                                           \
  ";standard library=" EDITGAUGE_STDLIB_ABI                                                                          \
  ";OpenCV=" EDITGAUGE_TEXT(CV_VERSION_MAJOR) "." EDITGAUGE_TEXT(CV_VERSION_MINOR)                                   \
  ";nlohmann_json=" EDITGAUGE_TEXT(NLOHMANN_JSON_VERSION_MAJOR) "." EDITGAUGE_TEXT(NLOHMANN_JSON_VERSION_MINOR)      \
  EDITGAUGE_LIBTORCH_ABI
// clang-format on
