#include "aten/cuda/graph.hpp"

#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>

#include <memory>

namespace editgauge::aten::cuda {
namespace {

struct Captured {
  at::cuda::CUDAGraph graph;
  Tensors results;  ///< in the graph's memory, so they go before it
};

/// A capture that is left open would swallow all later work on its stream.
void end_capture(at::cuda::CUDAGraph& graph, c10::MempoolId_t pool) {
  try {
    graph.capture_end();
  } catch (const c10::Error&) {
    // The capture was spoilt, and LibTorch gave up before it told the allocator that it is over.
    std::ignore = cudaGetLastError();
    c10::cuda::CUDACachingAllocator::endAllocateToPool(c10::cuda::current_device(), pool);
    c10::cuda::CUDACachingAllocator::releasePool(c10::cuda::current_device(), pool);
    throw;
  }
}

}  // namespace

Replay record_graph(const std::function<Tensors()>& work) {
  // The graph gets memory of its own, and the allocator cannot free what it has cached while it captures.
  c10::cuda::getCurrentCUDAStream().synchronize();
  c10::cuda::CUDACachingAllocator::emptyCache();

  const auto captured = std::make_shared<Captured>();
  const c10::MempoolId_t pool = at::cuda::graph_pool_handle();
  // Other threads may go on using CUDA meanwhile.
  captured->graph.capture_begin(pool, cudaStreamCaptureModeThreadLocal);
  try {
    captured->results = work();
  } catch (...) {
    end_capture(captured->graph, pool);
    throw;
  }
  end_capture(captured->graph, pool);
  return [captured] {
    captured->graph.replay();
    return captured->results;
  };
}

}  // namespace editgauge::aten::cuda
