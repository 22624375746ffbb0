#include "weights/torch_hub.hpp"

#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/system.hpp"
#include "support/text.hpp"
#include "weights/download.hpp"
#include "weights/hub.hpp"
#include "weights/hub_id.hpp"

namespace editgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t fewest_digits = 8;

std::string digits_in(const fs::path& file) { return split(file.stem().string(), '-').back(); }

void check_status(const HttpResponse& response) {
  if (response.status >= 400) throw Error("the server answered {}", response.status);
}

}  // namespace

fs::path place_in_torch_hub(const std::string& url) {
  const std::string name = url.substr(url.find_last_of("/#") + 1);
  const std::string digits = digits_in(name);
  if (!is_plain_name(name) || digits.size() < fewest_digits || !is_hexadecimal(digits, digits.size())) {
    throw Error("{}: its name does not end in a checksum; add #NAME-DIGITS.pth, with at least {} digits of its SHA-256",
                url, fewest_digits);
  }
  const auto home = environment_variable("TORCH_HOME");
  return (home ? resolve_path({}, *home) : cache_home() / "torch") / "hub" / "checkpoints" / name;
}

fs::path fetch_to_torch_hub(const std::string& url, Reporter& reporter) {
  fs::path file = place_in_torch_hub(url);
  if (is_present(file)) return file;
  const std::string address = url.substr(0, url.find('#'));
  try {
    if (HubSettings::from_environment().offline) throw Error("HF_HUB_OFFLINE is set");
    create_folder(file.parent_path());
    FileLock lock(file.string() + ".lock");
    if (!lock.try_lock()) lock.lock();
    const std::string name = file.filename();
    const auto is_sound = [&](const File& content) { return sha256(content).starts_with(digits_in(file)); };
    download({{address}, name, "Downloading " + name, 0, check_status, is_sound}, file, {.tries = 2}, reporter);
    return file;
  } catch (const Error& fault) {
    throw Error("{}: cannot download it: {}. Run the command again, which resumes; or save that file as {}", address,
                fault.what(), file.string());
  }
}

}  // namespace editgauge
