#include <editgauge/checkpoint.hpp>
#include <editgauge/error.hpp>

#include "input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const editgauge::Checkpoint checkpoint(as_file(data, size));
    for (const auto& [name, tensor] : checkpoint.tensors()) {
      // A tensor of stride 0 can be of any size. A model checks the shape before it reads.
      if (tensor.bytes() > 1 << 16) continue;
      std::vector<std::byte> bytes(tensor.bytes());
      checkpoint.read(tensor, bytes);
    }
  } catch (const editgauge::Error&) {
    return 0;
  }
  return 0;
}
