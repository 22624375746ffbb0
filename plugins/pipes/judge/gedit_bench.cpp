#include <cmath>
#include <editgauge/error.hpp>

#include "common/prompt_file.hpp"
#include "protocol.hpp"
#include "reading.hpp"

namespace editgauge::judge {
namespace {

constexpr Range gedit_range{0, 10};

/// The text of `NAME = """…"""` in Python source, which is never run.
std::string python_string(const std::string& source, const std::string& name, const std::string& file) {
  constexpr std::string_view quotes = R"(""")";
  const std::string start = fmt::format("\n{} = {}", name, quotes);
  const std::size_t assignment = source.rfind(start);
  const std::size_t end = assignment == std::string::npos ? assignment : source.find(quotes, assignment + start.size());
  if (end == std::string::npos)
    throw Error("{}: it has no string {}; name the suite's viescore/vie_prompts.py", file, name);

  static const std::map<char, std::string> escapes{{'n', "\n"},  {'t', "\t"}, {'\n', ""},
                                                   {'\\', "\\"}, {'"', "\""}, {'\'', "'"}};
  std::string text;
  for (std::size_t i = assignment + start.size(); i < end; ++i) {
    const bool is_escape = source[i] == '\\' && escapes.contains(source[i + 1]);
    text += is_escape ? escapes.at(source[++i]) : std::string(1, source[i]);
  }
  return text;
}

/// The least of its scores. The suite also takes a bare list or a bare number.
Score least_score_in(const ChatReply& reply) {
  const Json bare = reply.json.is_null() ? Json::parse(reply.text, nullptr, false) : reply.json;
  const bool is_bare = bare.is_number_integer() || (bare.is_array() && bare.size() == 2);
  return Reading{.field = "score", .reduce = "min", .range = gedit_range}.value_in(is_bare ? Json{{"score", bare}}
                                                                                           : reply.json);
}

class GeditBench final : public Protocol {
 public:
  explicit GeditBench(const std::string& file) {
    std::string source = "\n" + read_prompts(file);
    std::erase(source, '\r');
    const auto text = [&](const char* name) { return python_string(source, name, file); };
    const std::string context = text("_context_no_delimit") + "\n";
    consistency_ = context + text("_prompts_0shot_two_image_edit_rule") + "\n" + text("_prompts_0shot_tie_rule_SC");
    quality_ = context + text("_prompts_0shot_rule_PQ");
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    return {{.name = "SC", .range = gedit_range},
            {.name = "PQ", .range = gedit_range},
            {.name = "O", .range = gedit_range}};
  }

  [[nodiscard]] Score score(const Request& request, const Asker& ask) const override {
    if (request.instruction.empty()) return Score::not_applicable("the pair has no instruction");
    const Image edit = request.own_edit.value_or(request.edited).resized(request.ref.size());
    const auto judge = [&](ChatMessage message) {
      return ask({.messages = {std::move(message)}, .sends_jpeg = true}, least_score_in);
    };
    const auto consistency = [&] {
      return judge({.parts = {with_text(consistency_, "<instruction>", request.instruction), request.ref, edit}});
    };
    const auto quality = [&] { return judge({.parts = {quality_, edit}}); };
    if (request.metric != "O") return request.metric == "SC" ? consistency() : quality();

    const Score first = consistency();
    const Score second = quality();
    if (!first.value() || !second.value()) return first.value() ? second : first;
    Score overall = std::sqrt(first.value().value_or(0) * second.value().value_or(0));
    overall.evidence = first.evidence;
    overall.evidence.facts.erase("reasoning");
    overall.evidence.facts["reply"] =
        first.evidence.facts.value("reply", "") + "\n\n" + second.evidence.facts.value("reply", "");
    return overall;
  }

 private:
  std::string consistency_;
  std::string quality_;
};

}  // namespace

std::unique_ptr<Protocol> gedit_bench_protocol(const std::string& file) { return std::make_unique<GeditBench>(file); }

}  // namespace editgauge::judge
