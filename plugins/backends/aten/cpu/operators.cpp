#include "aten/cpu/operators.hpp"

#include <algorithm>

#include "aten/cpu/team.hpp"

namespace editgauge::aten::cpu {
namespace {

/// With fewer queries or keys, encoding them takes longer than it saves.
constexpr Index fewest_to_encode = 32;

/// A product's weights are read once for so many rows, which is seldom enough for main memory to keep up.
constexpr Index block_rows = 128;

Index parts_of(Index whole, Index part) { return (whole + part - 1) / part; }

float* floats_of(const at::Tensor& tensor) { return tensor.defined() ? tensor.data_ptr<float>() : nullptr; }

/// One head of one item of [batch, tokens, channels], and of those the tokens of one window, if there are windows.
struct HeadView {
  HeadView(const at::Tensor& tokens, const at::Tensor& windows, const at::Tensor& spare_row = {})
      : all{floats_of(tokens), tokens.stride(1), tokens.size(1), nullptr, tokens.size(1), floats_of(spare_row)},
        item_stride(tokens.size(0) == 1 ? 0 : tokens.stride(0)) {
    if (!windows.defined()) return;
    all.numbers = windows.const_data_ptr<Index>();
    all.count = windows.size(1);
  }

  [[nodiscard]] Rows rows(Index item, Index window, Index channel, Index first, Index most) const {
    Rows some = all;
    some.first += item * item_stride + channel + (all.numbers == nullptr ? first * all.stride : 0);
    some.count = std::min(most, all.count - first);
    if (all.numbers != nullptr) some.numbers += window * all.count + first;
    if (all.spare != nullptr) some.spare += channel;
    return some;
  }

