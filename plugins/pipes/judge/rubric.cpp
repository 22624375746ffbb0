#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <editgauge/error.hpp>
#include <ranges>

#include "common/prompt_file.hpp"
#include "common/text.hpp"
#include "protocol.hpp"
#include "reading.hpp"

namespace editgauge::judge {
namespace {

constexpr int most_values_in_a_schema = 2000;

std::vector<std::string> reductions() { return {"min", "max", "mean"}; }

/// `room` is for aliases, which can make a short file endless.
Json as_json(const YAML::Node& node, int& room) {
  if (--room < 0) throw Error("its schema has over {} values; shorten it", most_values_in_a_schema);
  if (node.IsScalar()) {
    const Json plain = node.Tag() == "!" ? Json() : Json::parse(node.Scalar(), nullptr, false);
    return plain.is_number() || plain.is_boolean() ? plain : Json(node.Scalar());
  }
  Json json = node.IsSequence() ? Json::array() : node.IsMap() ? Json::object() : Json();
  for (const auto& item : node) {
    if (node.IsMap()) json[item.first.Scalar()] = as_json(item.second, room);
    if (node.IsSequence()) json.push_back(as_json(item, room));
  }
  return json;
}

void allow_only(const YAML::Node& mapping, const std::vector<std::string>& keys) {
  if (mapping.IsScalar() || mapping.IsSequence())
    throw Error("line {}: write a mapping with {}", mapping.Mark().line + 1, fmt::join(keys, ", "));
  for (const auto& item : mapping) {
    if (std::ranges::count(keys, item.first.Scalar()) == 0)
      throw Error("line {}: unknown key '{}'. Choices: {}", item.first.Mark().line + 1, item.first.Scalar(),
                  fmt::join(keys, ", "));
  }
}

std::string choice_in(const YAML::Node& node, const std::vector<std::string>& choices) {
  if (!node.IsDefined()) return "";
  if (std::ranges::count(choices, node.as<std::string>()) > 0) return node.Scalar();
  throw Error("line {}: '{}' is none of {}", node.Mark().line + 1, node.Scalar(), fmt::join(choices, ", "));
}

Reading reading_in(const YAML::Node& metric, const std::string& name) {
  Reading reading{.field = metric["field"].as<std::string>(name), .reduce = choice_in(metric["reduce"], reductions())};
  if (metric["values"].IsDefined()) {
    for (const auto& [word, value] : metric["values"].as<std::map<std::string, double>>())
      reading.values[in_lower_case(word)] = value;
  }
  if (!reading.values.empty()) {
    const auto [lowest, highest] = std::ranges::minmax(reading.values | std::views::values);
    reading.range = {lowest, highest};
  } else if (metric["range"].IsDefined()) {
    const auto [lowest, highest] = metric["range"].as<std::pair<double, double>>(std::pair(0.0, 0.0));
    if (lowest >= highest) throw Error("the range of {} is empty or unclear; write it as [0, 10]", name);
    reading.range = {lowest, highest};
  }
  return reading;
}

/// The first image is the pair's edit.
Reading reading_of_winner() {
  Reading reading{.field = "winner", .range = {0, 1}};
  for (const char* word : {"a", "image a", "image_a"}) reading.values[word] = 1;
  for (const char* word : {"b", "image b", "image_b"}) reading.values[word] = 0;
  for (const char* word : {"tie", "equal", "both", "none"}) reading.values[word] = 0.5;
  return reading;
}

Reading as_changed_by(const Options& runtime_params, Reading reading) {
  reading.field = runtime_params.get_or("field", reading.field);
  reading.reduce = runtime_params.get_or("reduce", reading.reduce);
  return reading;
}

Image shrunk(const Image& image, int longest_side) {
  const cv::Size size = image.size();
  const double factor = std::min(1.0, 1.0 * longest_side / std::max(size.width, size.height));
  return image.resized({std::max(1, cvRound(factor * size.width)), std::max(1, cvRound(factor * size.height))});
}

class Rubric final : public Protocol {
 public:
  Rubric(const std::string& yaml, const std::string& name, const Options& options)
      : prompt_(yaml, name),
        is_pairwise_(prompt_.uses("edited_images.1")),
        is_expected_(options.get<bool>("expected") && !is_pairwise_),
        max_side_(options.get<int>("max_side")) {
    try {
      read(YAML::Load(yaml));
    } catch (const YAML::Exception& fault) {
      throw Error("{}: {}; see the manual's page on rubrics", name, fault.what());
    } catch (const Error& fault) {
      throw Error("{}: {}", name, fault.what());
    }
    if (options.get<bool>("pairwise") && !is_pairwise_)
      throw Error("{}: it judges one edit; to compare two, show edited_images 0 and 1, and ask for a winner", name);
    // Now, so that an unknown slot stops the run.
    const Image speck = Image::from_rgb(cv::Mat3b(1, 1, cv::Vec3b()));
    std::ignore = messages({.ref = speck, .edited = speck, .target = speck});
    if (!prompt_.uses("edited_image") && !prompt_.uses("edited_images.0"))
      throw Error("{}: it never shows the edit; add the block `- image: {{source: edited_image}}`", name);
  }

