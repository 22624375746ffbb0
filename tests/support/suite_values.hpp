#pragma once

#include "device.hpp"
#include "helpers.hpp"

namespace editgauge::test {

/// What tools/dev/reference/make_suite_values.py has worked out.
struct SuiteValues {
  SuiteValues() {
    for (const Json& box : expected["boxes"]) sample.boxes.push_back({box[0], box[1], box[2], box[3]});
  }

  /// Scores every case of a pipe, and gives their number.
  [[nodiscard]] std::size_t check_all_of(const std::string& pipe, double allowed) const {
    std::size_t count = 0;
    for (const Json& group : expected["groups"]) {
      if (group["pipe"] != pipe) continue;
      Json options = group["init_config"];
      if (options.contains("model_path")) {
        options.update({{"model_path", data_file("suites/" + options["model_path"].get<std::string>())},
                        {"device", test_device()},
                        {"precision", "fp32"}});
        if (pipe != "lpips-pipe") options["sam"] = {{"backend", "fake"}};
      }
      std::string entries;
      for (Json entry : group["cases"]) {
        entry.erase("value");
        entry.update({{"pipe_name", pipe}, {"init_config", options}});
        entries += fmt::format("case{}: {}, ", count++, entry.dump());
      }
      for (std::size_t i = 0; const Score& score : Scorer(entries).all(sample)) {
        const Json& wanted = group["cases"][i++];
        INFO(options.dump(), wanted.dump());
        CHECK(std::abs(value_of(score) / wanted["value"].get<double>() - 1) < allowed);
      }
    }
    return count;
  }

  Json expected = read_json(data_file("suites/expected.json"));
  Sample sample = sample_of(read_image(data_file("images/scene.png")), read_image(data_file("suites/edited.png")));
};

}  // namespace editgauge::test
