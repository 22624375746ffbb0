#pragma once

#include <editgauge/checkpoint.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "aten/placement.hpp"

namespace editgauge::aten {

/// In an expected shape: the checkpoint decides this length.
constexpr std::int64_t any_length = -1;

/// The tensors of a checkpoint below a prefix. Whatever is missing, misshapen or not finite is an error that names the
/// tensor as the file does.
class Weights {
 public:
  /// From a model's name for a tensor to the file's.
  using Naming = std::function<std::string(std::string)>;

  Weights(Checkpoint checkpoint, Naming naming, Placement placement);

  Weights operator/(const std::string& child) const;
  Weights operator/(std::int64_t index) const { return *this / std::to_string(index); }

  /// The same checkpoint from its top, under other names.
  [[nodiscard]] Weights named(Naming naming) const;
  [[nodiscard]] Weights placed(Placement placement) const;

  /// For the parts of a model whose tensors stay in fp32 whatever its precision.
  [[nodiscard]] Weights in_float32() const;

  /// For a transformer's blocks. Only they take int8: what lies before and after them needs 16 bits, and costs little.
  [[nodiscard]] Weights of_blocks() const;

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::int64_t length(const std::string& name, std::size_t axis) const;

  /// In fp32 on the CPU, for what is folded or rearranged before it is placed.
  [[nodiscard]] at::Tensor read(const std::string& name, const std::vector<std::int64_t>& shape) const;
  [[nodiscard]] at::Tensor get(const std::string& name, const std::vector<std::int64_t>& shape) const;
  [[nodiscard]] const Placement& placement() const { return placement_; }

  /// A tensor that nothing has read would be a part of the model that we silently leave out, such as an adapter.
  void require_all_read(const std::function<bool(const std::string&)>& may_stay_unread) const;

 private:
  struct Source;

  [[nodiscard]] const TensorIndex::value_type& find(const std::string& name) const;

  std::shared_ptr<Source> source_;
  std::shared_ptr<const Naming> naming_;
  std::string prefix_;
  Placement placement_;
};

}  // namespace editgauge::aten
