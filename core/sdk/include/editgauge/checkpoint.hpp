#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace editgauge {

enum class ElementType : std::uint8_t {
  float64,
  float32,
  float16,
  bfloat16,
  int64,
  int32,
  int16,
  int8,
  uint8,
  boolean,
};

std::size_t size_of(ElementType type);

/// Where a tensor lies in its file.
struct StoredTensor {
  ElementType type = ElementType::float32;
  std::vector<std::int64_t> shape{};
  std::vector<std::int64_t> strides{};  ///< in elements
  std::uint64_t offset = 0;             ///< in bytes
  std::size_t shard = 0;                ///< which of the checkpoint's files

  /// Of its elements, once they are laid out in row-major order.
  [[nodiscard]] std::size_t bytes() const;
};

using TensorIndex = std::map<std::string, StoredTensor, std::less<>>;

class InputFile;

/// The tensors of a .safetensors file or a PyTorch checkpoint, or of the shards that a NAME.index.json lists. They
/// are read without LibTorch, and nothing in a file is run.
class Checkpoint {
 public:
  /// Throws if the file is of neither kind, is cut short, or fails a checksum that it carries.
  explicit Checkpoint(const std::filesystem::path& path);

  /// The files that hold its tensors: those that an index lists, in the order of their names, or else `path` itself.
  static std::vector<std::filesystem::path> shards_of(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const TensorIndex& tensors() const { return tensors_; }

  /// Fills `destination`, of `tensor.bytes()`, in row-major order.
  void read(const StoredTensor& tensor, std::span<std::byte> destination) const;

  /// Of the whole file, as `sha256sum` prints it. With several shards, of their hashes one after another.
  [[nodiscard]] std::string sha256() const;
  [[nodiscard]] std::vector<std::string> sha256_of_shards() const;

 private:
  std::filesystem::path path_;
  std::vector<std::shared_ptr<const InputFile>> shards_;
  TensorIndex tensors_;
};

}  // namespace editgauge
