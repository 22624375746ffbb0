#include "dataset/suites/suite_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "dataset/fields.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// Its English and its Chinese rows have the same keys.
void read_gedit_bench_table(SuiteFile& file) {
  file.for_each_member([&](const std::string& /*place*/, const Json& row) {
    const std::string& id = text_in(row, "key");
    const std::string& language = text_in(row, "instruction_language");
    const std::string result = fmt::format("{}/{}/{}", text_in(row, "task_type"), language, id);
    file.add({{"key", language == "en" ? id : id + "_" + language},
              {"id", id},
              {"ref", row.at("input_image")},
              {"instruction", row.at("instruction")},
              {"task", row.at("task_type")},
              {"task_type", row.at("task_type")},
              {"instruction_language", language},
              {"Intersection_exist", member_or_null(row, "Intersection_exist")}},
             {.results = {"fullset/" + result, result}, .shares_folder = true});
  });
}

void read_emu_edit_table(SuiteFile& file) {
  file.for_each_member([&](const std::string& /*place*/, const Json& row) {
    file.add({{"key", row.at("idx")},
              {"ref", row.at("image")},
              {"edited", member_or_null(row, "edited_image")},
              {"instruction", row.at("instruction")},
              {"task", member_or_null(row, "task")},
              {"source_caption", row.at("input_caption")},
              {"target_caption", row.at("output_caption")},
              {"idx", row.at("idx")},
              {"hash", member_or_null(row, "hash")}},
             {});
  });
}

void read_geditbench_table(SuiteFile& file) {
  file.for_each_member([&](const std::string& /*place*/, const Json& row) {
    Json fields = row;
    fields["ref"] = row.at("source_image");
    fields.erase("source_image");
    file.add(fields, {});
  });
}

const std::vector<TableSuite>& table_suites() {
  using enum PairsFormat;
  static const std::vector<TableSuite> all{
      {"MagicBrush",
       magicbrush,
       {"img_id", "turn_index", "source_img", "instruction", "target_img"},
       read_magicbrush_table},
      {"PIE-Bench", pie_bench, {"id", "image", "source_prompt", "target_prompt", "mask"}, read_pie_bench_table},
      {"GEdit-Bench",
       automatic,
       {"key", "task_type", "instruction", "instruction_language", "input_image"},
       read_gedit_bench_table},
      {"Emu Edit", automatic, {"idx", "image", "instruction", "input_caption", "output_caption"}, read_emu_edit_table},
      {"GEditBench v2", geditbench, {"key", "instruction", "source_image"}, read_geditbench_table}};
  return all;
}

}  // namespace

bool SuiteTable::takes(Row& row) {
  if (!row.fields.is_object()) return false;
  const bool is_first = columns_.empty();
  for (const auto& field : row.fields.items()) {
    if (is_first) columns_.push_back(field.key());
    has_reference_ |= own_field(field.key()) == "ref";
  }
  const auto fits = [&](const TableSuite& suite) {
    return std::ranges::all_of(suite.columns, [&](const std::string& column) { return row.fields.contains(column); });
  };
  if (is_first && !row.fields.contains("ref")) {
    const auto found = std::ranges::find_if(table_suites(), fits);
    if (found != table_suites().end()) suite_ = &*found;
  }
  if (suite_ == nullptr) return false;
  if (!fits(*suite_)) throw Error("its files have different columns; name a folder with only {}'s", suite_->name);
  rows_.push_back(std::move(row.fields));
  return true;
}

void SuiteTable::add_pairs(Dataset& dataset, Reporter& reporter) const {
  const std::string file = dataset.file.string();
  for (const TableSuite& wanted : table_suites()) {
    if (wanted.format == PairsFormat::automatic || wanted.format != settings_.format || &wanted == suite_) continue;
    throw Error("{}: {} has the columns {}, and this has {}; check the path, or set dataset.format to auto", file,
                wanted.name, fmt::join(wanted.columns, ", "), fmt::join(columns_, ", "));
  }
  if (suite_ == nullptr) {
    if (has_reference_ || columns_.empty()) return;
    throw Error(
        "{}: it has no column 'ref'; name the source images' one, as with --set dataset.columns.ref=NAME. It has {}",
        file, fmt::join(columns_, ", "));
  }
  const auto is_edit = [](const std::string& column) { return own_field(column) == "edited"; };
  if (settings_.rows_need_edits() && std::ranges::none_of(columns_, is_edit))
    throw Error("{}: {} does not say where the results are; give --edited FOLDER, or set dataset.editors", file,
                suite_->name);
  SuiteFile table(rows_, "", settings_, dataset, reporter);
  suite_->read(table);
  for (const Pair& pair : table.pairs) dataset.pairs.push_back(pair);
}

}  // namespace editgauge
