#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "aten/activation.hpp"
#include "aten/aten.hpp"

namespace editgauge::aten {

using Tensors = std::vector<at::Tensor>;
using Warn = std::function<void(std::string_view)>;

/// activation(product + residual). A residual's leading axis may be 1, and then serves a whole batch.
struct Epilogue {
  Activation activation = Activation::none;
  at::Tensor residual;
};

struct NormWeights {
  at::Tensor weight;
  at::Tensor bias;
  double epsilon = 0;
};

/// [batch, tokens, channels] each. A side whose batch is 1 serves the whole batch of the other.
struct AttentionInputs {
  at::Tensor queries;
  at::Tensor keys;
  at::Tensor values;
  std::int64_t heads = 1;
};

/// Windows whose tokens are scattered, with equally many queries each.
struct WindowGroup {
  at::Tensor queries;  ///< [windows, queries], as row numbers
  at::Tensor keys;     ///< [windows, keys]; the number after the last token's stands for the spare key and value
};

struct ScatteredWindows {
  std::vector<WindowGroup> groups;  ///< every query is in one window
  at::Tensor spare_key;             ///< [channels]
  at::Tensor spare_value;
};

/// Does recorded work again, on what its inputs hold now. The next call may overwrite the results.
using Replay = std::function<Tensors()>;

/// The steps that models are made of. This class is the plain path, in ATen's own operators on any device. A device's
/// subclass replaces those that it can do faster, and is tested against this one.
class Operators {
 public:
  virtual ~Operators() = default;

  /// As at::empty, with the type and device of `like`.
  [[nodiscard]] virtual at::Tensor empty(at::IntArrayRef sizes, const at::Tensor& like) const;

  /// From [out, in] to the form that product() takes.
  [[nodiscard]] virtual at::Tensor pack(const at::Tensor& weight) const { return weight; }
  [[nodiscard]] virtual at::Tensor product(const at::Tensor& tokens, const at::Tensor& packed, const at::Tensor& bias,
                                           const Epilogue& epilogue) const;

  [[nodiscard]] virtual at::Tensor norm(const at::Tensor& tokens, const NormWeights& weights,
                                        Activation activation) const;

  /// Adds `addend` to `sum`, and gives the norm of that.
  [[nodiscard]] virtual at::Tensor add_and_norm(at::Tensor& sum, const at::Tensor& addend,
                                                const NormWeights& weights) const;

  /// Whether a residual is better left to add_and_norm() than to a product's epilogue.
  [[nodiscard]] virtual bool adds_in_norms() const { return true; }

  [[nodiscard]] virtual at::Tensor attend(const AttentionInputs& inputs) const;
  [[nodiscard]] virtual at::Tensor attend_causally(const AttentionInputs& inputs) const;
  [[nodiscard]] virtual at::Tensor attend_scattered(const AttentionInputs& inputs,
                                                    const ScatteredWindows& windows) const;

  /// For keys that are a square grid, row by row. `bias` is [batch, queries, heads * 2 * side]: for each head, what a
  /// query adds to the scores of each row's keys, and then to those of each column's.
  [[nodiscard]] virtual at::Tensor attend_on_grid(const AttentionInputs& inputs, const at::Tensor& bias) const;

  [[nodiscard]] virtual bool can_record() const { return false; }
  /// `work` must neither wait for the device nor copy to or from it.
  [[nodiscard]] virtual Replay record(const std::function<Tensors()>& work) const { return work; }

 protected:
  static at::Tensor activated(at::Tensor tokens, Activation activation);
  /// The queries, keys and values as [batch, heads, tokens, channels / heads], without a copy.
  static Tensors split_heads(const AttentionInputs& inputs);
  static at::Tensor join_heads(const at::Tensor& attended) { return attended.transpose(1, 2).flatten(2); }
};

}  // namespace editgauge::aten
