#include "net/chat_server.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <editgauge/stage.hpp>
#include <regex>

#include "support/json_text.hpp"
#include "support/permit.hpp"
#include "support/text.hpp"
#include "weights/hub_id.hpp"

namespace editgauge {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::milliseconds longest_asked_wait = 2min;
constexpr int failures_of_a_broken_server = 5;
constexpr std::string_view check_the_server = "Check that the server runs and that base_url names it";

std::string completions_url(std::string base_url) {
  if (!is_url(base_url))
    throw Error("base_url is '{}', but must start with http:// or https://, as in http://127.0.0.1:8000/v1", base_url);
  if (std::regex_search(base_url,
                        std::regex("@|[?&][^=]*(key|token|secret|sig|password|auth)[^=]*=", std::regex::icase)))
    throw Error("base_url holds a key or a password; give it as api_key");
  const std::size_t end_of_path = std::min(base_url.find('?'), base_url.size());
  const std::string query = base_url.substr(end_of_path);
  base_url.erase(base_url.find_last_not_of('/', end_of_path - 1) + 1);
  return base_url + (base_url.ends_with("/chat/completions") ? "" : "/chat/completions") + query;
}

Json json_or_null(const std::string& text) try { return parse_json(text); } catch (const std::exception&) {
  return {};
}

/// An empty message with no reason for it is a server's fault, and so must not be kept.
bool is_reply(const Json& answer) {
  if (!answer.contains("/choices/0/message"_json_pointer)) return false;
  const Json& choice = answer.at("/choices/0"_json_pointer);
  const Json content = member_or_null(choice.at("message"), "content");
  const Json reason = member_or_null(choice, "finish_reason");
  return (content.is_string() && !trim(content.get_ref<const std::string&>()).empty()) || reason == "length" ||
         reason == "content_filter" || member_or_null(choice.at("message"), "refusal").is_string();
}

/// Servers put their message in different places.
std::string complaint_in(const HttpResponse& response, const std::string& key) {
  Json said = json_or_null(response.body);
  const Json code = member_or_null(member_or_null(said, "error"), "code");
  for (const char* field : {"error", "detail", "message"}) {
    if (said.contains(field)) said = Json(said.at(field));
  }
  // The key goes first, so that no part of it is left where the text is cut.
  std::string text = said.is_null() ? as_utf8(response.body) : plain_text(said);
  if (code.is_string()) text = plain_text(code) + ": " + text;
  if (!key.empty()) boost::replace_all(text, key, "(secret)");
  return fmt::format("the server answered {}{}{}", response.status, trim(text).empty() ? "" : ": ",
                     shortened(one_line(trim(text)), 300));
}

}  // namespace

ChatServer::ChatServer(const Options& options)
    : endpoint_{completions_url(options.get<std::string>("base_url")),
                std::string(trim(options.get_or<std::string>("api_key", "")))},
      timeout_(std::llround(1000 * options.get<double>("timeout"))),
      retries_(options.get<int>("retries")),
      free_places_(options.get<int>("concurrency")) {
  if (one_line(endpoint_.token) != endpoint_.token) throw Error("api_key holds a line break; copy it again");
}

void ChatServer::note_earlier_answer() {
  const std::scoped_lock lock(mutex_);
  has_answered_ = true;
}

Json ChatServer::complete(const std::string& body) {
  const Stage stage("wait for the server");
  const Permit permit(free_places_);
  Json answer = try_until_answered(body);
  const std::scoped_lock lock(mutex_);
  has_answered_ = true;
  failed_in_a_row_ = 0;
  ++answers_;
  return answer;
}

Json ChatServer::try_until_answered(const std::string& body) {
  HttpResponse response;
  const std::size_t answers_before = answers_;
  for (int failures = 0, turned_away = 0;; ++failures) {
    pause(failures, response.asked_wait);
    const bool is_last_try = failures == retries_;
    response = post(body, is_last_try);
    const long status = response.status;
    if (status == 0) continue;
    if (Json answer = json_or_null(response.body); status == 200 && is_reply(answer)) return answer;

    const std::string complaint = complaint_in(response, endpoint_.token);
    if (status != 200) throw_unless_passing(response, complaint);
    turned_away += status == 429 || status == 502 || status == 503 ? 1 : 0;
    if (turned_away > retries_ && answers_ == answers_before)
      give_up(endpoint_.url + ": " + complaint, "Wait until it is ready, lower concurrency, or raise retries");
    if (is_last_try) fail_request(status == 200 ? complaint + ", which is no chat completion" : complaint, false);
  }
}

HttpResponse ChatServer::post(const std::string& body, bool is_last_try) {
  try {
    return http_post(endpoint_, body, timeout_);
  } catch (const Unreachable& fault) {
    if (is_last_try) give_up(fault.what(), check_the_server);
  } catch (const TransientError& fault) {
    const std::string cause = std::string(fault.what()).substr(endpoint_.url.size() + 2);
    if (is_last_try) fail_request(cause + "; check the server, or raise timeout", false);
  } catch (const Error& fault) {
    give_up(fault.what(), check_the_server);
  }
  return {};
}

void ChatServer::throw_unless_passing(const HttpResponse& response, const std::string& complaint) {
  const long status = response.status;
  if (status == 400 || status == 413 || status == 422) fail_request(complaint, true);
  const std::string cause = endpoint_.url + ": " + complaint;
  if (status >= 401 && status <= 403) give_up(cause, "Check api_key");
  if (status < 500 && status != 408 && status != 409 && status != 429)
    give_up(cause, "Check model, and base_url, which usually ends in /v1");
  if (response.asked_wait > longest_asked_wait)
    give_up(cause, fmt::format("It asks to wait {} s", response.asked_wait / 1s));
}

void ChatServer::pause(int failures, std::chrono::milliseconds asked) {
  const std::chrono::milliseconds unasked = failures == 0 ? 0ms : 500ms * (1 << std::min(failures - 1, 4));
  std::unique_lock lock(mutex_);
  if (went_down_.wait_for(lock, asked > 0ms ? asked : unasked, [this] { return !why_down_.empty(); }))
    throw FatalError(why_down_);
}

void ChatServer::give_up(const std::string& cause, std::string_view cure) {
  const std::scoped_lock lock(mutex_);
  if (why_down_.empty())
    why_down_ = fmt::format("{}. {}. Then run the command again; the cache has every reply so far", cause, cure);
  went_down_.notify_all();
  throw FatalError(why_down_);
}

void ChatServer::fail_request(const std::string& cause, bool was_refused) {
  std::unique_lock lock(mutex_);
  if ((was_refused && has_answered_) || ++failed_in_a_row_ < failures_of_a_broken_server) throw Error(cause);
  lock.unlock();
  give_up(fmt::format("{}: {} requests in a row failed, the last because {}", endpoint_.url,
                      failures_of_a_broken_server, cause),
          was_refused ? "Check model, max_tokens and json_schema" : "Check the server");
}

}  // namespace editgauge
