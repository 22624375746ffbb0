#pragma once

#include <editgauge/checkpoint.hpp>
#include <functional>

#include "checkpoint/pickle.hpp"
#include "support/files.hpp"

// What PyTorch's two formats share: a pickle whose tensors are views of storages that lie elsewhere in the file.
namespace editgauge {

struct Storage {
  std::string_view key;
  ElementType type;
};

struct ByteRange {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// From a pickle's persistent id. Messages call it `name`.
Storage storage_of(const PickleObject& persistent, std::string_view name, const File& file);

/// `locate` is given a storage's key and a tensor's name.
TensorIndex index_state_dict(const PickleObject& root, const File& file,
                             const std::function<ByteRange(std::string_view, std::string_view)>& locate);

}  // namespace editgauge
