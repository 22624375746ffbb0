// The few functions of libstdc++ and libgcc that our compiler expects, and that manylinux 2.34 lacks. A whole second
// libstdc++ would share its locales' state with PyTorch's, and crash.
#include <cxxabi.h>
#include <pthread.h>

#include <condition_variable>
#include <ios>
#include <string>

namespace {
const std::ios_base::Init streams;  // Before GCC 13, the library did not do this by itself.
}

template void std::basic_string<char>::_M_replace_cold(char*, std::size_t, const char*, std::size_t, std::size_t);

void std::condition_variable::wait(std::unique_lock<std::mutex>& lock) {
  ::pthread_cond_wait(native_handle(), lock.mutex()->native_handle());
}

void start_streams() asm("_ZSt21ios_base_library_initv");
void start_streams() {}

[[noreturn]] void terminate_for(void* exception) asm("__cxa_call_terminate");
void terminate_for(void* exception) {
  if (exception != nullptr) abi::__cxa_begin_catch(exception);
  std::terminate();
}

double widened(_Float16 half) asm("__extendhfdf2");
double widened(_Float16 half) {
  const volatile float single = half;  // In one step, it would call itself.
  return single;
}
