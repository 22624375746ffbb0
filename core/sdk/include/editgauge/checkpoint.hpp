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

  /// Of its elements, once they are laid out in row-major order.
  [[nodiscard]] std::size_t bytes() const;
};

using TensorIndex = std::map<std::string, StoredTensor, std::less<>>;

class InputFile;

/// The tensors of a .safetensors file or a PyTorch checkpoint, read without LibTorch. Nothing in the file is run.
class Checkpoint {
 public:
  /// Throws if the file is of neither kind, is cut short, or fails a checksum that it carries.
  explicit Checkpoint(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const;
  [[nodiscard]] const TensorIndex& tensors() const { return tensors_; }

  /// Fills `destination`, of `tensor.bytes()`, in row-major order.
  void read(const StoredTensor& tensor, std::span<std::byte> destination) const;

  /// Of the whole file, as `sha256sum` prints it.
  [[nodiscard]] std::string sha256() const;

 private:
  std::shared_ptr<const InputFile> file_;
  TensorIndex tensors_;
};

}  // namespace editgauge
