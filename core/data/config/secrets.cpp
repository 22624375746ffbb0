#include "config/secrets.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>

namespace editgauge {
namespace {

constexpr std::size_t shortest_secret = 8;

std::mutex secrets_mutex;
std::map<std::string, std::string> reference_by_secret;

}  // namespace

void keep_secret(const std::string& value, const std::string& reference) {
  if (value.size() < shortest_secret || value.starts_with('/') || value.starts_with("./")) return;
  const std::scoped_lock lock(secrets_mutex);
  reference_by_secret[value] = reference;
}

std::string without_secrets(std::string text) {
  const std::scoped_lock lock(secrets_mutex);
  // In reverse, a secret comes before any other that it starts with.
  for (const auto& [secret, reference] : reference_by_secret | std::views::reverse) {
    for (auto place = text.find(secret); place != std::string::npos;
         place = text.find(secret, place + reference.size()))
      text.replace(place, secret.size(), reference);
  }
  return text;
}

void redact(Json& record) {
  if (record.is_string()) record = without_secrets(record.get<std::string>());
  if (record.is_structured()) std::for_each(record.begin(), record.end(), redact);
}

}  // namespace editgauge
