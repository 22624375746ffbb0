#include "common/models.hpp"
#include "common/text.hpp"
#include "faces.hpp"
#include "person.hpp"

namespace editgauge::people {
namespace {

class FacePipe final : public Pipe {
 public:
  FacePipe(const Options& options, Context& context) : find_(options, context), identity_of_(options, context) {}

  [[nodiscard]] Score score(const Request& request) const override {
    if (request.metric == "bg_faceID_sim") return bystanders(request);
    if (request.metric == "max_match_face_ID_sim") return best_matches(request);
    return on_person(request, "Face ID", [&](const Image& ref, const Image& edited) -> Score {
      const std::vector<Face> before = find_(ref);
      const std::vector<Face> after = find_(edited);
      if (before.empty() || after.empty())
        return Score::not_applicable(
            fmt::format("found no face in the {}'s boxes", before.empty() ? "reference" : "edit"));
      return cosine(identity_of_(ref, before.front()), identity_of_(edited, after.front()));
    });
  }

 private:
  [[nodiscard]] Score bystanders(const Request& request) const {
    const Box subject = about_all_boxes(request);
    const auto others_in = [&](const Image& image) {
      std::vector<Face> faces = find_(image);
      std::erase_if(faces, [&](const Face& face) {
        const cv::Point2d middle((face.box.x1 + face.box.x2) / 2, (face.box.y1 + face.box.y2) / 2);
        return subject.x1 < middle.x && middle.x < subject.x2 && subject.y1 < middle.y && middle.y < subject.y2;
      });
      return faces;
    };
    const std::vector<Face> before = others_in(request.ref);
    if (before.empty()) return Score::not_applicable("the reference has no face outside the boxes");
    const std::vector<Face> after = others_in(request.edited);
    std::vector<BoxEvidence> boxes;
    for (const Face& face : before) {
      const auto nearest =
          std::ranges::max_element(after, {}, [&](const Face& other) { return iou(face.box, other.box); });
      const bool is_there = nearest != after.end() && iou(face.box, nearest->box) > 0.3;
      boxes.push_back(
          {face.box, is_there ? cosine(identity_of_(request.ref, face), identity_of_(request.edited, *nearest)) : 0});
    }
    return Score::mean_of(std::move(boxes));
  }

  [[nodiscard]] Score best_matches(const Request& request) const {
    std::vector<cv::Mat1f> after;
    for (const Face& face : find_(request.edited)) after.push_back(identity_of_(request.edited, face));
    std::vector<BoxEvidence> boxes;
    for (const Box& box : request.boxes) {
      BoxEvidence& found = boxes.emplace_back(BoxEvidence{.box = box, .skipped = "it holds no face"});
      if (box.pixels(request.ref.size()).empty()) continue;
      const Image part = part_of(request.ref, box);
      const std::vector<Face> faces = find_(part);
      if (faces.empty()) continue;
      const cv::Mat1f identity = identity_of_(part, faces.front());
      double best = 0;
      for (const cv::Mat1f& other : after) best = std::max(best, cosine(identity, other));
      found = {box, best};
    }
    if (std::ranges::all_of(boxes, [](const BoxEvidence& one) { return !one.value; }))
      return Score::not_applicable("found no face in the reference's boxes");
    return Score::mean_of(std::move(boxes));
  }

  FaceFinder find_;
  FaceRecogniser identity_of_;
};

}  // namespace

void add_face_pipe(Plugin& plugin) {
  std::vector<Option> options = face_options();
  options.push_back({.name = "recogniser",
                     .type = OptionType::group,
                     .help = "tells faces apart",
                     .members = model_options_for("SFace or ArcFace as an ONNX file", "OpenCV's SFace")});
  options.push_back({.name = "device",
                     .help = "GEditBench v2's configs have it",
                     .default_value = "cpu",
                     .choices = {"cpu"},
                     .affects_results = false});
  const auto metric = [](const char* name, const char* help) {
    return Metric{.name = name, .help = help, .range = {-1, 1}, .needs_boxes = true};
  };
  plugin.add_pipe<FacePipe>(reading_no_text(
      {.key = "face-identity-pipe",
       .help = "Tells whether faces are still the same people's.",
       .options = options,
       .metrics = {
           metric("face_ID_sim", "the cosine between the surest faces within the boxes"),
           metric("bg_faceID_sim",
                  "the mean cosine of the faces outside the boxes with those at their places; 0 for a lost one"),
           metric("max_match_face_ID_sim",
                  "the mean over the boxes of its face's best cosine with any face of the edit")}}));
}

}  // namespace editgauge::people
