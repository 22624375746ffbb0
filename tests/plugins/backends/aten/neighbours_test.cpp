// What a model owes to the process that it lives in, and what it must not take from it.
#include <editgauge/process.hpp>

#include "runner/supervisor.hpp"
#include "tensors.hpp"

namespace editgauge::test {
namespace {

TEST_CASE("precision auto is fp32 but for a model that asks for another on a GPU") {
  const ModelRequest request{.options = Options(Json{{"device", test_device()}, {"precision", "auto"}})};
  CHECK(aten::choose_placement(request).precision() == "fp32");
  CHECK(aten::choose_placement(request, aten::leeway_of_sam).precision() == (test_device() == "cpu" ? "fp32" : "fp16"));
}

TEST_CASE("fp32 stays fp32 in a process that allows TF32") {
  Log log;
  Noise noise;
  const aten::Placement placement = test_placement(log);
  const at::Tensor tokens = noise({2, 512, 256});
  const at::Tensor weight = noise({384, 256});
  const at::Tensor bias = noise({384});
  const at::Tensor exact = at::linear(tokens.to(at::kDouble), weight.to(at::kDouble), bias.to(at::kDouble));
  const auto error_of_product = [&] {
    return error_in(
        placement.operators->product(placement.place(tokens), placement.place(weight), placement.place(bias), {}),
        exact);
  };
  at::globalContext().setAllowTF32CuBLAS(true);
  CHECK(aten::DeviceThread::of(placement)->run(error_of_product) < 1e-5);
  if (placement.device.is_cuda()) CHECK(error_of_product() > 1e-5);  // The process's own threads keep their setting.
  at::globalContext().setAllowTF32CuBLAS(false);
}

TEST_CASE("a process that is no worker gets a fatal error once its GPU is lost") {
  bool is_lost = false;
  aten::DeviceThread thread(1, 1, [&] { TORCH_CHECK(!is_lost, "illegal access\nand advice"); });
  CHECK_THROWS_WITH_AS(thread.run([] { TORCH_CHECK(false, "bad shape"); }), "LibTorch: bad shape", Error);
  const auto lose = [&] {
    is_lost = true;
    TORCH_CHECK(false, "launch failed");
  };
  const char* message = "this process lost its GPU (illegal access), and cannot score any more; start a new one";
  CHECK_THROWS_WITH_AS(thread.run(lose), message, FatalError);
  CHECK_THROWS_WITH_AS(thread.run([] {}), message, FatalError);
}

/// Gives 7, unless it is told to read past a tensor's end. On a GPU, that spoils the process's CUDA context.
int element_on_device(bool goes_astray) {
  Log log;
  const aten::Placement placement = test_placement(log);
  const auto pretend = [=] { TORCH_CHECK(!goes_astray, "device-side assert triggered"); };
  const auto thread = placement.device.is_cuda() ? aten::DeviceThread::of(placement)
                                                 : std::make_shared<aten::DeviceThread>(1, 1, pretend);
  return thread->run([&] {
    const at::Tensor index = at::tensor({std::int64_t{goes_astray ? 99 : 0}}).to(placement.device);
    return placement.place(at::tensor({7.0F})).index_select(0, index).item<int>();
  });
}

TEST_CASE("a worker that loses its GPU is replaced") {
  Log log;
  Watch watch;
  const auto work = [&] {
    const Watch::Guard guard(watch, {.pair = 0, .entry = 0}, 600);
    try {
      return is_worker() ? element_on_device(watch.suspects().empty()) : 0;
    } catch (const Error&) {
      return 1;
    }
  };
  CHECK(supervise(watch, work, log).status == 7);
  CHECK(log.warnings == Has("the worker lost its GPU", "device-side assert", "a new one goes on"));
}

}  // namespace
}  // namespace editgauge::test
