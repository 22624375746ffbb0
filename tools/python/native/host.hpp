#pragma once

namespace editgauge::python {

/// From now on, every Registry finds Python's pipes and preparers, and asks before it loads LibTorch.
void become_host();

}  // namespace editgauge::python
