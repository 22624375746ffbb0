#include "objects/forecast.hpp"

#include "objects/answer_store.hpp"
#include "results/table.hpp"
#include "support/text.hpp"

namespace editgauge::objects {
namespace {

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

std::string label_of_pass(const Json& pass) {
  if (pass.at("parent")) return "parent";
  return pass.at("tile").is_null()
             ? "whole image"
             : fmt::format("tile {}, overlap {}", to_text(pass.at("tile")), to_text(pass.at("overlap")));
}

}  // namespace

Json forecast(const Plan& plan, const Search& search) {
  const Cost cost = plan.cost();
  const bool has_max_area = search.gates.max_area != Gates().max_area;

  Json record{{"format_version", format_version}, {"width", plan.image.width}, {"height", plan.image.height}};
  record.update(cost_json(cost));
  record.update({{"encodes", plan.encodes()},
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
    add_row({label_of_pass(pass), to_text(pass.at("tiles")), pass.at("grid").is_null() ? "" : to_text(pass.at("grid")),
             std::to_string(pass.at("prompts").size())},
            pass);
  }
  add_row({"in all", "", "", ""}, forecast);
  add_row({"budget", "", "", ""}, forecast.at("budget"));

  const Json& max_area = forecast.at("max_area");
  return fmt::format("{}\nAn image of {}x{}, with areas from {} {}.\nIt takes {}.\n", align(table, "lrrrrrr"),
                     to_text(forecast.at("width")), to_text(forecast.at("height")), to_text(forecast.at("min_area")),
                     max_area.is_null() ? "up" : "to " + to_text(max_area), counted(forecast.at("encodes"), "encode"));
}

}  // namespace editgauge::objects
