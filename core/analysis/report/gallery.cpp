#include "report/gallery.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "api/names.hpp"
#include "report/exhibit.hpp"
#include "report/selection.hpp"
#include "sample/preparation.hpp"
#include "support/cores.hpp"
#include "support/stages.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr std::size_t most_listed = 2000;
constexpr std::size_t text_bytes = 3'000'000;
constexpr std::size_t bytes_for_a_pair = 70'000;
constexpr std::size_t least_picture_bytes = 14'000'000;
constexpr std::size_t longest_text = 300;
constexpr std::size_t longest_reply = 4000;
constexpr std::size_t most_facts = 6;
constexpr std::size_t longest_fact = 60;

/// For each listing, its evidence in the order of the roster's columns.
std::vector<std::vector<Score>> evidence_of(std::span<const Listing> listings, std::span<const Column> columns) {
  std::map<const StoredRun*, std::set<std::size_t>> wanted;
  for (const auto& [run, index] : listings) wanted[run].insert(index);
  std::map<const StoredRun*, std::map<std::size_t, std::vector<Score>>> found;
  for (const auto& [run, indices] : wanted) found[run] = run->evidence(indices);

  std::vector<std::vector<Score>> evidence;
  for (const auto& [run, index] : listings) {
    std::vector<Score>& lines = evidence.emplace_back();
    for (const Column& column : columns)
      lines.push_back(std::move(found[run][index].at(run->column(column.name).value())));
  }
  return evidence;
}

std::vector<Exhibit> draw_all(std::span<const Listing> listings, std::span<const std::vector<Score>> evidence,
                              std::span<const Column> columns, const Readers& readers) {
  constexpr std::size_t few = 60;
  std::vector<Exhibit> exhibits(listings.size());
  in_parallel(listings.size(), available_cores(), [&](std::size_t i) {
    try {
      exhibits[i] = exhibit(listings[i], evidence[i], columns, listings.size() <= few ? 512 : 320, readers);
    } catch (...) {
      exhibits[i].caveat = "its evidence cannot be drawn: " + describe_current_exception();
    }
  });
  return exhibits;
}

/// Keeps each distinct picture once: the edits of one reference share its panel.
class Album {
 public:
  explicit Album(std::size_t room) : room_(room) {}

  [[nodiscard]] bool has_room_for(const Exhibit& exhibit) const {
    std::size_t bytes = 0;
    for (const Exhibit::View& view : exhibit.views) {
      for (const std::string& panel : view.panels) bytes += places_.contains(panel) ? 0 : panel.size();
    }
    return bytes <= room_;
  }

  /// `panel` must outlive the album.
  std::size_t add(std::string_view panel) {
    const auto [known, is_new] = places_.try_emplace(panel, pictures_.size());
    if (is_new) {
      pictures_.push_back(panel);
      room_ -= panel.size();
    }
    return known->second;
  }

  [[nodiscard]] const std::vector<std::string_view>& pictures() const { return pictures_; }

 private:
  std::size_t room_;
  std::unordered_map<std::string_view, std::size_t> places_;
  std::vector<std::string_view> pictures_;
};

/// The pair's boxes that have a label or a role, which the page draws as text so that any script shows.
Json named_boxes(const StoredPair& pair) {
  Json boxes = Json::array();
  const auto add = [&](const Box& box, const std::string& label, const std::string& role, bool is_in_edit) {
    if (boxes.size() == most_boxes || box.defect(pair.size) || (label + role).empty()) return;
    boxes.push_back({{"box", to_json(box)},
                     {"label", shortened(label, longest_fact)},
                     {"role", role},
                     {"panel", is_in_edit ? 1 : 0}});
  };
  for (std::size_t i = 0; i < pair.boxes.size(); ++i)
    add(pair.boxes[i], i < pair.labels.size() ? pair.labels[i] : "",
        i < pair.roles.size() ? name_of(pair.roles[i]) : "", false);
  for (const Json& findings : pair.boxes.empty() ? pair.prepared : Json()) {
    for (const FoundObject& object : preparation_from(findings).objects)
      add(object.box, object.label, name_of(object.role), object.is_in_edit);
  }
  return boxes;
}

