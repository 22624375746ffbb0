#include "net/http.hpp"

#include <curl/curl.h>

#include <array>
#include <exception>
#include <memory>

#include "support/limits.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr long connect_seconds = 20;
constexpr long default_stall_seconds = 60;

class Transfer {
 public:
  explicit Transfer(const HttpRequest& request) : url_(request.url) {
    if (!handle_) throw Error("libcurl could not start");
    set(CURLOPT_URL, url_.c_str());
    set(CURLOPT_USERAGENT, "editgauge/" EDITGAUGE_VERSION);
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_ERRORBUFFER, fault_.data());
    set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    const auto patience = parse_number<long>(environment_variable("HF_HUB_DOWNLOAD_TIMEOUT").value_or(""));
    set(CURLOPT_LOW_SPEED_TIME, patience.value_or(default_stall_seconds));
    if (!request.token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, request.token.c_str());
    }
    if (!default_certificates().empty()) set(CURLOPT_CAINFO, default_certificates().c_str());
    // libcurl reads the proxy variables by itself, but not these.
    for (const char* name : {"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}) {
      if (const auto bundle = environment_variable(name)) set(CURLOPT_CAINFO, bundle->c_str());
    }
  }

  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(handle_.get(), option, value);
  }

  [[nodiscard]] long status() const {
    long status = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
    return status;
  }

  HttpResponse perform(std::function<void(std::string_view)> receive) {
    receive_ = std::move(receive);
    set(CURLOPT_WRITEFUNCTION, &Transfer::on_body);
    set(CURLOPT_WRITEDATA, this);
    const CURLcode outcome = curl_easy_perform(handle_.get());
    if (thrown_) std::rethrow_exception(thrown_);
    if (outcome != CURLE_OK) fail(outcome);

    HttpResponse response{.status = status()};
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(handle_.get(), CURLH_HEADER, -1, header)) != nullptr;) {
      response.headers[lower_case(header->name)] = header->value;
    }
    response.asked_wait = asked_wait(response);
    return response;
  }

  [[nodiscard]] HttpResponse unless_transient(HttpResponse response) const {
    if (response.status < 500 && response.status != 408 && response.status != 429) return response;
    const std::string answer = fmt::format("{}: the server answered {}", url_, response.status);
    const auto wait = std::chrono::ceil<std::chrono::seconds>(response.asked_wait);
    if (wait.count() > 0) throw RateLimited(fmt::format("{}, and asks to wait {} s", answer, wait.count()), wait);
    if (response.status == 429) throw RateLimited(answer, {});
    throw TransientError(answer);
  }

 private:
  /// By Retry-After, or by the Hub's `RateLimit: "resolvers";r=0;t=SECONDS`, which every answer may carry.
  [[nodiscard]] std::chrono::milliseconds asked_wait(const HttpResponse& response) const {
    if (const auto exact = parse_number<std::uint32_t>(response.header("retry-after-ms")))
      return std::chrono::milliseconds(*exact);
    curl_off_t seconds = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &seconds);
    for (const std::string& limit : split(response.status == 429 ? response.header("ratelimit") : "", ',')) {
      for (const std::string& part : split(limit, ';')) {
        if (trim(part).starts_with("t="))
          seconds = std::max<curl_off_t>(seconds, parse_number<int>(trim(part).substr(2)).value_or(0));
      }
    }
    return std::chrono::seconds(seconds);
  }

  // An exception must not pass through libcurl's C frames.
  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    try {
      transfer.receive_({bytes, count});
      return count;
    } catch (...) {
      transfer.thrown_ = std::current_exception();
      return CURL_WRITEFUNC_ERROR;
    }
  }

  [[noreturn]] void fail(CURLcode outcome) const {
    const std::string reason = fault_[0] != '\0' ? fault_.data() : curl_easy_strerror(outcome);
    if (outcome == CURLE_PEER_FAILED_VERIFICATION || outcome == CURLE_SSL_CACERT_BADFILE) {
      throw Error("{}: {}; point SSL_CERT_FILE at your site's certificates", url_, reason);
    }
    if (outcome == CURLE_URL_MALFORMAT || outcome == CURLE_UNSUPPORTED_PROTOCOL) {
      throw Error("{}: {}; check the address, or HF_ENDPOINT for the Hub's", url_, reason);
    }
    double seconds_to_connect = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_PRETRANSFER_TIME, &seconds_to_connect);
    if (outcome == CURLE_COULDNT_CONNECT || outcome == CURLE_COULDNT_RESOLVE_HOST || seconds_to_connect == 0)
      throw Unreachable("{}: {}", url_, reason);
    throw TransientError("{}: {}", url_, reason);
  }

  std::string url_;
  std::array<char, CURL_ERROR_SIZE> fault_{};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), &curl_easy_cleanup};
  std::function<void(std::string_view)> receive_;
  std::exception_ptr thrown_;
};

}  // namespace

std::string& default_certificates() {
  static std::string file;
  return file;
}

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

HttpResponse http_head(const HttpRequest& request) {
  Transfer transfer(request);
  transfer.set(CURLOPT_NOBODY, 1L);
  return transfer.unless_transient(transfer.perform([](std::string_view /*nothing*/) {}));
}

std::string url_escaped(const std::string& text) {
  const std::unique_ptr<char, decltype(&curl_free)> escaped(curl_easy_escape(nullptr, text.c_str(), 0), &curl_free);
  return escaped.get();
}

HttpResponse http_post(const HttpRequest& request, const std::string& body, std::chrono::milliseconds timeout) {
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:"), &curl_slist_free_all);
  Transfer transfer(request);
  transfer.set(CURLOPT_HTTPHEADER, headers.get());
  transfer.set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  transfer.set(CURLOPT_POSTFIELDS, body.data());
  transfer.set(CURLOPT_LOW_SPEED_TIME, 0L);  // A model is silent while it thinks.
  transfer.set(CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  // A proxy would get the key and the pictures that were meant for this machine.
  const std::string direct = environment_variable("no_proxy").value_or(environment_variable("NO_PROXY").value_or(""));
  transfer.set(CURLOPT_NOPROXY, direct == "*" ? "*" : ("localhost,127.0.0.0/8,0.0.0.0,::1," + direct).c_str());
  std::string answer;
  HttpResponse response = transfer.perform([&](std::string_view piece) {
    answer += piece;
    limits::line_bytes.enforce(answer.size(), "the server's answer");
  });
  response.body = std::move(answer);
  return response;
}

HttpResponse http_get(const HttpRequest& request, std::uint64_t offset,
                      const std::function<void(std::uint64_t, std::string_view)>& receive) {
  Transfer transfer(request);
  transfer.set(CURLOPT_FOLLOWLOCATION, 1L);
  transfer.set(CURLOPT_MAXREDIRS, 10L);
  if (offset > 0) transfer.set(CURLOPT_RANGE, fmt::format("{}-", offset).c_str());
  std::uint64_t received = 0;
  return transfer.unless_transient(transfer.perform([&](std::string_view piece) {
    const long status = transfer.status();
    if (status != 200 && status != 206) return;
    receive((status == 206 ? offset : 0) + received, piece);
    received += piece.size();
  }));
}

}  // namespace editgauge
