#include "objects/forecast.hpp"

#include <algorithm>
#include <cmath>

#include "objects/answer_store.hpp"
#include "results/table.hpp"
#include "support/text.hpp"

namespace editgauge::objects {
namespace {

// As measured on two cores of an AMD EPYC. Every size has the same decoder.
constexpr double seconds_for_a_point = 0.025;

struct Pace {
  std::string_view in_its_name;
  std::string_view model;
  double seconds_for_an_encode;
};

constexpr std::array paces{Pace{"tiny", "SAM 2.1 tiny", 1.0},      Pace{"small", "SAM 2.1 small", 1.2},
                           Pace{"plus", "SAM 2.1 base-plus", 2.0}, Pace{"vit-base", "SAM ViT-B", 3.4},
                           Pace{"vit_b", "SAM ViT-B", 3.4},        Pace{"", "SAM 2.1 large", 5.0}};

const Pace& pace_of(const std::string& model_path) {
  const std::string name = lower_case(split(model_path, '/').back());
  return *std::ranges::find_if(paces,
                               [&](const Pace& pace) { return name.find(pace.in_its_name) != std::string::npos; });
}

Json cost_json(const Cost& cost) {
  return {{"requests", cost.requests}, {"points", cost.points}, {"candidates", cost.candidates}};
}

Json pass_json(const PlannedPass& planned) {
  const auto& [pass, tiling, is_parents] = planned;
  Json record{{"tile", pass.tile ? Json(*pass.tile) : Json()},
              {"overlap", pass.tile ? Json(pass.overlap) : Json()},
              {"grid", pass.grid ? Json(*pass.grid) : Json()},
              {"prompts", pass.prompts},
              {"label", pass.label},
              {"parent", is_parents},
              {"tiles", tiling.count()},
              {"x", tiling.columns},
              {"y", tiling.rows}};
  record.update(cost_json(planned.cost()));
  return record;
}

std::string duration(double seconds) {
  if (seconds < 120) return fmt::format("{:.0f} s", seconds);
  return seconds < 7200 ? fmt::format("{:.0f} min", seconds / 60) : fmt::format("{:.1f} hours", seconds / 3600);
}

std::string name_of(const Json& pass) {
  if (pass.at("parent")) return "parent";
  return pass.at("tile").is_null()
             ? "whole image"
             : fmt::format("tile {}, overlap {}", to_text(pass.at("tile")), to_text(pass.at("overlap")));
}

}  // namespace

Json forecast(const Plan& plan, const Search& search, const std::string& model_path) {
  const Cost cost = plan.cost();
  const Pace& pace = pace_of(model_path);
  const double seconds = static_cast<double>(plan.encodes()) * pace.seconds_for_an_encode +
                         static_cast<double>(cost.points) * seconds_for_a_point;
  const bool has_max_area = search.gates.max_area != Gates().max_area;

  Json record{{"format_version", format_version}, {"width", plan.image.width}, {"height", plan.image.height}};
  record.update(cost_json(cost));
  record.update({{"encodes", plan.encodes()},
                 {"estimated_seconds", std::ceil(seconds)},
                 {"estimated_for", fmt::format("{} on two CPU cores", pace.model)},
                 {"seconds_for_a_refinement", search.refining.enabled ? Json(pace.seconds_for_an_encode) : Json()},
                 {"min_area", search.gates.min_area},
                 {"max_area", has_max_area ? Json(search.gates.max_area) : Json()},
                 {"budget", cost_json(search.budget)},
                 {"exceeded", Json::array()},
                 {"warnings", plan.warnings}});
  for (const Excess& excess : excesses(cost, search.budget)) record["exceeded"].push_back(excess.cap);
  for (const PlannedPass& pass : plan.passes) record["passes"].push_back(pass_json(pass));
  return record;
}

std::string forecast_text(const Json& forecast) {
  Table table{{"pass", "tiles", "grid", "prompts", "requests", "points", "candidates"}};
  const auto add_row = [&](std::vector<std::string> cells, const Json& cost) {
    for (const char* count : {"requests", "points", "candidates"}) cells.push_back(to_text(cost.at(count)));
    table.push_back(std::move(cells));
  };
  for (const Json& pass : forecast.at("passes")) {
    add_row({name_of(pass), to_text(pass.at("tiles")), pass.at("grid").is_null() ? "" : to_text(pass.at("grid")),
             std::to_string(pass.at("prompts").size())},
            pass);
  }
  add_row({"in all", "", "", ""}, forecast);
  add_row({"budget", "", "", ""}, forecast.at("budget"));

  const Json& max_area = forecast.at("max_area");
  const Json& refinement = forecast.at("seconds_for_a_refinement");
  return fmt::format("{}\nAn image of {}x{}, with areas from {} {}.\nAbout {} for {}, with {}{}.\n",
                     align(table, "lrrrrrr"), to_text(forecast.at("width")), to_text(forecast.at("height")),
                     to_text(forecast.at("min_area")), max_area.is_null() ? "up" : "to " + to_text(max_area),
                     duration(forecast.at("estimated_seconds")), plain_text(forecast.at("estimated_for")),
                     counted(forecast.at("encodes"), "encode"),
                     refinement.is_null() ? "" : fmt::format(", and {} s more for each proposal", to_text(refinement)));
}

}  // namespace editgauge::objects
