#include "aten/cuda/compiler.hpp"

#include <nvrtc.h>

#include <array>
#include <editgauge/error.hpp>
#include <memory>

namespace editgauge::aten::cuda {
namespace {

constexpr const char* source =
#include "add_norm.cu.inc"
    ;

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) throw Error("NVRTC: {}", nvrtcGetErrorString(result));
}

std::string text_of(nvrtcProgram program, auto get_size, auto get) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string text(size, '\0');
  check(get(program, text.data()));
  return text;
}

}  // namespace

CompiledKernel compile_add_norm(std::string_view number, std::int64_t width, int architecture) {
  nvrtcProgram program = nullptr;
  check(nvrtcCreateProgram(&program, source, "add_norm.cu", 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, nvrtcDestroyProgram);

  const std::string instance = fmt::format("add_norm<{}, {}>", number, width);
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  const std::array options{target.c_str(), "--std=c++17"};
  check(nvrtcAddNameExpression(program, instance.c_str()));
  if (nvrtcCompileProgram(program, options.size(), options.data()) != NVRTC_SUCCESS)
    throw Error("NVRTC: {}", text_of(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str());

  const char* symbol = nullptr;
  check(nvrtcGetLoweredName(program, instance.c_str(), &symbol));
  return {text_of(program, nvrtcGetCUBINSize, nvrtcGetCUBIN), symbol};
}

}  // namespace editgauge::aten::cuda
