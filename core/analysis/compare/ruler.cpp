#include "compare/ruler.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <editgauge/error.hpp>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

const Json& fingerprint_of(const StoredRun& run, const std::string& entry) {
  return run.summary.at("fingerprint").at(entry);
}

/// A value that all the models share is given once.
std::string of_each_model(const Json& fingerprint, const char* field) {
  std::vector<std::string> values;
  for (const Json& model : fingerprint.at("models")) values.push_back(plain_text(model.value(field, Json())));
  if (std::set(values.begin(), values.end()).size() == 1) return values.front();
  return fmt::format("{}", fmt::join(values, " and "));
}

/// The models' other files, and their back ends' options.
void add_model_details(const Json& fingerprint, const std::string& prefix, Json& ruler) {
  for (const Json& model : fingerprint.at("models")) {
    for (const char* kind : {"files", "backend_options"}) {
      for (const Json details = model.value(kind, Json::object()); const auto& [name, value] : details.items())
        ruler[fmt::format("{}{}.{}.{}", prefix, kind, plain_text(model.at("backend")), name)].push_back(value);
    }
  }
}

/// All that decides an entry's numbers, by the names that users see. Paths and devices are left out.
Json ruler_of(const Json& fingerprint) {
  Json ruler = fingerprint.value("options", Json::object());
  for (const char* field :
       {"pipe_name", "metric", "metric_version", "scope", "role", "against", "decoding", "background"})
    ruler[field] = fingerprint.value(field, Json());
  ruler["formula"] = fingerprint.value("formula", Json());
  ruler["served_model"] = fingerprint.value("served_model", Json());
  ruler["meta"] = fingerprint.value("meta", Json::array());
  for (const char* field : {"backend", "precision"}) ruler[field] = of_each_model(fingerprint, field);
  ruler["weights"] = fmt::format("{} (sha256 {})", of_each_model(fingerprint, "architecture"),
                                 of_each_model(fingerprint, "weights_sha256"));
  add_model_details(fingerprint, "", ruler);
  for (const Json preparers = fingerprint.value("prepare", Json::object());
       const auto& [key, preparer] : preparers.items()) {
    // With its place, since each sees what the earlier ones found.
    ruler["prepare." + key] =
        fmt::format("step {}, version {}, with weights {}", std::distance(preparers.begin(), preparers.find(key)) + 1,
                    to_text(preparer.at("version")), of_each_model(preparer, "weights_sha256"));
    if (!preparer.at("models").empty()) ruler["prepare." + key + ".precision"] = of_each_model(preparer, "precision");
    add_model_details(preparer, "prepare." + key + ".", ruler);
    for (const auto& [name, value] : preparer.at("options").items())
      ruler["prepare." + key + name.substr(name.find('.'))] = value;
  }
  return ruler;
}

/// A file that could not be read fails its pair, and is no sign of another file.
bool differ(const FileRecord& first, const FileRecord& second) {
  if (!first.is_given() || !second.is_given()) return first.is_given() != second.is_given();
  return !first.sha256.empty() && !second.sha256.empty() && first.sha256 != second.sha256;
}

/// In one order, and rounded, so that another order or convention is no change. Only those of `role`, if it is given.
std::vector<std::array<double, 4>> corners_of(const StoredPair& pair, std::optional<Role> role) {
  const auto rounded = [](double corner) { return std::isfinite(corner) ? std::round(corner * 1024) : HUGE_VAL; };
  std::vector<std::array<double, 4>> corners;
  for (std::size_t i = 0; i < pair.boxes.size(); ++i) {
    const Box& box = pair.boxes[i];
    if (!role || (i < pair.roles.size() && pair.roles[i] == role))
      corners.push_back({rounded(box.x1), rounded(box.y1), rounded(box.x2), rounded(box.y2)});
  }
  std::ranges::sort(corners);
  return corners;
}

/// Boxes come from a decoded reference, and if the pair gives none, from a decoded mask.
bool has_known_boxes(const StoredPair& pair) {
  return !pair.size.empty() && (!pair.boxes.empty() || !pair.mask.is_given());
}

bool boxes_differ(const StoredPair& first, const StoredPair& second, std::optional<Role> role = {}) {
  return has_known_boxes(first) && has_known_boxes(second) && corners_of(first, role) != corners_of(second, role);
}

/// A malformed row has no files at all.
bool were_read(const StoredPair& first, const StoredPair& second) {
  return !first.ref.path.empty() && !second.ref.path.empty();
}

struct InputField {
  const char* name;
  const char* what;
  bool (*is_used_by)(const Json& fingerprint);
  bool (*differs)(const StoredPair&, const StoredPair&);
};

constexpr auto always = [](const Json& /*fingerprint*/) { return true; };

bool sees_regions(const Json& fingerprint) { return fingerprint.value("sees_regions", false); }

bool has_scope(const Json& fingerprint) {
  return fingerprint.value("scope", Json()) != "all" || sees_regions(fingerprint);
}

