#pragma once

#include <algorithm>

#include "device.hpp"
#include "segmenter_context.hpp"

namespace editgauge::test {

// Against transformers in fp32: what another order of summation can explain.

inline Json on_device(const fs::path& model, const std::string& precision = "fp32") {
  return {{"model_path", model}, {"device", test_device()}, {"precision", precision}};
}

/// tools/dev/reference/make_miniature.py keeps every 997th value.
inline double worst_difference(const cv::Mat& values, const Json& samples) {
  REQUIRE(samples.size() == (values.total() + 996) / 997);
  double worst = 0;
  for (std::size_t i = 0; i < samples.size(); ++i)
    worst = tolerance::worse(worst, std::abs(values.ptr<float>()[i * 997] - samples[i].get<double>()));
  return worst;
}

/// A small SAM with seeded weights, and what transformers makes of it.
struct Miniature {
  explicit Miniature(const std::string& folder = "miniature")
      : expected(read_json(data_file(folder + "/expected.json"))) {}

  [[nodiscard]] std::vector<Prompt> prompts_for(const TestSegmenter& segmenter) const {
    std::vector<Prompt> prompts;
    for (const Json& record : expected["prompts"]) {
      Prompt prompt{.one_mask = record.contains("one_mask")};
      if (const Json box = record.value("box", Json()); box.is_array())
        prompt.box = Box{box[0], box[1], box[2], box[3]};
      for (const Json& click : record.value("clicks", Json::array()))
        prompt.clicks.push_back({{click[0], click[1]}, click[2] == 1});
      if (record.contains("refines")) {
        segmenter->segment(scene, {prompts.data(), 1})
            .at(0)
            .candidates.at(0)
            .logits.convertTo(prompt.earlier_logits, CV_32F, 40);
      }
      prompts.push_back(std::move(prompt));
    }
    return prompts;
  }

  void check_against_transformers(const TestSegmenter& segmenter) const {
    CHECK(worst_difference(segmenter->features(scene), expected["features"]) < tolerance::logits);
    const std::vector<Segmentation> answers = segmenter->segment(scene, prompts_for(segmenter));
    for (std::size_t i = 0; i < answers.size(); ++i) {
      INFO("prompt ", i);
      const Json& candidates = expected["prompts"][i]["candidates"];
      REQUIRE(answers[i].candidates.size() == candidates.size());
      for (std::size_t k = 0; k < candidates.size(); ++k) {
        CHECK(std::abs(answers[i].candidates[k].score - candidates[k]["score"].get<double>()) < tolerance::scores);
        CHECK(worst_difference(answers[i].candidates[k].logits, candidates[k]["logits"]) < tolerance::logits);
        CHECK(std::abs(answers[i].mask(k).area() - candidates[k]["area"].get<std::int64_t>()) <= 2);
      }
    }
    CHECK(segmenter.images_encoded() == 1);
  }

  Image scene = read_image(data_file("images/scene.png"));
  Json expected;
};

}  // namespace editgauge::test
