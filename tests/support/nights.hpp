#pragma once

#include "shell.hpp"
#include "support/text.hpp"

namespace editgauge::test {

/// Text that would do harm if it were taken for markup.
constexpr const char* awkward = "=1+1 </script><img src=x onerror=alert(1)> \"a\" 'b' | *c* [d](http://e) & @f ]]> {g}";

/// Real runs on the fake segmenter. Pair i has a reference of its own, with a white bar 40 high. Its edit keeps
/// `heights[i]` of that, which makes its IoU a fortieth of it; at -1 there is no edit.
struct NightShell : Shell {
  NightShell() {
    folder.write("night.yaml", fmt::format("metric_configs: {{{}, l1: {{pipe_name: pixel-pipe}}}}", fake_iou));
  }

  static std::string key_of(std::size_t index) { return index == 0 ? awkward : fmt::format("pair{}", index); }

  void write_edits(const std::string& name, const std::vector<int>& heights) const {
    std::string rows;
    for (std::size_t i = 0; i < heights.size(); ++i) {
      const int width = 10 + static_cast<int>(i);
      folder.write(fmt::format("ref/{}.png", i), picture({64, 48}, {{4, 4, width, 40}}));
      if (heights[i] >= 0)
        folder.write(fmt::format("{}/{}.png", name, i), picture({64, 48}, {{4, 4, width, heights[i]}}));
      const Json row{{"key", key_of(i)},
                     {"id", i},
                     {"ref", fmt::format("ref/{}.png", i)},
                     {"coords", {0, 0, 60, 48}},
                     {"task", i % 2 == 0 ? awkward : "plain"},
                     {"instruction", awkward}};
      rows += to_text(row) + '\n';
    }
    folder.write("nightly.jsonl", rows);
  }

  /// Scores the edits of `editors` into runs/NAME.
  void score(const std::string& name, const std::vector<std::string>& editors, const std::string& more = "") const {
    std::string command = fmt::format("run night.yaml --pairs nightly.jsonl --out runs/{} {}", name, more);
    for (const std::string& editor : editors) command += fmt::format(" --edited '{0}={0}/{{id}}.png'", editor);
    const Outcome outcome = editgauge(command + with_fake());
    REQUIRE_MESSAGE(outcome.status == 0, outcome.errors);
  }

  void night(const std::string& name, const std::vector<int>& heights, const std::string& more = "") const {
    write_edits(name, heights);
    score(name, {name}, more);
  }
};

}  // namespace editgauge::test
