#include "dataset/dataset.hpp"

#include <algorithm>
#include <editgauge/error.hpp>
#include <map>

#include "dataset/row.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

/// Copying and printing JSON recurse, so a row without a limit could overflow the stack.
constexpr int deepest_nesting = 64;

Pair read_line(std::string_view text, std::size_t line, RowReader& rows) {
  const auto limit_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
    if (depth > deepest_nesting) throw Error("it is nested more than {} deep", deepest_nesting);
    return true;
  };
  try {
    return rows.read(Json::parse(text, limit_depth), line);
  } catch (const Json::parse_error& fault) {
    return rows.malformed(fmt::format("this is not JSON from column {} on", std::min(fault.byte, text.size())), line);
  } catch (const Json::out_of_range&) {
    return rows.malformed("a number is too large", line);
  } catch (const Error& fault) {
    return rows.malformed(fault.what(), line);
  }
}

void refuse_repeats(const Dataset& dataset) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> lines;
  for (const Pair& pair : dataset.pairs) {
    const std::string_view editor = pair.editor ? std::string_view(*pair.editor) : std::string_view();
    const auto [earlier, is_new] = lines.try_emplace({pair.key, editor}, pair.line);
    if (is_new) continue;
    throw Error("{}:{}: the pair '{}'{} is already on line {}; give each pair its own key or editor",
                dataset.file.string(), pair.line, pair.key,
                pair.editor ? fmt::format(" of the editor '{}'", editor) : "", earlier->second);
  }
}

}  // namespace

Dataset read_dataset(const std::filesystem::path& file, Reporter& reporter) {
  const std::string content = read_file(file);
  // A pipe has no folder of its own.
  const bool has_folder = std::filesystem::is_regular_file(file) && file != "/dev/stdin";
  Dataset dataset{.file = file, .folder = resolve_path({}, has_folder ? file.parent_path().string() : "")};

  // Reasons name the file alone, so that results do not depend on the working directory.
  RowReader rows(file.filename().string(), reporter);
  std::size_t line = 1;
  for (std::size_t start = 0; start < content.size(); ++line) {
    const std::size_t end = std::min(content.find('\n', start), content.size());
    const std::string_view text = std::string_view(content).substr(start, end - start);
    if (!trim(text).empty()) dataset.pairs.push_back(read_line(text, line, rows));
    start = end + 1;
  }

  if (std::ranges::none_of(dataset.pairs, &std::string::empty, &Pair::malformed)) {
    throw Error(R"({}: it holds no usable pair{}. Write JSON Lines, one object to a line, such as )"
                R"({{"ref": "a.png", "edited": "b.png", "coords": [[10, 20, 110, 220]]}})",
                file.string(), dataset.pairs.empty() ? "" : fmt::format(" ({})", dataset.pairs.front().malformed));
  }
  refuse_repeats(dataset);
  return dataset;
}

}  // namespace editgauge
