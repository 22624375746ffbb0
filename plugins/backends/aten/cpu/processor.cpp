#include "aten/cpu/processor.hpp"

#include <ATen/Version.h>

#include "aten/cpu/amx.hpp"

namespace editgauge::aten::cpu {

#ifdef __x86_64__

std::vector<const Kernels*> usable_kernels(Factors factors) {
  const bool has_avx512 = at::get_cpu_capability() == "AVX512";
  const bool has_avx2 = has_avx512 || at::get_cpu_capability() == "AVX2";
  const bool has_vnni = has_avx512 && static_cast<bool>(__builtin_cpu_supports("avx512vnni"));
  const bool has_narrow_vnni = has_avx2 && static_cast<bool>(__builtin_cpu_supports("avxvnni"));
  // Asking for AMX makes Linux keep a larger state for the process.
  const bool has_amx = has_avx512 && factors == Factors::bf16 && amx::is_usable();
  std::vector<const Kernels*> usable;
  for (const auto& [kernels, can_run] : {std::pair(&amx_bf16::kernels, has_amx),
                                         {&avx512_fp32::kernels, has_avx512},
                                         {&avx512_bf16::kernels, has_avx512 && multiplies_natively(at::kBFloat16)},
                                         {&avx512_int16::kernels, has_vnni},
                                         {&avx512_int8::kernels, has_vnni},
                                         {&avxvnni_int16::kernels, has_narrow_vnni},
                                         {&avxvnni_int8::kernels, has_narrow_vnni},
                                         {&avx2_fp32::kernels, has_avx2},
                                         {&avx2_bf16::kernels, has_avx2},
                                         {&avx2_int16::kernels, has_avx2},
                                         {&avx2_int8::kernels, has_avx2}}) {
    if (can_run && kernels->factors == factors) usable.push_back(kernels);
  }
  return usable;
}

bool multiplies_natively(at::ScalarType type) {
  if (type == at::kBFloat16)
    return static_cast<bool>(__builtin_cpu_supports("avx512bf16"));  // Every processor with AMX has it too.
  return type != at::kHalf || static_cast<bool>(__builtin_cpu_supports("avx512fp16"));
}

#else

std::vector<const Kernels*> usable_kernels(Factors /*factors*/) { return {}; }
bool multiplies_natively(at::ScalarType /*type*/) { return true; }

#endif

}  // namespace editgauge::aten::cpu
