#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "aten/placement.hpp"

namespace editgauge::aten {

/// A function of tensors that is recorded for each set of shapes that recurs, and then replayed, which on a GPU saves
/// hundreds of launches. A recording is used only after it has given what the function gave. Where the device cannot
/// record, this only calls the function, and teams may share it.
class Replayer {
 public:
  using Function = std::function<Tensors(const Tensors&)>;

  Replayer(Placement placement, Function function) : placement_(std::move(placement)), function_(std::move(function)) {}

  /// The next call may overwrite the results.
  Tensors operator()(const Tensors& inputs);

  /// How many to pad a batch of `count` to, so that there are few shapes to record.
  [[nodiscard]] std::size_t bucket_for(std::size_t count) const;

  /// Frees the memory of every recording that was made on this thread, for whichever model.
  static void forget_all();

 private:
  struct Recording {
    Tensors inputs;
    Replay replay;  ///< empty for shapes that have come only once

    [[nodiscard]] Tensors play(const Tensors& given) const;
  };

  using Recordings = std::map<std::string, Recording>;

  static std::vector<std::weak_ptr<Recordings>>& made_on_this_thread();
  void record(Recording& recording, const Tensors& inputs, const Tensors& expected);

  Placement placement_;
  Function function_;
  std::shared_ptr<Recordings> recordings_ = std::make_shared<Recordings>();
  bool has_failed_ = false;
};

}  // namespace editgauge::aten
