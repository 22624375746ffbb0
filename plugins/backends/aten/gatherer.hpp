#pragma once

#include <algorithm>
#include <bit>
#include <future>
#include <list>
#include <mutex>
#include <span>
#include <vector>

#include "aten/batch_limit.hpp"
#include "aten/device_thread.hpp"

namespace editgauge::aten {

/// Makes batches of what several threads ask for, one item each. Nobody waits for a batch to fill: requests pile up
/// only while the device is busy, which is when batches pay. Their sizes are powers of two, so that shapes recur.
template <class Input, class Output>
class Gatherer {
 public:
  /// Runs on the device's thread, and gives an output for each input.
  using Work = std::function<std::vector<Output>(std::span<const Input>)>;

  Gatherer(DeviceThread& thread, BatchLimit& limit, Work work)
      : thread_(thread), limit_(limit), work_(std::move(work)) {}

  Output operator()(const Input& input) {
    const auto request = std::make_shared<Request>(Request{input, {}});
    std::future<Output> answer = request->answer.get_future();
    {
      const std::scoped_lock lock(mutex_);
      waiting_.push_back(request);
    }
    thread_.run([&] { serve(take_with(request)); });
    return await(std::move(answer));
  }

  [[nodiscard]] std::size_t waiting() const {
    const std::scoped_lock lock(mutex_);
    return waiting_.size();
  }

 private:
  struct Request {
    Input input;
    std::promise<Output> answer;
  };
  using Batch = std::vector<std::shared_ptr<Request>>;

  /// Nothing, if another's batch has taken it.
  Batch take_with(const std::shared_ptr<Request>& request) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.remove(request) == 0) return {};
    Batch batch{request};
    for (const std::size_t size = std::bit_floor(std::min(waiting_.size() + 1, limit_.largest()));
         batch.size() < size;) {
      batch.push_back(std::move(waiting_.front()));
      waiting_.pop_front();
    }
    return batch;
  }

  void serve(const Batch& batch) {
    std::vector<Input> inputs;
    for (const auto& request : batch) inputs.push_back(request->input);
    std::size_t answered = 0;
    try {
      limit_.in_batches(batch.size(), [&](std::size_t first, std::size_t count) {
        for (Output& output : work_(std::span(inputs).subspan(first, count)))
          batch.at(answered++)->answer.set_value(std::move(output));
      });
    } catch (...) {
      for (; answered < batch.size(); ++answered) batch[answered]->answer.set_exception(std::current_exception());
    }
  }

  DeviceThread& thread_;
  BatchLimit& limit_;
  Work work_;
  mutable std::mutex mutex_;
  std::list<std::shared_ptr<Request>> waiting_;
};

}  // namespace editgauge::aten
