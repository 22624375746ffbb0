#pragma once

#include "aten/weights.hpp"

namespace editgauge::aten {

// Every layer takes tokens with their channels last, and any axes before them.

/// A linear layer's numbers, in fp32 on the CPU, where they can be folded without loss.
struct Affine {
  at::Tensor weight;  ///< [out, in]
  at::Tensor bias;    ///< [out]

  static Affine read(const Weights& weights, std::int64_t in, std::int64_t out);

  /// A convolution, for tokens that hold one kernel's pixels in row-major order.
  static Affine from_convolution(const Weights& weights, std::int64_t in, std::int64_t out, std::int64_t side = 1);

  /// With each output multiplied by its factor.
  [[nodiscard]] Affine scaled(const at::Tensor& factors) const {
    return {weight * factors.unsqueeze(1), bias * factors};
  }

  /// One layer that does what this one and then `next` do.
  [[nodiscard]] Affine followed_by(const Affine& next) const;
};

class Linear {
 public:
  Linear(const Affine& affine, const Placement& placement);
  Linear(const Weights& weights, std::int64_t in, std::int64_t out)
      : Linear(Affine::read(weights, in, out), weights.placement()) {}

  at::Tensor operator()(const at::Tensor& tokens, const Epilogue& epilogue = {}) const {
    return operators_->product(tokens, packed_, bias_, epilogue);
  }

  [[nodiscard]] const at::Tensor& bias() const { return bias_; }

 private:
  friend class Residual;

  std::shared_ptr<const Operators> operators_;
  at::Tensor packed_;
  at::Tensor bias_;
};

class LayerNorm {
 public:
  LayerNorm(const Weights& weights, std::int64_t channels, double epsilon);

  at::Tensor operator()(const at::Tensor& tokens, Activation activation = Activation::none) const {
    return operators_->norm(tokens, weights_, activation);
  }

 private:
  friend class Residual;

  std::shared_ptr<const Operators> operators_;
  NormWeights weights_;
};

/// The running sum of a transformer's blocks. Each addition is fused with the product before it or the norm after it,
/// whichever the device does better.
class Residual {
 public:
  explicit Residual(at::Tensor start) : sum_(std::move(start)) {}

  void add(const Linear& layer, const at::Tensor& input);
  [[nodiscard]] at::Tensor normed(const LayerNorm& norm);

  /// Later additions leave this tensor as it is.
  const at::Tensor& sum();

 private:
  at::Tensor sum_;
  at::Tensor pending_;  ///< not yet added, if it is defined
};

/// `proj_in`, any number of `layers.N`, and `proj_out`, with the activation between them.
class Mlp {
 public:
  Mlp(const Weights& weights, std::int64_t in, std::int64_t out, Activation activation, int inner_layers = 0);

  at::Tensor operator()(const at::Tensor& tokens, const Epilogue& epilogue = {}) const {
    return layers_.back()(hidden(tokens), epilogue);
  }

  /// Adds to the residual what this makes of its norm.
  void add_to(Residual& residual, const LayerNorm& norm) const;

 private:
  [[nodiscard]] at::Tensor hidden(at::Tensor tokens) const;

  Placement placement_;
  std::vector<Linear> layers_;
  Activation activation_;
};

/// A stretch of the first axis.
struct Run {
  std::int64_t first = 0;
  std::int64_t count = 0;

  [[nodiscard]] at::Tensor of(const at::Tensor& tokens) const { return tokens.narrow(0, first, count); }
};

/// `work` on all of `tokens`, for work in which each `run` of the first axis is independent of the others. If there are
/// enough runs, each thread of a CPU takes whole ones. What lies between the steps of the work then stays in that
/// core's cache, and no thread waits for another.
at::Tensor in_runs(const Operators& operators, const at::Tensor& tokens, std::int64_t run,
                   const std::function<at::Tensor(Run)>& work);

}  // namespace editgauge::aten
