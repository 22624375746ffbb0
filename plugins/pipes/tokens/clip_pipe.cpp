#include <editgauge/plugin.hpp>
#include <opencv2/core.hpp>

#include "common/text.hpp"
#include "token_pipe.hpp"
#include "transport.hpp"

namespace editgauge::tokens {
namespace {

cv::Mat1d squared_distances(const cv::Mat1f& from, const cv::Mat1f& to) {
  cv::Mat1d distances(from.rows, to.rows);
  for (int i = 0; i < from.rows; ++i) {
    for (int j = 0; j < to.rows; ++j) distances(i, j) = cv::norm(from.row(i), to.row(j), cv::NORM_L2SQR);
  }
  return distances;
}

class ClipPipe final : public TokenPipe {
 public:
  using TokenPipe::TokenPipe;

  [[nodiscard]] Score score(const Request& request) const override {
    if (request.metric == "sam_clip_cls_sim") return subjects_alike(request);
    const bool is_aligned = request.options.get<std::string>("convention") == "aligned";
    const auto seen = [&](const Image& image) {
      return tokens_of(is_aligned ? image.resized({input_side(), input_side()})
                                  : middle_of(image, input_side(), input_side()));
    };
    const ImageTokens ref = seen(request.ref);
    const ImageTokens edited = seen(request.edited);
    if (request.metric == "emd") return earth_movers_distance(ref.patches, patches_in_scope(request, edited.patches));

    if (!request.options.get<bool>("projected")) return cosine(ref.class_token, edited.class_token);
    if (ref.projected.empty())
      return Score::failed("the checkpoint has no visual_projection; use the whole CLIP, or set projected to false");
    return cosine(ref.projected, edited.projected);
  }

 private:
  static Score earth_movers_distance(const cv::Mat1f& from, const cv::Mat1f& to) {
    if (to.empty()) return Score::not_applicable("no patch has enough of itself in scope");
    Score score = least_transport_cost(squared_distances(from, to));
    score.evidence.facts = {{"patches", to.rows}};
    return score;
  }
};

}  // namespace

EDITGAUGE_PLUGIN(plugin) {
  const Option convention{.name = "convention",
                          .help =
                              "geditbench cuts out the image's middle square, as CLIP's processor does, yet stretches "
                              "the scope over it. aligned stretches both",
                          .default_value = "geditbench",
                          .choices = {"geditbench", "aligned"}};
  const Option projected{.name = "projected",
                         .type = OptionType::boolean,
                         .help = "after the last norm and the projection, as CLIP-I is",
                         .default_value = false};
  plugin.add_pipe<ClipPipe>(reading_no_text({
      .key = "clip-pipe",
      .help = "Compares the tokens of CLIP's vision tower.",
      .options = TokenPipe::declared_options("clip"),
      .metrics = {{.name = "emd",
                   .help = "the earth mover's distance from all the reference's patches to the edit's in scope",
                   .direction = Direction::lower,
                   .range = {.lowest = 0},
                   .uses_scope = true,
                   .options = {TokenPipe::threshold_option(), convention}},
                  TokenPipe::subject_metric("sam_clip_cls_sim"),
                  {.name = "clip_cls_sim",
                   .help = "the cosine between the whole images' class tokens",
                   .range = {-1, 1},
                   .options = {projected, convention}}},
  }));
}

}  // namespace editgauge::tokens
