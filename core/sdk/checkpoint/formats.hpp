#pragma once

#include <editgauge/checkpoint.hpp>
#include <string_view>

#include "support/files.hpp"

namespace editgauge {

// Each says where a file's tensors lie, and has checked that they lie inside it.
TensorIndex index_safetensors(const File& file);
TensorIndex index_torch_checkpoint(const File& file);
TensorIndex index_old_torch_checkpoint(const File& file);  ///< from before PyTorch 1.6, and no zip

/// The bytes from a tensor's first element to past its last. Throws for a negative or overflowing shape or stride.
std::uint64_t extent_of(const StoredTensor& tensor, std::string_view name);

/// Throws for a negative or overflowing shape.
std::vector<std::int64_t> row_major_strides(const std::vector<std::int64_t>& shape, std::string_view name);

}  // namespace editgauge
