#include "report/agreement_data.hpp"

#include <algorithm>

namespace editgauge {
namespace {

constexpr std::size_t most_disagreements = 6;
constexpr std::size_t most_dots = 600;

/// People's mean, and the entry's own value or lead.
Json dots_of(const Scale& scale, const Column& column) {
  Json dots = Json::array();
  const std::size_t step = (scale.opinions.size() + most_dots - 1) / most_dots;
  for (std::size_t i = 0; i < scale.opinions.size(); i += step) {
    const Opinion& opinion = scale.opinions[i];
    if (const auto merit = opinion.merit(column))
      dots.push_back({opinion.mean(), opinion.rival ? *merit : *opinion.edit.value(column)});
  }
  return dots;
}

std::size_t card_for(const Listing& listing, std::vector<Listing>& cards) {
  const auto place = static_cast<std::size_t>(std::ranges::find(cards, listing) - cards.begin());
  if (place == cards.size()) cards.push_back(listing);
  return place;
}

}  // namespace

Json agreement_data(const Study& study, std::vector<Listing>& cards) {
  const Json figures = as_json(study);
  Json scales = Json::array();
  for (const ScaleAgreement& found : study.scales) {
    Json& scale = scales.emplace_back(Json{{"name", found.scale.name},
                                           {"votes", found.scale.is_of_votes()},
                                           {"raters", figures.at("raters").at(found.scale.name)}});
    for (const auto& [title, rows, sides] : tables_of(found, study.columns))
      scale["tables"].push_back({{"title", title}, {"rows", rows}, {"sides", sides}});
    for (const Column& column : study.columns) {
      scale["metrics"].push_back({{"figures", figures.at("metrics").at(column.name).at(found.scale.name)},
                                  {"dots", dots_of(found.scale, column)},
                                  {"worst", Json::array()}});
    }
  }
  // Entry by entry, as the first ones matter most and not every card may get its pictures.
  for (std::size_t entry = 0; entry < study.columns.size(); ++entry) {
    for (std::size_t i = 0; i < study.scales.size(); ++i) {
      for (const Opinion* opinion :
           worst_disagreements(study.scales[i].scale, study.columns[entry], most_disagreements)) {
        Json places = Json::array({card_for(opinion->edit, cards)});
        if (opinion->rival) places.push_back(card_for(*opinion->rival, cards));
        scales[i]["metrics"][entry]["worst"].push_back({{"cards", places}, {"values", opinion->values}});
      }
    }
  }
  return scales;
}

}  // namespace editgauge
