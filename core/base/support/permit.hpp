#pragma once

#include <semaphore>

namespace editgauge {

/// Waits for one of a semaphore's permits, and holds it for as long as it lives.
class Permit {
 public:
  explicit Permit(std::counting_semaphore<>& permits) : permits_(permits) { permits_.acquire(); }
  Permit(const Permit&) = delete;
  Permit& operator=(const Permit&) = delete;
  ~Permit() { permits_.release(); }

 private:
  std::counting_semaphore<>& permits_;
};

}  // namespace editgauge
