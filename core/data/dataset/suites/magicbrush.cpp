#include <algorithm>
#include <editgauge/error.hpp>

#include "dataset/suites/suite_file.hpp"

namespace editgauge {
namespace {

bool is_magicbrush(const Json& content) {
  return std::ranges::any_of(content, [](const Json& turns) {
    return turns.is_array() && !turns.empty() && turns.front().contains("input") && turns.front().contains("output");
  });
}

/// The edit that takes a session from before turn `first` to after turn `last`, which count from 0.
void add_span(SuiteFile& file, const std::string& id, const Json& turns, std::size_t first, std::size_t last) {
  const auto image = [&](std::size_t turn, const char* field) {
    return fmt::format("images/{}/{}", id, text_in(turns[turn], field));
  };
  std::string instruction;
  for (std::size_t turn = first; turn <= last; ++turn)
    instruction += (turn > first ? "; " : "") + text_in(turns[turn], "instruction");
  const std::string name =
      last == 0 ? id + "_1" : fmt::format("{}_{}_{}", id, first == last ? "inde" : "iter", last + 1);
  // Several turns have no one mask.
  file.add({{"key", name},
            {"ref", image(first, "input")},
            {"target", image(last, "output")},
            {"mask", first == last && turns[last].contains("mask") ? Json(image(last, "mask")) : Json()},
            {"instruction", instruction},
            {"session", id},
            {"turn", last + 1}},
           {.framing = Framing::target, .results = {id + "/" + name}, .shares_folder = true});
}

void read_magicbrush(SuiteFile& file) {
  MaskRegion& region = file.dataset.decoding.mask_region;
  if (region == MaskRegion::automatic) region = MaskRegion::erased;  // Its masks are copies of the photo.
  file.for_each_member([&](const std::string& id, const Json& turns) {
    if (!turns.is_array() || turns.empty()) throw Error("a session must be a list of turns");
    if (file.settings.turns == Turns::iterative) return add_span(file, id, turns, 0, turns.size() - 1);
    for (std::size_t turn = 0; turn < turns.size(); ++turn) add_span(file, id, turns, turn, turn);
  });
}

}  // namespace

const Suite magicbrush{PairsFormat::magicbrush, "edit_sessions.json", false, is_magicbrush, read_magicbrush};

}  // namespace editgauge