  [[nodiscard]] std::vector<Metric> metrics() const override { return metrics_; }

  [[nodiscard]] Score score(const Request& request, const Asker& ask) const override {
    for (const std::string& name : metrics_.front().reads) {
      if (!request.text.fields().contains(name)) return Score::not_applicable("the pair has no " + name);
    }
    const Reading reading = as_changed_by(request.options, readings_.at(request.metric));
    return ask({.messages = messages(request), .schema = schema_, .wants_tokens = is_expected_},
               [&](const ChatReply& reply) {
                 return is_expected_ ? reading.expected_in(reply) : reading.value_in(reply.json);
               });
  }

 private:
  void read(const YAML::Node& root) {
    if (!root["metadata"].IsDefined())
      allow_only(root, {"system_prompt", "user_prompt", "schema", "metrics", "version"});
    if (int room = most_values_in_a_schema; root["schema"].IsDefined()) schema_ = as_json(root["schema"], room);
    const int version = root["version"].as<int>(1);
    if (!root["metrics"].IsDefined()) {
      return is_pairwise_ ? add({.name = "winner"}, reading_of_winner()) : add({.name = "score"}, {.field = "score"});
    }
    if (!root["metrics"].IsMap() || root["metrics"].size() == 0)
      throw Error("metrics must map each metric's name to its field and range");
    for (const auto& item : root["metrics"]) {
      const YAML::Node& written = item.second;
      allow_only(written, {"field", "range", "reduce", "values", "direction", "help"});
      const std::string direction = choice_in(written["direction"], {"higher", "lower", "none"});
      const bool takes_winner = is_pairwise_ && !written["field"].IsDefined() && !written["values"].IsDefined();
      add({.name = item.first.Scalar(),
           .help = written["help"].as<std::string>(""),
           .direction = direction == "lower"  ? Direction::lower
                        : direction == "none" ? Direction::none
                                              : Direction::higher,
           .version = version},
          takes_winner ? reading_of_winner() : reading_in(written, item.first.Scalar()));
    }
  }

  void add(Metric metric, const Reading& reading) {
    metric.range = reading.range;
    metric.sees_target = is_pairwise_;
    metric.reads.clear();
    for (const char* name : {"instruction", "task", "source_caption", "target_caption"}) {
      if (prompt_.uses(name) || prompt_.uses(std::string("edit_") + name)) metric.reads.emplace_back(name);
    }
    metric.options = {{.name = "field", .help = "the reply's field, in place of the rubric's"},
                      {.name = "reduce", .help = "how a list there becomes one number", .choices = reductions()}};
    metric.check = [reading, is_expected = is_expected_](const Options& /*init_config*/,
                                                         const Options& runtime_params) {
      if (is_expected && !as_changed_by(runtime_params, reading).is_one_number())
        throw Error("expected needs a field that is one number, with a range within 0 to 10; turn it off");
    };
    readings_[metric.name] = reading;
    metrics_.push_back(std::move(metric));
  }

  [[nodiscard]] std::vector<ChatMessage> messages(const Request& request) const {
    const PairText& text = request.text;
    std::string task = text.task;
    for (char& letter : task) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    PromptFile::Slots slots{.texts = {{"instruction", text.instruction},
                                      {"task", text.task},
                                      {"edit_task", task},
                                      {"source_caption", text.source_caption},
                                      {"target_caption", text.target_caption}}};
    const Image edit = request.own_edit.value_or(request.edited);
    for (const auto& [source, image] : {std::pair("input_image", request.ref),
                                        {"edited_image", edit},
                                        {"edited_images.0", edit},
                                        {"edited_images.1", request.target.value_or(edit)}})
      slots.images.emplace(source, prompt_.uses(source) ? shrunk(image, max_side_) : image);
    return prompt_.messages(slots);
  }

  PromptFile prompt_;
  bool is_pairwise_;
  bool is_expected_;
  int max_side_;
  Json schema_;
  std::vector<Metric> metrics_;
  std::map<std::string, Reading> readings_;
};

}  // namespace

std::unique_ptr<Protocol> rubric_protocol(const std::string& yaml, const std::string& name, const Options& options) {
  return std::make_unique<Rubric>(yaml, name, options);
}

}  // namespace editgauge::judge
