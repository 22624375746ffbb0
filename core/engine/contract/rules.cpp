#include "contract/rules.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <editgauge/error.hpp>
#include <opencv2/imgproc.hpp>

#include "config/bind.hpp"
#include "support/child_process.hpp"
#include "support/hash.hpp"
#include "support/stages.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

using namespace std::chrono_literals;

struct Case {
  std::string name;
  Sample sample;
};

/// The first is the ordinary pair. Each has pixels of its own.
std::vector<Case> cases_from(const ImagePair& pair) {
  const auto make = [&](std::string name, const cv::Mat& ref, const cv::Mat& edited, std::vector<Box> boxes) {
    Sample sample(Image::from_rgb(ref), Image::from_rgb(edited));
    sample.boxes = std::move(boxes);
    sample.text = {.instruction = pair.instruction, .source_caption = "an apple", .target_caption = "a banana"};
    return Case{std::move(name), std::move(sample)};
  };
  const cv::Mat ref = pair.ref.rgb();
  const cv::Mat edited = pair.edited.rgb();
  const cv::Size2d size = pair.ref.size();
  const cv::Rect corner(0, 0, 1, 1);
  std::vector cases{
      make("an ordinary pair", ref, edited, pair.boxes),
      make("no boxes", ref, edited, {}),
      make("a one-pixel box", ref, edited, {{size.width - 1, size.height - 1, size.width, size.height}}),
      make("a whole-image box", ref, edited, {{0, 0, size.width, size.height}}),
      make("boxes past the edge", ref, edited, {{-5, -5, size.width / 2, size.height + 5}, {-9, -9, -1, -1}}),
      make("equal images", ref, ref, pair.boxes),
      make("a black edit", ref, cv::Mat::zeros(ref.size(), ref.type()), pair.boxes),
      make("a mask and edited boxes", ref, edited, pair.boxes),
      make("one-pixel images", ref(corner), edited(corner), {{0, 0, 1, 1}})};
  Sample& fullest = cases.at(cases.size() - 2).sample;
  fullest.set_mask(Mask(cv::Mat1b({1, 2}, {1, 0})).resized(ref.size()));
  for (const Box& box : pair.boxes) fullest.edited_boxes.push_back({box.x1 + 3, box.y1, box.x2 + 3, box.y2});
  return cases;
}

/// As a run would ask, except that what the pipe throws comes out. The entry's role and target are always there.
Score ask(const Pipeline& pipeline, Sample sample) {
  const Entry& entry = pipeline.entries().front();
  sample.roles.assign(sample.boxes.size(), entry.view.role.value_or(Role::edit));
  sample.target.content = sample.ref;
  auto request = entry.request_for(sample);
  if (Score* null = std::get_if<Score>(&request)) return std::move(*null);
  const auto turn = entry.instance->turn();
  return entry.instance->as<Pipe>().score(std::get<Request>(request));
}

/// Its value, and a hash of the rest. What is thrown is an answer too: the case's own rule has told of it.
Json answer_to(const Pipeline& pipeline, const Case& asked) {
  try {
    const Json answer = to_json(ask(pipeline, asked.sample));
    return {{"value", answer.at("value")}, {"all", sha256(to_text(answer))}};
  } catch (...) {
    return {{"value", "an exception"}};
  }
}

std::string hash_of_pixels(const Sample& sample) {
  std::string hashes;
  for (const cv::Mat& pixels : {cv::Mat(sample.ref.rgb()), cv::Mat(sample.edited.rgb()),
                                sample.mask.content ? cv::Mat(sample.mask.content->pixels()) : cv::Mat()})
    hashes += sha256(std::string_view{reinterpret_cast<const char*>(pixels.data),
                                      pixels.total() * static_cast<std::size_t>(pixels.channels())});
  return hashes;
}

void require_sound_answer(const Pipeline& pipeline, const Sample& sample, bool needs_value) {
  const std::string pixels = hash_of_pixels(sample);
  const Score score = [&] {
    try {
      return ask(pipeline, sample);
    } catch (...) {
      throw Error("it threw: {}; return Score::not_applicable or Score::failed instead", describe_current_exception());
    }
  }();
  if (const Null* null = score.null()) {
    if (null->reason.empty()) throw Error("it gave a null without a reason");
    if (needs_value)
      throw Error("it gave a null: {}. If it needs real pictures, give it some with --pair", null->reason);
  } else if (!std::isfinite(*score.value())) {
    throw Error("it returned {}; return Score::not_applicable where the metric has no value", *score.value());
  }
  for (const BoxEvidence& box : score.evidence.boxes) {
    for (const auto& found : {box.ref, box.edited}) {
      if (found && decode(found->mask).area() != found->mask.area)
        throw Error("a mask in its evidence has a wrong area");
    }
  }
  if (hash_of_pixels(sample) != pixels)
    throw Error("it wrote to the request's pixels, which other pipes share; clone() them first");
}

