#include "objects/answer_store.hpp"

#include <fmt/format.h>

#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge::objects {
namespace {

constexpr std::size_t digits_in_a_name = 32;

/// A file's first line, which vouches for the rest.
std::string header_of(const Json& key, std::string_view body) {
  Json header{{"format_version", format_version}};
  header.update(key);
  header["sha256"] = sha256(body);
  return to_text(header) + '\n';
}

}  // namespace

AnswerStore::AnswerStore(std::filesystem::path folder, Json subject, Ask ask, Reporter& reporter)
    : folder_(std::move(folder)), subject_(std::move(subject)), ask_(std::move(ask)), reporter_(reporter) {}

std::vector<RawCandidate> AnswerStore::answer(const Query& query) {
  if (auto stored = read(query)) {
    ++reused_;
    return std::move(*stored);
  }
  std::vector<RawCandidate> candidates = ask_(query);
  write(query, candidates);
  ++asked_;
  return candidates;
}

Json AnswerStore::key_of(const Query& query) const {
  Json key = subject_;
  key["request"] = query.json();
  return key;
}

std::filesystem::path AnswerStore::file_of(const Query& query) const {
  return folder_ / (sha256(to_text(key_of(query))).substr(0, digits_in_a_name) + ".jsonl");
}

std::optional<std::vector<RawCandidate>> AnswerStore::read(const Query& query) const {
  const std::filesystem::path file = file_of(query);
  if (!is_present(file)) return std::nullopt;
  const std::string content = read_file(file);
  const std::size_t header_size = content.find('\n') + 1;
  const std::string_view body = std::string_view(content).substr(header_size);
  if (content.substr(0, header_size) != header_of(key_of(query), body)) {
    reporter_.warn(fmt::format("{}: it is damaged, so the model is asked again", file.string()));
    return std::nullopt;
  }
  std::vector<RawCandidate> candidates;
  for (const std::string& line : split(body, '\n')) {
    if (line.empty()) continue;
    const Json record = Json::parse(line);
    candidates.push_back(
        {packed_mask_from(record), record.at("score"), record.at("stability"), record.at("holds_its_click")});
  }
  return candidates;
}

void AnswerStore::write(const Query& query, const std::vector<RawCandidate>& candidates) {
  std::string body;
  for (const auto& [mask, score, stability, holds_its_click] : candidates) {
    Json record{{"score", score}, {"stability", stability}, {"holds_its_click", holds_its_click}};
    record.update(to_json(mask));
    body += to_text(record) + '\n';
  }
  const std::scoped_lock lock(writing_);
  write_file(file_of(query), header_of(key_of(query), body) + body);
}

}  // namespace editgauge::objects
