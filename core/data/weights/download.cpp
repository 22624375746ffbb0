#include "weights/download.hpp"

#include <algorithm>
#include <thread>

namespace editgauge {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* partial_suffix = ".incomplete";

/// Those of any process, whether it is still writing or not.
std::vector<fs::path> partial_files_of(const fs::path& destination) {
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(destination.parent_path())) {
    if (file.native().starts_with(destination.native() + ".") && file.extension() == partial_suffix)
      files.push_back(file);
  }
  return files;
}

/// By copying, since its writer may be alive. What that has written so far is a start of the same file.
void take_over_longest(const std::vector<fs::path>& others, OutputFile& partial) try {
  if (others.empty()) return;
  const InputFile longest(std::ranges::max(others, {}, [](const fs::path& file) { return InputFile(file).size(); }));
  longest.read_in_pieces(0, longest.size(), [&](std::string_view piece) { partial.append(piece); });
} catch (const Error&) {
  partial.clear();  // It went away meanwhile.
}

void fill(OutputFile& partial, const Download& source, Reporter& reporter) {
  if (source.size == 0 || partial.size() < source.size) {
    const HttpResponse response =
        http_get(source.request, partial.size(), [&](std::uint64_t position, std::string_view piece) {
          if (position == 0) partial.clear();
          partial.append(piece);
          if (!source.task.empty())
            reporter.progress({source.task, Progress::Unit::bytes, position + piece.size(), source.size});
        });
    const bool had_it_all = response.status == 416;
    if (!had_it_all) source.check_status(response);
  }
  if (source.has_right_checksum(partial)) return;
  partial.clear();
  throw TransientError("{} does not match its checksum", source.name);
}

}  // namespace

void persist(const RetryPolicy& policy, Reporter& reporter, const std::function<void()>& attempt,
             const std::function<std::uint64_t()>& progress) {
  std::uint64_t record = progress();
  std::chrono::milliseconds waited{0};
  for (int failures = 0;;) {
    try {
      return attempt();
    } catch (const RateLimited& fault) {
      const std::chrono::milliseconds unasked = std::min<std::chrono::milliseconds>(waited + policy.first_pause, 1min);
      const auto pause = fault.wait > 0s ? fault.wait + policy.first_pause : unasked;
      waited += pause;
      if (waited > policy.longest_wait) throw;
      reporter.warn(
          fmt::format("{}; trying again in {:.0f} s", fault.what(), std::chrono::duration<double>(pause).count()));
      std::this_thread::sleep_for(pause);
    } catch (const TransientError& fault) {
      failures = progress() > record ? 1 : failures + 1;
      record = std::max(record, progress());
      if (failures >= policy.tries) throw;
      reporter.warn(fmt::format("{}; trying again", fault.what()));
      std::this_thread::sleep_for(policy.first_pause * (1 << (failures - 1)));
    }
  }
}

void download(const Download& source, const fs::path& destination, const RetryPolicy& policy, Reporter& reporter) {
  if (is_present(destination)) return;
  const std::vector<fs::path> others = partial_files_of(destination);
  OutputFile partial(unique_name(destination, partial_suffix));
  std::error_code gone;
  try {
    take_over_longest(others, partial);
    persist(policy, reporter, [&] { fill(partial, source, reporter); }, [&] { return partial.size(); });
    partial.publish_as(destination);
  } catch (const Error&) {
    // Under the name that huggingface_hub resumes from too.
    fs::rename(partial.path(), destination.string() + partial_suffix, gone);
    if (!is_present(destination)) throw;  // If it is, another process has finished first, and removed our file.
  }
  for (const fs::path& file : partial_files_of(destination)) fs::remove(file, gone);
}

}  // namespace editgauge