/// editgauge 0.1.0 did not say, and took what is transparent, or else what is not zero.
bool were_read_alike(MaskRegion first, MaskRegion second) {
  if (first != MaskRegion::automatic && second != MaskRegion::automatic) return first == second;
  const MaskRegion known = std::max(first, second);
  return known == MaskRegion::automatic || known == MaskRegion::nonzero || known == MaskRegion::transparent;
}

/// Whether another way to decode would show another picture.
bool depends_on_decoding(const StoredPair& pair, bool turning_differs, bool colours_differ) {
  return (turning_differs && pair.has_flag("exif_rotated")) ||
         (colours_differ && (pair.has_flag("transparent") || pair.has_flag("colour_converted")));
}

/// Against a run of editgauge 0.1.0, which had no choice, only pairs that it matters to make a change.
std::optional<RulerChange> decoding_change(const StoredRun& baseline, const StoredRun& run,
                                           std::span<const Match> matches) {
  if (baseline.decoding().has_value() == run.decoding().has_value()) return std::nullopt;
  const Rendering rendering = (run.decoding() ? run : baseline).decoding()->rendering;
  const auto matters = [&](const StoredPair* pair) {
    return depends_on_decoding(*pair, rendering == Rendering::stored, rendering == Rendering::displayed);
  };
  const auto first = std::ranges::find_if(matches, [&](const Match& match) {
    return match.after != nullptr && (matters(match.before) || matters(match.after));
  });
  if (first == matches.end()) return std::nullopt;
  return RulerChange{
      "decoding",
      fmt::format(
          "one run has upright, as editgauge 0.1.0 did, and the other {}, which changes images such as those of '{}'",
          name_of(rendering), first->after->key)};
}

constexpr std::array<InputField, 7> input_fields{{
    {"ref", "the reference image", always,
     [](const StoredPair& a, const StoredPair& b) { return differ(a.ref, b.ref); }},
    {"coords", "the list of boxes", always,
     [](const StoredPair& a, const StoredPair& b) { return boxes_differ(a, b); }},
    {"roles", "the role of a box",
     [](const Json& entry) { return !entry.value("role", Json()).is_null() || sees_regions(entry); },
     [](const StoredPair& a, const StoredPair& b) {
       return !boxes_differ(a, b) && (boxes_differ(a, b, Role::edit) || boxes_differ(a, b, Role::keep));
     }},
    {"mask", "the mask image", has_scope,
     [](const StoredPair& a, const StoredPair& b) { return differ(a.mask, b.mask); }},
    {"mask_region", "the way that the mask image is read", has_scope,
     [](const StoredPair& a, const StoredPair& b) {
       return !a.mask.sha256.empty() && a.mask.sha256 == b.mask.sha256 && a.was_decoded && b.was_decoded &&
              !were_read_alike(a.mask_region, b.mask_region);
     }},
    {"edited_coords", "the presence of edited_coords", has_scope,
     [](const StoredPair& a, const StoredPair& b) {
       return !a.size.empty() && !b.size.empty() && a.edited_boxes.empty() != b.edited_boxes.empty();
     }},
    {"target", "the target image",
     [](const Json& entry) { return entry.value("against", Json()) == "target" || entry.value("sees_target", false); },
     [](const StoredPair& a, const StoredPair& b) { return differ(a.target, b.target); }},
}};

/// Those that any entry or preparer read, and the instruction: with another, the editor had another job.
std::set<std::string> compared_text(const StoredRun& run) {
  std::set<std::string> names{"instruction"};
  for (const Json& entry : run.summary.at("fingerprint")) names.merge(entry.value("reads", std::set<std::string>()));
  return names;
}

std::string text_of(const StoredPair& pair, const std::string& field) {
  return std::string(trim(plain_text(pair.text.fields().value(field, Json("")))));
}

/// `options` stands for every option, and `runtime_params` or `init_config` for those of its kind.
bool covers(std::string_view allowed, std::string_view field) {
  if (allowed == "reference") return field == "ref";
  if (allowed == "decoding" && field == "background") return true;
  if (allowed == "precision" && field.starts_with("prepare.")) return field.ends_with(".precision");
  if (allowed == "options") return field.find('.') != std::string_view::npos;
  return field == allowed || field.starts_with(fmt::format("{}.", allowed));
}

void require_known(std::span<const std::string> allowed, const StoredRun& baseline, const StoredRun& run) {
  std::set<std::string> fields{"options", "init_config", "runtime_params"};
  for (const InputField& field : input_fields) fields.insert(field.name);
  fields.merge(compared_text(run));
  for (const StoredRun* each : {&baseline, &run}) {
    for (const Column& column : each->columns) {
      const Json ruler = ruler_of(fingerprint_of(*each, column.name));
      for (const auto& field : ruler.items()) fields.insert(field.key());
    }
  }
  for (const std::string& name : allowed) {
    if (std::ranges::none_of(fields, [&](const std::string& field) { return covers(name, field); })) {
      throw Error("--allow-change {}: there is no such field. {}", name,
                  suggest(name, std::vector(fields.begin(), fields.end())));
    }
  }
}

