#pragma once

#include <editgauge/sam_segmentation_mixin.hpp>

#include "helpers.hpp"

namespace editgauge::test {

/// The mixin that a pipe would get for these model options.
class TestSegmenter final : private Context {
 public:
  explicit TestSegmenter(const Json& options) : mixin_(with_the_rest_unset(options), *this) {}

  const SamSegmentationMixin* operator->() const { return &mixin_; }
  [[nodiscard]] std::size_t images_encoded() const { return pool_.images_encoded(); }

 private:
  static Options with_the_rest_unset(Json options) {
    for (const Option& option : model_options()) options.emplace(option.name, nullptr);
    return Options(options);
  }

  std::shared_ptr<ModelSlot> request_model(std::string_view interface, const Options& options) override {
    return std::make_shared<PooledModel>(pool_, std::string(interface), options);
  }

  Log log_;
  Registry registry_{std::vector{testing::fake_segmenter_folder()}};
  ModelPool pool_{registry_, 2, 0, log_};
  SamSegmentationMixin mixin_;
};

}  // namespace editgauge::test
