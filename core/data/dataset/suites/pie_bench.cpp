#include <algorithm>
#include <editgauge/error.hpp>
#include <opencv2/core.hpp>

#include "dataset/suites/suite_table.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr int side = 512;

/// From pairs of a start and a length, row by row. The last run may reach past the end.
EncodedMask read_runs(const Json& runs) {
  const auto is_count = [](const Json& number) { return number.is_number_unsigned(); };
  if (!runs.is_array() || runs.size() % 2 != 0 || !std::ranges::all_of(runs, is_count))
    throw Error("its 'mask' must list a start and a length for each run");
  const cv::Mat1b pixels(side, side, uchar{0});
  for (std::size_t i = 0; i < runs.size(); i += 2) {
    const std::size_t start = std::min(runs[i].get<std::size_t>(), pixels.total());
    std::fill_n(pixels.data + start, std::min(runs[i + 1].get<std::size_t>(), pixels.total() - start), 255);
  }
  return encode(Mask(pixels));
}

bool is_pie_bench(const Json& content) {
  return std::ranges::any_of(
      content, [](const Json& item) { return item.contains("editing_type_id") || item.contains("inpainting_mask"); });
}

void read_pie_bench(SuiteFile& file) {
  if (std::ranges::any_of(file.content, [](const Json& item) { return item.contains("inpainting_mask"); })) {
    throw Error(
        "{}: this is BrushBench's mapping file, whose masks are not PIE-Bench's; list its pairs in a pairs file",
        file.dataset.file.string());
  }
  file.for_each_member([&](const std::string& key, const Json& item) {
    const std::filesystem::path image = text_in(item, "image_path");
    const std::string result = std::filesystem::path(image).replace_extension();
    // Its folder is named after the kind of edit, as 2_add_object_80 is.
    file.add({{"key", key},
              {"ref", "annotation_images" / image},
              {"instruction", item.value("editing_instruction", Json())},
              {"source_caption", item.value("original_prompt", Json())},
              {"target_caption", item.value("editing_prompt", Json())},
              {"task", image.has_parent_path() ? Json(*image.begin()) : item.value("editing_type_id", Json())}},
             {.framing = Framing::last_panel,
              .mask = read_runs(item.value("mask", Json())),
              .results = {"annotation_images/" + result, result}},
             item);
  });
}

}  // namespace

void read_pie_bench_table(SuiteFile& file) {
  file.for_each_member([&](const std::string& /*place*/, const Json& row) {
    Json runs = Json::array();
    for (const std::string& word : split(text_in(row, "mask"), ' ')) {
      if (!word.empty()) runs.push_back(Json::parse(word, nullptr, false));
    }
    // Each kind of edit has a folder.
    const std::string task = file.dataset.locate(text_in(row, "image")).parent_path().filename();
    const std::string key = plain_text(row.at("id"));
    file.add({{"key", key},
              {"ref", row.at("image")},
              {"source_caption", row.at("source_prompt")},
              {"target_caption", row.at("target_prompt")},
              {"task", task}},
             {.framing = Framing::last_panel, .mask = read_runs(runs), .results = {task + "/" + key}});
  });
}

const Suite pie_bench{PairsFormat::pie_bench, "mapping_file.json", false, is_pie_bench, read_pie_bench};

}  // namespace editgauge
