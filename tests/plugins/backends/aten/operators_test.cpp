#include "aten/cpu/operators.hpp"

#include <ATen/ops/linspace.h>

#include "aten/cpu/onednn.hpp"
#include "aten/fast_paths.hpp"
#include "tensors.hpp"

namespace editgauge::test {
namespace {

using aten::Activation;
using aten::Placement;
using aten::cpu::Factors;

/// ATen's operators in fp64 on the CPU are the measure.
const Placement exact{.type = at::kDouble};

constexpr std::array activations{Activation::gelu, Activation::none,       Activation::relu,
                                 Activation::silu, Activation::quick_gelu, Activation::tanh_gelu};

/// Each is about twice the step of its type. int8 has that of 7 bits, since it rounds whole rows to one step.
double tolerance_of(const Placement& placement) {
  if (placement.factors == Factors::int16) return 1e-3;
  if (placement.factors != Factors::fp32 || placement.type == at::kBFloat16) return 3e-2;
  return placement.type == at::kHalf ? 4e-3 : 1e-5;
}

std::shared_ptr<aten::cpu::CpuOperators> operators_on(const aten::cpu::Kernels& kernels) {
  return std::make_shared<aten::cpu::CpuOperators>(kernels, std::make_shared<aten::cpu::Buffers>(1 << 20));
}

/// Runs `check` on the device's thread: for each precision, for each set of kernels that the CPU can run, and for
/// oneDNN.
void for_each_fast_path(const std::function<void(const Placement&)>& check) {
  Log log;
  aten::DeviceThread(2, 1).run([&] {
    for (const char* precision : {"fp32", "fp16", "bf16"}) {
      INFO(std::string(precision));
      check(aten::with_fast_paths(test_placement(log, precision)));
    }
    for (const Factors factors : {Factors::fp32, Factors::bf16, Factors::int16, Factors::int8}) {
      for (const aten::cpu::Kernels* kernels : aten::cpu::usable_kernels(factors)) {
        const Placement placement{.factors = factors, .operators = operators_on(*kernels)};
        INFO(placement.precision(), " in panels of ", kernels->panel_width);
        check(placement);
      }
    }
    INFO("oneDNN");
    check({.operators = std::make_shared<aten::cpu::OneDnnOperators>()});
  });
  CHECK_FALSE(log.warnings == Has("failed its check"));
}

/// `step` is given a placement and the inputs on it. Those are first rounded, so that both sides get the same.
void compare(const Placement& fast, const aten::Tensors& inputs,
             const std::function<at::Tensor(const Placement&, const aten::Tensors&)>& step) {
  const auto on = [&](const Placement& placement) {
    aten::Tensors placed;
    for (const at::Tensor& input : inputs) placed.push_back(placement.place(input.to(fast.type)).clone());
    return step(placement, placed);
  };
  CHECK(error_in(on(fast), on(exact)) < tolerance_of(fast));
}

TEST_CASE("fast products agree with plain ones for any shape and epilogue") {
  for_each_fast_path([](const Placement& fast) {
    Noise noise;
    for (int trial = 0; trial < (fast.type == at::kFloat ? 60 : 6); ++trial) {
      const std::int64_t batch = noise.between(1, 3);
      const std::int64_t rows = noise.between(1, 200);
      const std::int64_t depth = noise.between(1, trial % 4 == 3 ? 2600 : 100);
      const std::int64_t columns = noise.between(1, 150);
      INFO(batch, "x", rows, "x", depth, " to ", columns);
      const aten::Tensors inputs{noise({batch, rows, depth + 1}), noise({columns, depth}) / std::sqrt(depth),
                                 noise({columns}), noise({trial % 5 == 0 ? batch : 1, rows, columns})};
      compare(fast, inputs, [&](const Placement& on, const aten::Tensors& in) {
        return on.operators->product(
            in[0].slice(2, 1), on.operators->pack(in[1]), in[2],
            {activations.at(static_cast<std::size_t>(trial / 2 % 6)), trial % 2 == 0 ? in[3] : at::Tensor()});
      });
    }
  });
}

TEST_CASE("fast norms agree with plain ones for any width and far from zero") {
  for_each_fast_path([](const Placement& fast) {
    Noise noise;
    for (const std::int64_t width : {4, 17, 32, 96, 100, 144, 576, 1152}) {
      INFO("width ", width);
      const std::int64_t rows = noise.between(1, 300);
      const aten::Tensors inputs{noise({rows, width}) + (fast.type == at::kFloat ? 10 : 1), noise({width}),
                                 noise({width}), noise({rows, width})};
      compare(fast, inputs, [&](const Placement& on, const aten::Tensors& in) {
        at::Tensor sum = in[3];
        const at::Tensor normed = on.operators->add_and_norm(sum, in[0], {in[1], in[2], 1e-6});
        return at::cat({on.operators->norm(in[0], {in[1], in[2], 0.1}, Activation::gelu), normed, sum});
      });
    }
  });
}

TEST_CASE("fast attention agrees with plain attention for any shape and a side that is shared") {
  for_each_fast_path([](const Placement& fast) {
    Noise noise;
    for (int trial = 0; const std::int64_t width : {2, 7, 16, 16, 32, 56, 64, 72, 96, 96, 128, 136}) {
      const std::int64_t heads = noise.between(1, 3);
      const std::int64_t queries = noise.between(1, trial % 2 == 0 ? 400 : 20);
      const std::int64_t keys = noise.between(1, trial % 4 < 2 ? 300 : 20);
      INFO(queries, " queries, ", keys, " keys, ", heads, " heads of ", width);
      const aten::Tensors inputs{2 * noise({trial % 3 == 0 ? 1 : 2, queries, heads * width}),
                                 noise({trial % 3 == 1 ? 1 : 2, keys, 2 * heads * width})};
      compare(fast, inputs, [&](const Placement& on, const aten::Tensors& in) {
        return on.operators->attend({in[0], in[1].chunk(2, 2)[0], in[1].chunk(2, 2)[1], heads});
      });
      ++trial;
    }
  });
}

TEST_CASE("fast attention agrees with plain attention in scattered windows with padding") {
  for_each_fast_path([](const Placement& fast) {
    Noise noise;
    const at::Tensor queries = noise({700}).argsort();
    const at::Tensor keys = at::constant_pad_nd(noise({300}).argsort().view({3, 100}), {0, 21}, 300);
    compare(fast, {noise({2, 700, 48}), noise({2, 300, 48}), noise({2, 300, 48}), noise({2, 48})},
            [&](const Placement& on, const aten::Tensors& in) {
              const std::vector<aten::WindowGroup> groups{
                  {queries.slice(0, 0, 660).view({2, 330}).to(on.device), keys.slice(0, 0, 2).to(on.device)},
                  {queries.slice(0, 660).view({1, 40}).to(on.device), keys.slice(0, 2).to(on.device)}};
              return on.operators->attend_scattered({in[0], in[1], in[2], 2}, {groups, in[3][0], in[3][1]});
            });
  });
}

TEST_CASE("attention on a grid agrees with a softmax that holds every score") {
  for_each_fast_path([](const Placement& fast) {
    Noise noise;
    for (const auto& [side, width] : {std::pair<std::int64_t, std::int64_t>{1, 3}, {5, 8}, {14, 64}, {20, 80}}) {
      INFO("a side of ", side, ", heads of ", width);
      const aten::Tensors inputs{noise({3, 2, side * side, 2 * width}), noise({2, side * side, 4 * side})};
      compare(fast, inputs, [&](const Placement& on, const aten::Tensors& in) {
        if (on.type != exact.type) return on.operators->attend_on_grid({in[0][0], in[0][1], in[0][2], 2}, in[1]);
        const at::Tensor by_head = in[0].unflatten(3, {2, width}).transpose(2, 3);
        const aten::Tensors bias = in[1].unflatten(2, {2, -1}).transpose(1, 2).chunk(2, 3);
        const at::Tensor scores = by_head[0].matmul(by_head[1].mT()) / std::sqrt(width) +
                                  (bias[0].unsqueeze(4) + bias[1].unsqueeze(3)).flatten(3);
        return scores.softmax(3).matmul(by_head[2]).transpose(1, 2).flatten(2);
      });
    }
  });
}

TEST_CASE("the kernels' activations are within 5e-7 of the exact ones and their softmax takes huge scores") {
  for (const aten::cpu::Kernels* kernels : aten::cpu::usable_kernels(Factors::fp32)) {
    const aten::cpu::CpuOperators fast = *operators_on(*kernels);
    const at::Tensor x = at::linspace(-20, 4, 20'001).unsqueeze(1);
    const at::Tensor precise = x.to(at::kDouble);
    for (const auto& [activation, expected] : {std::pair(Activation::gelu, at::gelu(precise)),
                                               {Activation::tanh_gelu, at::gelu(precise, "tanh")},
                                               {Activation::silu, precise * precise.sigmoid()},
                                               {Activation::quick_gelu, precise * (1.702 * precise).sigmoid()}}) {
      const at::Tensor found =
          fast.product(x, fast.pack(at::tensor({1.0F}).view({1, 1})), at::tensor({0.0F}), {activation});
      CHECK((found - expected).abs().max().item<double>() < 5e-7);
    }

    // The last key outweighs all the others, in a later block than theirs.
    const at::Tensor keys = at::linspace(-1000, 1000, 101).view({1, 101, 1});
    CHECK(fast.attend({at::tensor({50.0F}).view({1, 1, 1}), keys, keys}).item<float>() == 1000);
  }
}

TEST_CASE("no sum of integers overflows, and a row keeps its digits whatever its size") {
  // Equal or opposite rows give the largest sums there are. After the Hadamard transform, so does a lone channel.
  Noise noise;
  const at::Tensor lone = at::zeros({4000});
  lone.slice(0, 0, 4000, 32).fill_(1);
  const at::Tensor rows = at::stack({at::zeros({4000}) + 1, noise({4000}).sign(), lone, noise({4000})});
  const at::Tensor weights = at::cat({rows, -rows});
  for_each_fast_path([&](const Placement& fast) {
    if (fast.factors == Factors::fp32) return;
    for (const double size : {1e-9, 1.0, -1e9}) {
      for (std::int64_t row = 0; row < rows.size(0); ++row) {
        INFO("row ", row, " times ", size);
        compare(fast, {rows.slice(0, row, row + 1) * size, weights, at::zeros({8})},
                [](const Placement& on, const aten::Tensors& in) {
                  return on.operators->product(in[0], on.operators->pack(in[1]), in[2], {});
                });
      }
    }
    const at::Tensor bias = noise({8});
    CHECK(error_in(fast.operators->product(at::zeros({1, 4000}), fast.operators->pack(weights), bias, {})[0], bias) <
          1e-9);
  });
}

TEST_CASE("int8 keeps the small channels beside one that is a hundred times as large") {
  Noise noise;
  const at::Tensor tokens = noise({50, 384});
  const at::Tensor weights = noise({40, 384});
  tokens.select(1, 7).fill_(100);
  weights.select(1, 7).zero_();
  const at::Tensor expected = at::linear(tokens, weights);
  for (const aten::cpu::Kernels* kernels : aten::cpu::usable_kernels(Factors::int8)) {
    const auto fast = operators_on(*kernels);
    const at::Tensor found = fast->product(tokens, fast->pack(weights), at::zeros({40}), {});
    // Rounded as they are, to steps of 0.4, the tokens would be 11% off.
    CHECK(((found - expected).norm() / expected.norm()).item<double>() < 0.075);
  }
}

TEST_CASE("attention keeps many small weights beside one large one, and bears equal ones") {
  for_each_fast_path([](const Placement& fast) {
    if (fast.type != at::kFloat) return;
    for (const float lead : {0.0F, 10.0F}) {
      // With the lead, each other key weighs 1/22,000 of the first. Together they make up a sixth of the result.
      const at::Tensor keys = at::zeros({1, 4096, 1});
      const at::Tensor values = keys + 1;
      keys[0][0].fill_(lead);
      values[0][0].fill_(-1);
      const double first = std::exp(lead);
      const at::Tensor found =
          fast.operators->attend({fast.place(at::zeros({1, 40, 1}) + 1), fast.place(keys), fast.place(values)});
      CHECK(found[0][39].item<double>() == doctest::Approx((4095 - first) / (4095 + first)).epsilon(0.005));
    }
  });
}

TEST_CASE("a product is the same after LibTorch has used the processor's matrix unit on that thread") {
  for_each_fast_path([](const Placement& fast) {
    const at::Tensor square = fast.place(Noise()({48, 48}));
    const at::Tensor packed = fast.operators->pack(square);
    const at::Tensor before = fast.operators->product(square, packed, square[0], {});
    const at::Tensor other = Noise()({100, 70}).to(at::kBFloat16);
    std::ignore = at::linear(other, other);
    CHECK(fast.operators->product(square, packed, square[0], {}).equal(before));
  });
}

TEST_CASE("a precision is what the device can do for the kind of model, or else an error with the cure") {
  const auto chosen = [](const char* precision, const aten::Leeway& leeway = {}) {
    return aten::choose_placement({.options = Options(Json{{"device", "cpu"}, {"precision", precision}})}, leeway)
        .precision();
  };
  for (const char* precision : {"fp32", "fp16", "bf16", "int16", "int8"}) CHECK(chosen(precision) == precision);
  CHECK(chosen("auto", aten::leeway_of_sam) == "fp32");
  CHECK(chosen("fastest", aten::leeway_of_sam) == "int8");
  CHECK(chosen("fastest") == "int16");

  const Variable plain("EDITGAUGE_PLAIN", "kernels");
  CHECK(chosen("fastest") == "fp32");
  CHECK(error_of([&] { chosen("int8"); }) == Has("int8", "AVX2", "fastest"));
}

TEST_CASE("no fast path turns a NaN into a number") {
  for_each_fast_path([](const Placement& fast) {
    Noise noise;
    const at::Tensor sound = fast.place(noise({1, 70, 32}));
    const at::Tensor spoilt = sound.clone();
    spoilt[0][3][5].fill_(NAN);
    const aten::Operators& operators = *fast.operators;
    const auto has_nan = [](const at::Tensor& result) { return result[0][3].isnan().any().item<bool>(); };
    for (const Activation activation : activations) {
      CHECK(has_nan(operators.product(spoilt, operators.pack(sound[0].slice(0, 0, 32)), sound[0][0], {activation})));
      CHECK(has_nan(operators.norm(spoilt, {sound[0][0], sound[0][1], 1e-6}, activation)));
    }
    // A NaN in a model reaches the queries, the keys and the values together.
    CHECK(has_nan(operators.attend({spoilt, spoilt, spoilt, 2})));
  });
}

TEST_CASE("freed buffers are used again and living ones are not") {
  const auto buffers = std::make_shared<aten::cpu::Buffers>(3 << 20);
  const auto mebibytes = [&](std::int64_t count) { return buffers->empty({count << 20}, at::kByte); };
  mebibytes(2).fill_(7);
  at::Tensor reused = mebibytes(2);
  CHECK(reused.min().item<int>() == 7);
  CHECK(mebibytes(2).max().item<int>() == 0);  // Fresh from the kernel.

  reused.reset();
  mebibytes(3).fill_(9);  // Together they are more than may lie idle, so the older one goes.
  const at::Tensor newer = mebibytes(3);
  CHECK(newer.min().item<int>() == 9);
  CHECK(mebibytes(2).max().item<int>() == 0);
}

TEST_CASE("EDITGAUGE_PLAIN turns off the paths that it names and refuses other names") {
  const auto paths_for = [](const std::string& names) {
    const Variable plain("EDITGAUGE_PLAIN", names);
    const aten::FastPaths paths = aten::FastPaths::from_environment();
    return fmt::format("{:d}{:d}{:d}{:d}", paths.kernels, paths.attention, paths.gelu, paths.graphs);
  };
  CHECK(paths_for("") == "1111");
  CHECK(paths_for("graphs,kernels") == "0110");
  CHECK(paths_for("all") == "0000");
  CHECK(error_of([&] { paths_for("graph"); }) == Has("EDITGAUGE_PLAIN", "'graph'", "graphs"));
}

}  // namespace
}  // namespace editgauge::test