/// What the preparers say beside their boxes.
std::vector<std::string> remarks_on(const StoredPair& pair) {
  std::vector<std::string> remarks;
  for (const auto& [key, findings] : pair.prepared.items()) {
    if (findings.contains("kind")) remarks.push_back("kind of edit: " + plain_text(findings.at("kind")));
    if (findings.contains("reason")) remarks.push_back(key + ": " + plain_text(findings.at("reason")));
    for (const Json& phrase : findings.value("not_found", Json()))
      remarks.push_back("not found: " + plain_text(phrase));
  }
  remarks.resize(std::min(remarks.size(), most_facts));
  for (std::string& remark : remarks) remark = shortened(remark, longest_text);
  return remarks;
}

Json card_of(const Listing& listing, std::span<const Column> columns) {
  const StoredPair& pair = listing.pair();
  Json scores = Json::array();
  for (const Column& column : columns) {
    const Null* null = listing.null(column);
    scores.push_back(null == nullptr
                         ? Json{{"value", *listing.value(column)}}
                         : Json{{"kind", name_of(null->kind)}, {"reason", shortened(null->reason, longest_text)}});
  }
  return {{"key", shortened(pair.key, longest_text)},
          {"editor", shortened(pair.editor, longest_text)},
          {"task", shortened(pair.text.task, longest_text)},
          {"instruction", shortened(pair.text.instruction, longest_text)},
          {"flags", pair.flags},
          {"scores", scores}};
}

void add_baseline(const StoredPair& before, const StoredRun& baseline, std::span<const Column> columns, Json& card) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const auto index = baseline.column(columns[i].name);
    if (const double* value = index ? before.value(*index) : nullptr) card["scores"][i]["baseline"] = *value;
  }
}

/// By its corners, since an entry may see only some of the pair's boxes, or find its own.
std::string label_of(const BoxEvidence& box, const StoredPair& pair) {
  const auto place = static_cast<std::size_t>(std::ranges::find(pair.boxes, box.box) - pair.boxes.begin());
  if (place < pair.labels.size()) return pair.labels[place];
  for (const Json& findings : pair.prepared) {
    for (const FoundObject& object : preparation_from(findings).objects) {
      if (object.box == box.box) return object.label;
    }
  }
  const Json own = member_or_null(box.facts, "label");
  return own.is_string() ? own.get<std::string>() : "";
}

Json box_json(const BoxEvidence& box, std::size_t number, const StoredPair& pair) {
  Json record{{"number", number},
              {"label", shortened(label_of(box, pair), longest_fact)},
              {"value", box.value ? Json(*box.value) : Json()}};
  if (!box.skipped.empty()) record["skipped"] = shortened(box.skipped, longest_text);
  const bool both_chose = box.ref && box.edited && !box.ref->scores.empty() && !box.edited->scores.empty();
  if (both_chose && box.ref->chosen != box.edited->chosen) record["other_candidate"] = true;
  if (box.crop) record["cropped"] = true;
  const Json& facts = box.facts;
  if (!facts.is_object()) return record;
  for (const auto& [name, fact] : facts.items()) {
    if (!fact.is_primitive() || name == "label" || record["facts"].size() == most_facts) continue;
    record["facts"].push_back(Json::array(
        {shortened(name, longest_fact), fact.is_string() ? Json(shortened(plain_text(fact), longest_fact)) : fact}));
  }
  return record;
}

