#include <editgauge/detector.hpp>
#include <editgauge/image_text_model.hpp>

#include "config/bind.hpp"
#include "device.hpp"
#include "helpers.hpp"

namespace editgauge::test {
namespace {

/// tools/dev/reference/make_text_models.py has transformers write what is expected.
template <class Interface>
struct TextModel {
  TextModel(const fs::path& model_path, const std::string& values, const char* name)
      : expected(read_json(data_file("text_models/" + values)).at(name)),
        model(context.model<Interface>(bind_options(model_options(), "model", on_device(model_path)))) {}

  Json expected;
  std::vector<std::string> texts = expected.at("texts");
  Image image = read_image(fs::path(EDITGAUGE_SOURCE_FOLDER) / expected.at("image").template get<std::string>());
  Log log;
  Registry registry;
  ModelPool pool{registry, 2, 0, log};
  PoolContext context{pool};
  ModelHandle<Interface> model;
};

double largest_difference(const cv::Mat1f& found, const Json& rows) {
  REQUIRE(found.size() == cv::Size(static_cast<int>(rows.at(0).size()), static_cast<int>(rows.size())));
  double worst = 0;
  for (auto value = found.begin(); const Json& row : rows) {
    for (const double wanted : row) worst = tolerance::worse(worst, std::abs(*value++ - wanted));
  }
  return worst;
}

void check_siglip(const fs::path& model_path, const std::string& values) {
  const TextModel<ImageTextModel> siglip(model_path, values, "siglip");
  const cv::Mat1f of_image = siglip.model->image_vector(*siglip.model.embedding(siglip.image));
  const cv::Mat1f of_texts = siglip.model->text_vectors(siglip.texts);
  CHECK(largest_difference(of_image, siglip.expected.at("image_vector")) < tolerance::scores);
  CHECK(largest_difference(of_texts, siglip.expected.at("text_vectors")) < tolerance::scores);
  for (std::size_t i = 0; i < siglip.texts.size(); ++i) {
    CHECK(Json(siglip.model->token_ids(siglip.texts[i])) == siglip.expected.at("ids").at(i));
    const cv::Mat1f of_text = of_texts.row(static_cast<int>(i));
    const double probability =
        siglip.model->match_probability(of_image.dot(of_text) / cv::norm(of_image) / cv::norm(of_text));
    CHECK(std::abs(probability - siglip.expected.at("probabilities").at(i).get<double>()) < tolerance::scores);
  }
}

void check_owlvit(const fs::path& model_path, const std::string& values) {
  const TextModel<Detector> owlvit(model_path, values, "owlvit");
  const auto embedding = owlvit.model.embedding(owlvit.image);
  const auto found = owlvit.model->detect(*embedding, owlvit.texts, 0);
  for (std::size_t i = 0; i < owlvit.texts.size(); ++i) {
    INFO(owlvit.texts[i]);
    const auto& [box, score] = found.at(i).at(0);
    const Box share = box.rescaled(owlvit.image.size(), {1, 1});
    CHECK(largest_difference(cv::Mat(cv::Matx14d(share.x1, share.y1, share.x2, share.y2)),
                             Json::array({owlvit.expected.at("boxes").at(i)})) < tolerance::scores);
    CHECK(std::abs(score - 1 / (1 + std::exp(-3.5 - owlvit.expected.at("logits").at(i).get<double>()))) <
          tolerance::scores);
  }
  CHECK(error_of([&] { std::ignore = owlvit.model->detect(*embedding, std::array<std::string, 1>{"狗"}, 0); }) ==
        Has("only English", "狗"));
}

TEST_CASE("a small SigLIP agrees with transformers") { check_siglip(data_file("text_models/siglip"), "small.json"); }

TEST_CASE("a small OWL-ViT agrees with transformers") { check_owlvit(data_file("text_models/owlvit"), "small.json"); }

TEST_CASE("the real OWL-ViT agrees with transformers") { check_owlvit("google/owlvit-base-patch32", "real.json"); }

// It downloads 1.5 GB, so `make grounding` runs it.
TEST_CASE("the real SigLIP 2 agrees with transformers" * doctest::skip()) {
  check_siglip("google/siglip2-base-patch16-224", "real.json");
}

}  // namespace
}  // namespace editgauge::test
