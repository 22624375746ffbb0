#pragma once

#include "aten/cpu/factors.hpp"

// Products of bf16 words on Intel's matrix unit, by the micro-kernels of the oneDNN inside LibTorch. Its layout for the
// right factor is that of our panels.

namespace editgauge::aten::cpu::amx {

/// Whether the processor, Linux and this LibTorch all allow it.
bool is_usable();

struct Words {
  const float* first;
  Index stride;
};

/// [rows, steps] times [steps, columns]. The sums are in fp32, and without gaps.
void multiply(Words left, Words right, float* sums, Index rows, Index columns, Index steps);

/// Must outlive a thread's products. LibTorch remembers the shapes that it gave to the unit's registers until it is
/// told to forget them, and other code on the thread would change them.
struct Registers {
  Registers();
  Registers(const Registers&) = delete;
  Registers& operator=(const Registers&) = delete;
  ~Registers();
};

}  // namespace editgauge::aten::cpu::amx
