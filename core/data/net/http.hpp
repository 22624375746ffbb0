#pragma once

#include <chrono>
#include <cstdint>
#include <editgauge/error.hpp>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace editgauge {

/// The network failed in a way that another try may cure.
class TransientError : public Error {
 public:
  using Error::Error;
};

/// Nothing listens there.
class Unreachable : public TransientError {
 public:
  using TransientError::TransientError;
};

/// The server says to come back later.
class RateLimited : public TransientError {
 public:
  RateLimited(const std::string& message, std::chrono::seconds asked) : TransientError(message), wait(asked) {}

  std::chrono::seconds wait;  ///< 0 if it does not say
};

struct HttpRequest {
  std::string url;
  std::string token;  ///< sent to the URL's own host, and to no other that it redirects to
};

struct HttpResponse {
  long status = 0;
  std::map<std::string, std::string> headers;  ///< names in lower case
  std::string body;                            ///< of an answer to a POST
  std::chrono::milliseconds asked_wait{};      ///< before another try; 0 if the server does not say

  /// Empty if there is none.
  [[nodiscard]] std::string header(const std::string& name) const;
};

/// For one part of a path.
std::string url_escaped(const std::string& text);

/// Sends JSON, and follows no redirect. Unlike the others, it throws for no status.
HttpResponse http_post(const HttpRequest& request, const std::string& body, std::chrono::milliseconds timeout);

/// Follows no redirect.
HttpResponse http_head(const HttpRequest& request);

/// Asks for the bytes from `offset` on, and follows redirects. `receive` gets each piece of a successful answer with
/// its position in the file, which starts at 0 if the server cannot resume.
HttpResponse http_get(const HttpRequest& request, std::uint64_t offset,
                      const std::function<void(std::uint64_t, std::string_view)>& receive);

/// The file of trusted certificates, unless the environment names one. If empty, it is libcurl's own. Set it first.
std::string& default_certificates();

}  // namespace editgauge
