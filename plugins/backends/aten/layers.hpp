#pragma once

#include "aten/products.hpp"
#include "aten/weights.hpp"

namespace editgauge::aten {

// Every layer takes tokens with their channels last, and any axes before them.

struct Linear {
  at::Tensor weight;  ///< [out, in]
  at::Tensor bias;    ///< [out]

  static Linear load(const Weights& weights, std::int64_t in, std::int64_t out);

  /// A convolution whose stride is its kernel's side, for tokens that hold one kernel's pixels in row-major order.
  /// It stays in fp32 on the CPU until it is placed, so that it can be folded without loss.
  static Linear from_convolution(const Weights& weights, std::int64_t in, std::int64_t out, std::int64_t side = 1);

  /// One layer that does what this one and then `next` do.
  [[nodiscard]] Linear followed_by(const Linear& next) const;
  [[nodiscard]] Linear placed(const Placement& placement) const;

  at::Tensor operator()(const at::Tensor& tokens, Activation activation = Activation::none) const {
    return product(tokens, weight, bias, activation);
  }
};

struct LayerNorm {
  LayerNorm(const Weights& weights, std::int64_t channels, double small_number);

  at::Tensor operator()(const at::Tensor& tokens) const {
    return at::layer_norm(tokens, weight.sizes(), weight, bias, epsilon);
  }

  at::Tensor weight;
  at::Tensor bias;
  double epsilon;
};

/// `proj_in`, any number of `layers.N`, and `proj_out`, with the activation between them.
class Mlp {
 public:
  Mlp(const Weights& weights, std::int64_t in, std::int64_t out, Activation activation, int inner_layers = 0);

  at::Tensor operator()(at::Tensor tokens) const;

 private:
  std::vector<Linear> layers_;
  Activation activation_;
};

/// Multi-head attention on [batch, tokens, channels]. A side whose batch is 1 serves the whole batch of the other.
at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values, std::int64_t heads);

}  // namespace editgauge::aten
