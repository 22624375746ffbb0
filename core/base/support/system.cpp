#include "support/system.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <boost/core/demangle.hpp>
#include <cstdlib>
#include <ctime>
#include <editgauge/error.hpp>
#include <fstream>

#include "support/text.hpp"

namespace editgauge {

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::filesystem::path home_folder() {
  if (const auto home = environment_variable("HOME")) return *home;
  if (const passwd* user = ::getpwuid(::getuid())) return user->pw_dir;
  throw Error("this user has no home folder; set HOME");
}

std::filesystem::path cache_home() {
  const auto folder = environment_variable("XDG_CACHE_HOME");
  return folder ? std::filesystem::absolute(*folder) : home_folder() / ".cache";
}

double seconds_since_process_start() {
  std::string status;
  std::getline(std::ifstream("/proc/self/stat"), status, '\0');
  // The start is the twentieth field after the program's name, in ticks since the machine's.
  const std::vector<std::string> fields = split(status.substr(status.rfind(')') + 1), ' ');
  const auto ticks = fields.size() > 20 ? parse_number<double>(fields[20]) : std::nullopt;
  timespec now{};
  if (!ticks || ::clock_gettime(CLOCK_BOOTTIME, &now) != 0) return 0;
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9 -
         *ticks / static_cast<double>(::sysconf(_SC_CLK_TCK));
}

std::uint64_t peak_memory_bytes() {
  // getrusage would also count what a parent had when it started this program.
  std::ifstream status("/proc/self/status");
  std::uint64_t kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024;
}

std::string describe_current_exception() {
  try {
    throw;
  } catch (const std::exception& exception) {
    return std::string(trim(exception.what()));
  } catch (const char* message) {
    return message;
  } catch (const std::string& message) {
    return message;
  } catch (...) {
    const std::type_info* type = abi::__cxa_current_exception_type();
    return fmt::format("an exception of type {}", type != nullptr ? boost::core::demangle(type->name()) : "unknown");
  }
}

}  // namespace editgauge