void add_pictures(const Exhibit& exhibit, const StoredPair& pair, std::span<const Score> evidence, Album& album,
                  Json& card) {
  if (!exhibit.views.empty())
    card.update(
        {{"size", {pair.size.width, pair.size.height}}, {"named", named_boxes(pair)}, {"remarks", remarks_on(pair)}});
  for (const auto& [scene, panels] : exhibit.views) {
    const Json view{{"panels", {album.add(panels[0]), album.add(panels[1]), album.add(panels[2])}},
                    {"masks", scene.has_masks()},
                    {"scoped", scene.view.scope != Scope::all},
                    {"target", scene.view.against == Against::target}};
    for (const std::size_t entry : scene.entries) {
      Json& score = card["scores"][entry];
      score["view"] = view;
      if (!scene.has_masks()) continue;
      score["boxes"] = Json::array();
      for (std::size_t i = 0; i < std::min(scene.objects.size(), most_boxes); ++i) {
        if (scene.singles_out(i)) score["boxes"].push_back(box_json(evidence[entry].evidence.boxes.at(i), i + 1, pair));
      }
      score["unlisted"] = scene.objects.size() - score["boxes"].size();
    }
  }
}

void add_replies(std::span<const Score> evidence, Json& card) {
  for (std::size_t entry = 0; entry < evidence.size(); ++entry) {
    for (const char* field : {"reasoning", "reply"}) {
      if (const Json text = member_or_null(evidence[entry].evidence.facts, field); text.is_string())
        card["scores"][entry][field] = shortened(plain_text(text), longest_reply);
    }
  }
}

}  // namespace

Json gallery(const Roster& roster, std::span<const Listing> first, const Comparison* comparison,
             const ReportSettings& settings, Reporter& reporter) {
  const std::size_t most_pictured = settings.pictures;
  std::vector listings(first.begin(), first.end());
  for (const Listing& listing : most_worth_a_look(roster, comparison, std::max(most_listed, most_pictured))) {
    if (std::ranges::count(first, listing) == 0) listings.push_back(listing);
  }
  const std::span to_picture = std::span(listings).first(std::min(most_pictured, listings.size()));
  const std::vector<std::vector<Score>> evidence = evidence_of(to_picture, roster.columns);
  const std::vector<Exhibit> exhibits = draw_all(to_picture, evidence, roster.columns, settings.readers);

  std::unordered_map<const StoredPair*, const StoredPair*> in_baseline;
  if (comparison != nullptr) {
    for (const auto& [before, after] : comparison->matches) in_baseline[after] = before;
  }

  Album album(std::max(least_picture_bytes, most_pictured * bytes_for_a_pair));
  Json cards = Json::array();
  std::size_t pictured = 0;
  for (std::size_t i = 0, bytes = 0;
       i < listings.size() && (i < std::max(exhibits.size(), first.size()) || bytes < text_bytes); ++i) {
    Json card = card_of(listings[i], roster.columns);
    if (const auto known = in_baseline.find(&listings[i].pair()); known != in_baseline.end())
      add_baseline(*known->second, *comparison->baseline, roster.columns, card);
    if (i < exhibits.size() && album.has_room_for(exhibits[i])) {
      add_pictures(exhibits[i], listings[i].pair(), evidence[i], album, card);
      card["caveat"] = shortened(exhibits[i].caveat, longest_text);
      pictured += exhibits[i].views.empty() ? 0U : 1U;
    }
    if (i < evidence.size()) add_replies(evidence[i], card);
    bytes += to_script_text(card).size();
    cards.push_back(std::move(card));
  }

  const auto has_caveat = [](const Exhibit& drawn) { return !drawn.caveat.empty(); };
  if (const auto one = std::ranges::find_if(exhibits, has_caveat); one != exhibits.end()) {
    reporter.warn(fmt::format("the report lacks an image for {}. The first is {}",
                              counted(static_cast<std::size_t>(std::ranges::count_if(exhibits, has_caveat)), "pair"),
                              one->caveat));
  }
  return {{"pairs", roster.listings.size()},
          {"pictured", pictured},
          {"cards", std::move(cards)},
          {"pictures", album.pictures()}};
}

}  // namespace editgauge