std::vector<RulerChange> own_changes(const StoredRun& baseline, const StoredRun& run, const std::string& entry) {
  const Json before = ruler_of(fingerprint_of(baseline, entry));
  const Json after = ruler_of(fingerprint_of(run, entry));
  Json either = before;
  either.update(after);
  if (!baseline.decoding() || !run.decoding()) {  // See decoding_change().
    either.erase("decoding");
    either.erase("background");
  }
  // A run that got no reply does not know it.
  if (before.at("served_model").is_null() || after.at("served_model").is_null()) either.erase("served_model");
  std::vector<RulerChange> changes;
  for (const auto& item : either.items()) {
    const Json old_value = before.value(item.key(), Json("unset"));
    const Json new_value = after.value(item.key(), Json("unset"));
    if (old_value != new_value && old_value != concealed(new_value) && new_value != concealed(old_value)) {
      changes.push_back(
          {item.key(), fmt::format("for {} it was {} and is {}", entry, plain_text(old_value), plain_text(new_value))});
    }
  }
  return changes;
}

}  // namespace

std::vector<RulerChange> entry_changes(const StoredRun& baseline, const StoredRun& run, const std::string& entry) {
  std::vector<RulerChange> changes;
  std::vector<std::string> names{entry};
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::ranges::move(own_changes(baseline, run, names[i]), std::back_inserter(changes));
    for (const std::string& term : fingerprint_of(run, names[i]).value("terms", std::vector<std::string>())) {
      if (baseline.column(term) && std::ranges::count(names, term) == 0) names.push_back(term);
    }
  }
  return changes;
}

std::vector<RulerChange> input_changes(const StoredRun& baseline, const StoredRun& run,
                                       std::span<const Match> matches) {
  std::vector<RulerChange> changes;
  if (auto change = decoding_change(baseline, run, matches)) changes.push_back(std::move(*change));
  const auto add_change = [&](const std::string& field, const std::string& what, const auto& pairs_differ) {
    const auto differs = [&](const Match& match) {
      return match.after != nullptr && were_read(*match.before, *match.after) &&
             pairs_differ(*match.before, *match.after);
    };
    const auto first = std::ranges::find_if(matches, differs);
    if (first == matches.end()) return;
    const auto count = static_cast<std::size_t>(std::count_if(first, matches.end(), differs));
    changes.push_back({field, fmt::format("{} differs in {}, the first being '{}'", what, counted(count, "pair"),
                                          first->after->key)});
  };
  for (const InputField& field : input_fields) {
    if (std::ranges::any_of(run.summary.at("fingerprint"), field.is_used_by))
      add_change(field.name, field.what, field.differs);
  }
  // A field that only one run read belongs to an entry that the other lacks, or that has changed itself.
  const std::set<std::string> known = compared_text(baseline);
  for (const std::string& name : compared_text(run)) {
    if (known.contains(name))
      add_change(name, "the " + name,
                 [&](const StoredPair& a, const StoredPair& b) { return text_of(a, name) != text_of(b, name); });
  }
  return changes;
}

std::size_t moved_objects(std::span<const Match> matches) {
  return static_cast<std::size_t>(std::ranges::count_if(matches, [](const Match& match) {
    return match.after != nullptr && match.before->was_decoded && match.after->was_decoded &&
           match.before->edited_boxes != match.after->edited_boxes;
  }));
}

std::vector<RulerChange> require_same_ruler(const StoredRun& baseline, const StoredRun& run,
                                            std::span<const Match> matches, std::span<const std::string> allowed) {
  require_known(allowed, baseline, run);
  std::vector<RulerChange> changes = input_changes(baseline, run, matches);
  for (const Column& column : run.columns) {
    if (baseline.column(column.name))
      std::ranges::move(own_changes(baseline, run, column.name), std::back_inserter(changes));
  }

  std::string refused;
  std::set<std::string> fields;
  for (const RulerChange& change : changes) {
    if (std::ranges::any_of(allowed, [&](const std::string& name) { return covers(name, change.field); })) continue;
    // Every entry has the same preparers.
    if (!fields.insert(change.field).second && change.field.starts_with("prepare.")) continue;
    refused += fmt::format("  {}: {}\n", change.field, change.description);
    if (change.field == "served_model") refused += "    The cache has the old replies, so set model to the new name.\n";
  }
  if (refused.empty()) return changes;
  std::vector<std::string> cures;
  for (const std::string& field : fields) {
    const auto also_allows = [&](const std::string& other) { return other != field && covers(other, field); };
    if (std::ranges::none_of(fields, also_allows)) cures.push_back("--allow-change " + field);
  }
  throw Error(
      "{} was not measured as {} was, so a difference need not be the editor's:\n{}Score the baseline again with the "
      "new settings, or add {}",
      run.folder.string(), baseline.folder.string(), refused, fmt::join(cures, " "));
}

std::string devices_of(const StoredRun& run, const std::string& entry) {
  std::set<std::string> kinds;
  for (const Json& model : fingerprint_of(run, entry).at("models"))
    kinds.insert(split(plain_text(model.value("device", Json())), ':').front());
  return fmt::format("{}", fmt::join(kinds, " and "));
}

}  // namespace editgauge
