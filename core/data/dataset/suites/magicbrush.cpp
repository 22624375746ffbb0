#include <algorithm>
#include <editgauge/error.hpp>

#include "dataset/suites/suite_table.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/text_file.hpp"

namespace editgauge {
namespace {

bool is_magicbrush(const Json& content) {
  return std::ranges::any_of(content, [](const Json& turns) {
    return turns.is_array() && !turns.empty() && turns.front().contains("input") && turns.front().contains("output");
  });
}

/// By session, and then by the name of the target's file.
Json captions_for(const SuiteFile& file) {
  const std::filesystem::path beside = file.dataset.folder / "local_captions.json";
  const std::filesystem::path path = file.settings.captions.empty() ? beside : file.settings.captions;
  if (path == beside && !is_present(beside)) return {};
  Json captions = Json::parse(read_text(path), nullptr, false);
  if (captions.is_object()) return captions;
  throw Error("{}: this is no JSON object of captions by session; download it again", path.string());
}

/// The edit that takes a session from before turn `first` to after turn `last`, which count from 0.
void add_span(SuiteFile& file, const std::string& id, const Json& turns, std::size_t first, std::size_t last,
              const Json& captions) {
  const auto image = [&](std::size_t turn, const char* field) {
    return (file.content.is_array() ? "" : "images/" + id + "/") + text_in(turns[turn], field);
  };
  std::string instruction;
  for (std::size_t turn = first; turn <= last; ++turn)
    instruction += (turn > first ? "; " : "") + text_in(turns[turn], "instruction");
  const std::string name =
      last == 0 ? id + "_1" : fmt::format("{}_{}_{}", id, first == last ? "inde" : "iter", last + 1);
  const std::string target_name =
      file.content.is_array() ? fmt::format("{}-output{}.png", id, last + 1) : text_in(turns[last], "output");
  // Several turns have no one mask.
  file.add({{"key", name},
            {"ref", image(first, "input")},
            {"target", image(last, "output")},
            {"mask", first == last && turns[last].contains("mask") ? Json(image(last, "mask")) : Json()},
            {"instruction", instruction},
            {"target_caption", member_or_null(member_or_null(captions, id), target_name)},
            {"session", id},
            {"turn", last + 1}},
           {.framing = Framing::target, .results = {id + "/" + name}, .shares_folder = true});
}

void take_masks_as_erased(Dataset& dataset) {
  MaskRegion& region = dataset.decoding.mask_region;
  if (region == MaskRegion::automatic) region = MaskRegion::erased;  // They are copies of the photo.
}

void read_magicbrush(SuiteFile& file) {
  take_masks_as_erased(file.dataset);
  const Json captions = captions_for(file);
  file.for_each_member([&](const std::string& id, const Json& turns) {
    if (!turns.is_array() || turns.empty()) throw Error("a session must be a list of turns");
    if (file.settings.turns == Turns::iterative) return add_span(file, id, turns, 0, turns.size() - 1, captions);
    for (std::size_t turn = 0; turn < turns.size(); ++turn) add_span(file, id, turns, turn, turn, captions);
  });
}

}  // namespace

void read_magicbrush_table(SuiteFile& file) {
  take_masks_as_erased(file.dataset);
  const Json captions = captions_for(file);
  const auto turn_of = [](const Json& row) {
    return parse_number<std::uint8_t>(plain_text(row.at("turn_index"))).value_or(0);
  };
  std::map<std::string, Json> sessions;
  for (const Json& row : file.content) {
    if (turn_of(row) == 0) continue;
    Json& turn = sessions[plain_text(row.at("img_id"))][turn_of(row) - 1U] = {
        {"input", row.at("source_img")}, {"output", row.at("target_img")}, {"instruction", row.at("instruction")}};
    if (member_or_null(row, "mask_img").is_string()) turn["mask"] = row.at("mask_img");
  }
  file.for_each_member([&](const std::string& /*place*/, const Json& row) {
    if (turn_of(row) == 0) throw Error("its turn_index must be a number from 1");
    const std::string id = plain_text(row.at("img_id"));
    const Json& turns = sessions.at(id);
    const std::size_t last = turn_of(row) - 1U;
    if (file.settings.turns != Turns::iterative) return add_span(file, id, turns, last, last, captions);
    if (last + 1 == turns.size()) add_span(file, id, turns, 0, last, captions);
  });
}

const Suite magicbrush{PairsFormat::magicbrush, "edit_sessions.json", false, is_magicbrush, read_magicbrush};

}  // namespace editgauge
