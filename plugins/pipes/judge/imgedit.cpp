#include <fmt/ranges.h>

#include <cmath>
#include <editgauge/error.hpp>
#include <ranges>
#include <sstream>

#include "common/prompt_file.hpp"
#include "protocol.hpp"

namespace editgauge::judge {
namespace {

constexpr Range imgedit_range{1, 5};
constexpr int scores_asked_for = 3;

/// As the suite reads it: the mean of the lines that are a name, a colon, a space and digits, to two places.
Score mean_score_in(const ChatReply& reply) {
  double sum = 0;
  int count = 0;
  std::istringstream lines(reply.text);
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    const std::size_t colon = line.find(": ");
    if (colon == std::string::npos || line.find_first_not_of("0123456789", colon + 2) != std::string::npos) continue;
    const double number = std::stod(line.substr(colon + 2, 9));
    if (number < imgedit_range.lowest || number > imgedit_range.highest) throw Error("a score is not from 1 to 5");
    sum += number;
    ++count;
  }
  if (count == 0) throw Error("it has no line such as 'Name: 4'");
  Score score = std::nearbyint(100 * sum / count) / 100;
  if (count != scores_asked_for) score.flags.emplace_back("partial_reply");
  return score;
}

class ImgEdit final : public Protocol {
 public:
  explicit ImgEdit(const std::string& file) {
    const Json content = Json::parse(read_prompts(file), nullptr, false);
    const auto is_prompt = [](const Json& text) {
      return text.is_string() && text.get<std::string>().find("<edit_prompt>") != std::string::npos;
    };
    if (!content.is_object() || content.empty() || !std::all_of(content.begin(), content.end(), is_prompt))
      throw Error("{}: it does not map each type of edit to a prompt; name the suite's Basic/prompts.json", file);
    content.get_to(prompts_);
  }

  [[nodiscard]] std::vector<Metric> metrics() const override {
    return {{.name = "score", .range = imgedit_range, .reads = {"instruction", "task"}}};
  }

  [[nodiscard]] Score score(const Request& request, const Asker& ask) const override {
    if (request.instruction.empty()) return Score::not_applicable("the pair has no instruction");
    const auto prompt = prompts_.find(request.text.task);
    if (prompt == prompts_.end())
      return Score::failed(fmt::format("the suite has no prompt for the task '{}'; give one of {}", request.text.task,
                                       fmt::join(prompts_ | std::views::keys, ", ")));
    const ChatMessage message{.parts = {with_text(prompt->second, "<edit_prompt>", request.instruction), request.ref,
                                        request.own_edit.value_or(request.edited)}};
    return ask({.messages = {message}}, mean_score_in);
  }

 private:
  std::map<std::string, std::string> prompts_;
};

}  // namespace

std::unique_ptr<Protocol> imgedit_protocol(const std::string& file) { return std::make_unique<ImgEdit>(file); }

}  // namespace editgauge::judge