void require_range(const Pipeline& pipeline, const std::vector<Case>& cases) {
  const Range& range = pipeline.entries().front().metric->range;
  for (const Case& asked : cases) {
    const Json value = answer_to(pipeline, asked).at("value");
    if (value.is_number() && (value < range.lowest || value > range.highest))
      throw Error("it gave {} for {}, but declares a range {}", to_text(value), asked.name, describe(range));
  }
}

void require_equal(const Json& expected, const Json& found, const Case& asked, std::string_view when) {
  if (to_text(expected) == to_text(found)) return;
  if (expected.at("value") == found.at("value"))
    throw Error("its evidence or flags for {} were others {}", asked.name, when);
  throw Error("it gave {} for {}, and {} {}", plain_text(expected.at("value")), asked.name,
              plain_text(found.at("value")), when);
}

std::vector<Json> answers_to(const Pipeline& pipeline, const std::vector<Case>& cases) {
  std::vector<Json> answers;
  for (const Case& asked : cases) answers.push_back(answer_to(pipeline, asked));
  return answers;
}

void require_determinism(const MakePipeline& make, const std::vector<Case>& cases) {
  // In a process of its own, so that what the pipe keeps in statics starts afresh too.
  const Json expected = Json::parse(in_child_process([&] { return to_text(answers_to(*make(), cases)); }));
  const auto other = make();
  for (const char* when : {"in another process and order", "when asked again"}) {
    for (std::size_t i = cases.size(); i-- > 0;)
      require_equal(expected[i], answer_to(*other, cases[i]), cases[i], when);
  }
}

void require_thread_safety(const MakePipeline& make, const std::vector<Case>& cases) {
  constexpr std::size_t threads = 8;
  const std::vector<Json> expected = answers_to(*make(), cases);
  const auto shared = make();  // A new one, so that whatever it sets up at its first call is raced for too.
  const auto end = std::chrono::steady_clock::now() + 300ms;
  in_parallel(threads, threads, [&](std::size_t thread) {
    for (std::size_t turn = 0; turn < cases.size() || std::chrono::steady_clock::now() < end; ++turn) {
      const std::size_t i = (thread + turn) % cases.size();
      require_equal(expected[i], answer_to(*shared, cases[i]), cases[i], "among other threads");
    }
  });
}

}  // namespace

ImagePair drawn_pair() {
  const auto draw = [](int shift, const cv::Scalar& colour) {
    cv::Mat3b pixels(192, 256);
    cv::RNG(static_cast<std::uint64_t>(shift) + 1).fill(pixels, cv::RNG::UNIFORM, 40, 90);
    cv::ellipse(pixels, {80 + shift, 96}, {44, 60}, 0, 0, 360, colour, cv::FILLED);
    cv::rectangle(pixels, cv::Rect(170, 40, 50, 70), cv::Scalar(240, 240, 220), cv::FILLED);
    return Image::from_rgb(pixels);
  };
  return {.ref = draw(0, {230, 120, 40}),
          .edited = draw(8, {200, 190, 60}),
          .boxes = {{30, 30, 140, 162}, {164.5, 34, 226, 116}},
          .instruction = "Make the oval yellow."};
}

std::vector<Rule> contract_rules(const ImagePair& ordinary) {
  const std::vector<Case> cases = cases_from(ordinary);
  std::vector<Rule> rules;
  for (const Case& asked : cases) {
    rules.push_back({asked.name, [sample = asked.sample, needs_value = rules.empty()](const MakePipeline& make) {
                       require_sound_answer(*make(), sample, needs_value);
                     }});
  }
  rules.push_back({"the declared range", [cases](const MakePipeline& make) { require_range(*make(), cases); }});
  rules.push_back({"determinism", [cases](const MakePipeline& make) { require_determinism(make, cases); }});
  rules.push_back({"thread safety", [cases](const MakePipeline& make) { require_thread_safety(make, cases); }});
  return rules;
}

}  // namespace editgauge
