#include "aten/layers.hpp"

#include <c10/core/InferenceMode.h>

#include <mutex>
#include <utility>

#include "aten/cpu/team.hpp"

namespace editgauge::aten {

Affine Affine::read(const Weights& weights, std::int64_t in, std::int64_t out) {
  return {weights.read("weight", {out, in}), weights.read("bias", {out})};
}

Affine Affine::from_convolution(const Weights& weights, std::int64_t in, std::int64_t out, std::int64_t side) {
  // [out, in, y, x] -> [out, (y, x, in)]
  return {weights.read("weight", {out, in, side, side}).permute({0, 2, 3, 1}).flatten(1), weights.read("bias", {out})};
}

Affine Affine::followed_by(const Affine& next) const {
  // In fp64, so that the order of LibTorch's sums, which depends on its threads, is rounded away.
  const at::Tensor outer = next.weight.to(at::kDouble);
  return {outer.matmul(weight.to(at::kDouble)).to(at::kFloat),
          (outer.matmul(bias.to(at::kDouble)) + next.bias).to(at::kFloat)};
}

Linear::Linear(const Affine& affine, const Placement& placement)
    : operators_(placement.operators),
      packed_(operators_->pack(placement.place(affine.weight))),
      bias_(placement.place(affine.bias)) {}

LayerNorm::LayerNorm(const Weights& weights, std::int64_t channels, double epsilon)
    : operators_(weights.placement().operators),
      weights_{weights.get("weight", {channels}), weights.get("bias", {channels}), epsilon} {}

void Residual::add(const Linear& layer, const at::Tensor& input) {
  sum();
  if (layer.operators_->adds_in_norms()) {
    pending_ = layer(input);
  } else {
    sum_ = layer(input, {.residual = sum_});
  }
}

at::Tensor Residual::normed(const LayerNorm& norm) {
  if (!pending_.defined()) return norm(sum_);
  const at::Tensor earlier = std::exchange(sum_, std::exchange(pending_, {}));
  return norm.operators_->add_and_norm(sum_, earlier, norm.weights_);
}

const at::Tensor& Residual::sum() {
  if (pending_.defined()) sum_ = std::exchange(pending_, {}).add_(sum_);
  return sum_;
}

Mlp::Mlp(const Weights& weights, std::int64_t in, std::int64_t out, Activation activation, int inner_layers)
    : placement_(weights.placement()), activation_(activation) {
  const std::int64_t hidden = weights.length("proj_in.weight", 0);
  layers_.emplace_back(weights / "proj_in", in, hidden);
  for (int i = 0; i < inner_layers; ++i) layers_.emplace_back(weights / "layers" / i, hidden, hidden);
  layers_.emplace_back(weights / "proj_out", hidden, out);
}

at::Tensor Mlp::hidden(at::Tensor tokens) const {
  for (std::size_t i = 0; i + 1 < layers_.size(); ++i) tokens = layers_[i](tokens, {.activation = activation_});
  return tokens;
}

void Mlp::add_to(Residual& residual, const LayerNorm& norm) const {
  if (!placement_.device.is_cpu()) return residual.add(layers_.back(), hidden(residual.normed(norm)));
  constexpr std::int64_t cache_sized_run = 128;
  const at::Tensor rows = residual.sum().flatten(0, -2);
  const auto forward = [&](Run run) { return (*this)(norm(run.of(rows)), {.residual = run.of(rows)}); };
  residual = Residual(in_runs(*placement_.operators, rows, cache_sized_run, forward).view(residual.sum().sizes()));
}

at::Tensor in_runs(const Operators& operators, const at::Tensor& tokens, std::int64_t run,
                   const std::function<at::Tensor(Run)>& work) {
  const std::int64_t runs = tokens.size(0) / run;
  if (!tokens.is_cpu() || runs < 4 * cpu::team_size() || runs * run != tokens.size(0)) return work({0, tokens.size(0)});
  at::Tensor whole;
  std::once_flag has_shape;
  cpu::share_out(runs, [&, is_inference = c10::InferenceMode::is_enabled()](std::int64_t i) {
    const c10::InferenceMode as_the_caller(is_inference);
    const at::Tensor part = work({i * run, run});
    std::call_once(has_shape, [&] {
      std::vector<std::int64_t> sizes = part.sizes().vec();
      sizes.front() *= runs;
      whole = operators.empty(sizes, part);
    });
    whole.narrow(0, i * part.size(0), part.size(0)).copy_(part);
  });
  return whole;
}

}  // namespace editgauge::aten
