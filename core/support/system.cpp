#include "support/system.hpp"

#include <cxxabi.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstdlib>
#include <editgauge/error.hpp>
#include <thread>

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

int available_cores() {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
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
