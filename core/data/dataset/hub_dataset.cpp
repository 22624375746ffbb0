#include "dataset/hub_dataset.hpp"

#include <algorithm>
#include <regex>

#include "dataset/table_files.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "weights/hub_id.hpp"
#include "weights/hub_repository.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

bool is_hub_table(const std::string& name) { return name.ends_with(".parquet") || name.ends_with(".arrow"); }

/// The commit, and its files.
std::pair<std::string, std::vector<std::string>> listing_of(const HubRepository& repository,
                                                            const std::string& revision, const HubSettings& settings) {
  const auto place_of = [&](const std::string& commit) {
    return repository.folder() / ".editgauge" / (commit + ".json");
  };
  std::string commit = repository.cached_commit(revision).value_or("");
  if (!is_present(place_of(commit))) {
    if (settings.offline) return {commit, {}};
    const Json facts = repository.facts(commit.empty() ? revision : commit);
    commit = facts.at("sha");
    write_file(place_of(commit), to_text(facts.at("siblings")));
    repository.remember(revision, commit);
  }
  std::vector<std::string> names;
  for (const Json& file : Json::parse(read_file(place_of(commit)))) {
    const std::string name = plain_text(member_or_null(file, "rfilename"));
    if (stays_inside(name)) names.push_back(name);
  }
  return {commit, names};
}

/// Tables hold their images. Any other file may name those beside it and below it.
std::vector<std::string> files_to_fetch(std::vector<std::string> names, const std::string& path,
                                        const std::string& split, const std::string& address) {
  const bool is_a_file = std::ranges::count(names, path) > 0;
  if (is_a_file && is_hub_table(path)) return {path};
  const std::string folder = is_a_file ? fs::path(path).parent_path().string() : path;
  std::erase_if(names, [&](const std::string& name) { return !folder.empty() && !name.starts_with(folder + "/"); });
  const auto others = std::ranges::stable_partition(names, is_hub_table);
  if (is_a_file || others.size() == names.size()) return {others.begin(), others.end()};
  std::vector tables(names.begin(), others.begin());
  std::erase_if(tables,
                [](const std::string& name) { return fs::path(name).filename().string().starts_with("cache-"); });
  return of_split(tables, split, address);
}

}  // namespace

fs::path fetch_hub_dataset(const std::string& address, const std::string& split, Reporter& reporter) {
  static const std::regex form("hf://datasets/([^/@]+/[^/@]+)(?:@([^/]+))?/*(.*?)/*");
  std::smatch parts;
  const bool fits = address.size() < 1000 && std::regex_match(address, parts, form);
  const std::string revision =
      fits && parts[2].matched ? std::regex_replace(parts.str(2), std::regex("%2F"), "/") : "main";
  if (!fits || !is_hub_id(parts.str(1)) || !is_hub_revision(revision) ||
      (parts.length(3) > 0 && !stays_inside(parts[3])))
    throw Error("{}: write a data set on the Hub as hf://datasets/OWNER/NAME[@REVISION][/PATH]", address);

  const HubSettings settings = HubSettings::from_environment();
  const HubRepository repository(HubRepository::Kind::dataset, parts[1], settings, reporter);
  return repository.with_advice([&] {
    const auto [commit, names] = listing_of(repository, revision, settings);
    const fs::path place =
        parts.length(3) > 0 ? repository.snapshot(commit) / parts.str(3) : repository.snapshot(commit);
    for (const std::string& name : files_to_fetch(names, parts[3], split, address)) {
      if (!settings.offline) repository.add(name, commit);
      if (!is_present(repository.snapshot(commit) / name))
        throw Error("{}: its file {} is not downloaded; run the command with a network", address, name);
    }
    if (!commit.empty() && is_present(place)) return place;
    throw Error("{}: {}", address,
                settings.offline
                    ? "it is not downloaded, and HF_HUB_OFFLINE is set; run the command with a network first"
                    : "the data set has no such file or folder; check the address");
  });
}

}  // namespace editgauge