  Rows all;
  Index item_stride;
};

}  // namespace

at::Tensor CpuOperators::empty(at::IntArrayRef sizes, const at::Tensor& like) const {
  return buffers_->empty(sizes, like.scalar_type());
}

at::Tensor CpuOperators::as_words(const at::Tensor& rows, Side side) const {
  const Index length = rows.size(-1);
  at::Tensor input = rows.contiguous().view({-1, length});
  if (kernels_.factors == Factors::fp32) return input;
  const Index count = input.size(0);
  const Index stride = words_for(kernels_.factors, length) + trailer_length(kernels_.factors);
  at::Tensor words = buffers_->empty({count, stride}, at::kFloat);
  constexpr Index at_a_time = 32;
  share_out(parts_of(count, at_a_time), [&, from = floats_of(input), to = floats_of(words)](Index block) {
    std::vector<float> scratch(static_cast<std::size_t>(length + longest_group));
    for (Index row = block * at_a_time; row < std::min(count, (block + 1) * at_a_time); ++row)
      kernels_.encode(kernels_.factors, side, from + row * length, length, to + row * stride, scratch.data());
  });
  return words;
}

at::Tensor CpuOperators::pack(const at::Tensor& weight) const {
  if (weight.scalar_type() != at::kFloat) return Operators::pack(weight);
  const Index width = kernels_.panel_width;
  const Index columns = weight.size(0);
  const at::Tensor rows = as_words(weight, Side::weights);
  const Index depth = rows.size(1);
  at::Tensor panels = at::empty({parts_of(columns, width), depth, width}, at::kFloat);
  share_out(panels.size(0), [&, from = floats_of(rows), to = floats_of(panels)](Index panel) {
    for (Index step = 0; step < depth; ++step) {
      for (Index i = 0, column = panel * width; i < width; ++i, ++column)
        to[(panel * depth + step) * width + i] = column < columns ? from[column * depth + step] : 0;
    }
  });
  return panels;
}

at::Tensor CpuOperators::product(const at::Tensor& tokens, const at::Tensor& packed, const at::Tensor& bias,
                                 const Epilogue& epilogue) const {
  if (packed.scalar_type() != at::kFloat) return Operators::product(tokens, packed, bias, epilogue);
  const Index depth = packed.size(1);
  const Index columns = bias.size(0);
  const at::Tensor input = as_words(tokens, Side::tokens);
  const Index rows = input.size(0);
  std::vector<Index> sizes = tokens.sizes().vec();
  sizes.back() = columns;
  at::Tensor result = empty(sizes, tokens);

  const at::Tensor residual = epilogue.residual.defined() ? epilogue.residual.contiguous() : at::Tensor();
  // No block reaches across the place where a shared residual starts again.
  const Index period = residual.defined() ? residual.numel() / columns : rows;
  TORCH_CHECK(input.size(1) == depth && rows % period == 0 && (!residual.defined() || residual.size(-1) == columns),
              "a product's shapes do not fit");
  const Index blocks_a_period = parts_of(period, block_rows);
  const Index blocks = rows / period * blocks_a_period;
  // Few rows are shared out by columns as well, so that every thread has several turns.
  const Index strips = team_size() == 1 ? 1 : parts_of(8 * team_size(), blocks);
  const Index strip = parts_of(packed.size(0), strips) * kernels_.panel_width;
  const Index strips_a_block = parts_of(columns, strip);

  const Product whole{floats_of(input),
                      floats_of(packed),
                      floats_of(bias),
                      floats_of(residual),
                      floats_of(result),
                      columns,
                      rows,
                      depth,
                      columns,
                      epilogue.activation};
  share_out(blocks * strips_a_block, [&](Index turn) {
    const Index block = turn / strips_a_block;
    const Index in_period = block % blocks_a_period * block_rows;
    const Index row = block / blocks_a_period * period + in_period;
    const Index column = turn % strips_a_block * strip;
    Product part = whole;
    part.tokens += row * depth;
    part.panels += column * depth;
    part.bias += column;
    if (part.residual != nullptr) part.residual += in_period * columns + column;
    part.result += row * columns + column;
    part.rows = std::min(block_rows, period - in_period);
    part.columns = std::min(strip, columns - column);
    kernels_.multiply(part);
  });
  return result;
}

at::Tensor CpuOperators::norm(const at::Tensor& tokens, const NormWeights& weights, Activation activation) const {
  if (tokens.scalar_type() != at::kFloat) return Operators::norm(tokens, weights, activation);
  const Index width = weights.weight.size(0);
  TORCH_CHECK(tokens.size(-1) == width, "a norm's shapes do not fit");
  const at::Tensor input = tokens.contiguous();
  at::Tensor result = empty(tokens.sizes(), tokens);
  const Norm whole{floats_of(input),
                   floats_of(weights.weight),
                   floats_of(weights.bias),
                   floats_of(result),
                   tokens.numel() / width,
                   width,
                   static_cast<float>(weights.epsilon),
                   activation};
  share_out(parts_of(whole.rows, block_rows), [&](Index block) {
    Norm part = whole;
    part.tokens += block * block_rows * width;
    part.result += block * block_rows * width;
    part.rows = std::min(block_rows, whole.rows - block * block_rows);
    in_fp32_.normalise(part);
  });
  return result;
}

at::Tensor CpuOperators::attend(const AttentionInputs& inputs) const {
  if (inputs.queries.size(2) / inputs.heads > Kernels::widest_head) return Operators::attend(inputs);
  return attend_in(inputs, {.groups = {WindowGroup{}}});
}

at::Tensor CpuOperators::attend_scattered(const AttentionInputs& inputs, const ScatteredWindows& windows) const {
  if (inputs.queries.size(2) / inputs.heads > Kernels::widest_head) return Operators::attend_scattered(inputs, windows);
  return attend_in(inputs, {windows.groups, as_floats(windows.spare_key), as_floats(windows.spare_value)});
}

at::Tensor CpuOperators::attend_on_grid(const AttentionInputs& inputs, const at::Tensor& bias) const {
  if (std::max(inputs.queries.size(2), bias.size(2)) / inputs.heads > Kernels::widest_head)
    return Operators::attend_on_grid(inputs, bias);
  return attend_in(inputs, {.groups = {WindowGroup{}}}, as_floats(bias));
}

at::Tensor CpuOperators::as_floats(const at::Tensor& tokens) const {
  if (tokens.scalar_type() == at::kFloat && tokens.stride(-1) == 1) return tokens;
  return buffers_->empty(tokens.sizes(), at::kFloat).copy_(tokens);
}

at::Tensor CpuOperators::attend_in(const AttentionInputs& inputs, const ScatteredWindows& windows,
                                   const at::Tensor& bias) const {
  const Tensors given{as_floats(inputs.queries), as_floats(inputs.keys), as_floats(inputs.values)};
  const Index batch = std::max(given[0].size(0), given[1].size(0));
  const Index width = given[0].size(2) / inputs.heads;
  const Index side = bias.defined() ? bias.size(2) / inputs.heads / 2 : 0;
  const at::Tensor result = empty({batch, given[0].size(1), given[0].size(2)}, given[0]);

  for (const WindowGroup& group : windows.groups) {
    const HeadView queries(given[0], group.queries);
    const HeadView keys(given[1], group.keys, windows.spare_key);
    const HeadView values(given[2], group.keys, windows.spare_value);
    const HeadView results(result, group.queries);
    const HeadView biases(side > 0 ? bias : given[0], group.queries);
    const Index count = group.queries.defined() ? group.queries.size(0) : 1;
    const Index parts = parts_of(queries.all.count, Kernels::most_queries);
    const Kernels& kernels = std::min(queries.all.count, keys.all.count) < fewest_to_encode ? in_fp32_ : kernels_;
    // A task is one head in one window.
    const auto part_of = [&](Index task, Index part) {
      const Index head = task % inputs.heads;
      const Index window = task / inputs.heads % count;
      const Index item = task / inputs.heads / count;
      const Index first = part * Kernels::most_queries;
      return Attention{.queries = queries.rows(item, window, head * width, first, Kernels::most_queries),
                       .keys = keys.rows(item, window, head * width, 0, keys.all.count),
                       .values = values.rows(item, window, head * width, 0, keys.all.count),
                       .result = results.rows(item, window, head * width, first, Kernels::most_queries),
                       .width = width,
                       .grid_side = side,
                       .bias = biases.rows(item, window, head * 2 * side, first, Kernels::most_queries)};
    };
    const Index tasks = batch * count * inputs.heads;
    if (parts == 1) {
      share_out(tasks, [&](Index task) { kernels.attend(part_of(task, 0)); });
      continue;
    }

    // The parts of a head's queries share its keys and values, so those are gathered first, and only once.
    const Index blocks = parts_of(keys.all.count, Kernels::keys_a_block);
    const Index length = kernels.block_length(width);
    const at::Tensor gathered = buffers_->empty({tasks, blocks, length}, at::kFloat);
    float* const first_block = floats_of(gathered);
    share_out(tasks * blocks, [&](Index turn) {
      kernels.gather(part_of(turn / blocks, 0), turn % blocks * Kernels::keys_a_block, first_block + turn * length);
    });
    share_out(tasks * parts, [&](Index turn) {
      Attention part = part_of(turn / parts, turn % parts);
      part.blocks = first_block + turn / parts * blocks * length;
      kernels.attend(part);
    });
  }
  return result.to(inputs.queries.scalar_type());
}

}  // namespace editgauge::aten::cpu
