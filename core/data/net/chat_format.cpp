#include "net/chat_format.hpp"

#include <cmath>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "net/reply_json.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

constexpr int most_alternatives = 20;
constexpr int pillows_jpeg_quality = 75;

using ImageWriter = std::string (*)(const Image& image, bool as_jpeg);

std::string image_url(const Image& image, bool as_jpeg) {
  cv::Mat bgr;
  cv::cvtColor(image.rgb(), bgr, cv::COLOR_RGB2BGR);
  std::vector<uchar> bytes;
  const bool is_made = as_jpeg ? cv::imencode(".jpg", bgr, bytes, {cv::IMWRITE_JPEG_QUALITY, pillows_jpeg_quality})
                               : cv::imencode(".png", bgr, bytes);
  if (!is_made) throw Error("OpenCV could not encode the image");
  return fmt::format("data:image/{};base64,{}", as_jpeg ? "jpeg" : "png",
                     base64({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

/// One text goes as a string, which every server takes.
Json content_of(const ChatMessage& message, bool as_jpeg, ImageWriter url_of) {
  Json parts = Json::array();
  for (const auto& part : message.parts) {
    const auto* text = std::get_if<std::string>(&part);
    if (text != nullptr && message.parts.size() == 1) return *text;
    parts.push_back(text != nullptr ? Json{{"type", "text"}, {"text", *text}}
                                    : Json{{"type", "image_url"},
                                           {"image_url", {{"url", url_of(std::get<Image>(part), as_jpeg)}}}});
  }
  return parts;
}

Json body_of(const ChatRequest& request, const Options& options, ImageWriter url_of) {
  Json body{{"model", options.get<std::string>("model")},
            {"messages", Json::array()},
            {"max_tokens", options.get<std::int64_t>("max_tokens")},
            {"temperature", options.get<double>("temperature")},
            {"seed", options.get<int>("seed") + request.attempt}};
  for (const std::string& name : options.get_or("omit", std::vector<std::string>())) body.erase(name);
  for (const ChatMessage& message : request.messages)
    body["messages"].push_back({{"role", message.role}, {"content", content_of(message, request.sends_jpeg, url_of)}});
  if (!request.schema.is_null() && options.get<bool>("json_schema"))
    body["response_format"] = {{"type", "json_schema"},
                               {"json_schema", {{"name", "reply"}, {"schema", request.schema}}}};
  if (request.wants_tokens) body.update({{"logprobs", true}, {"top_logprobs", most_alternatives}});
  return body;
}

std::string text_of_field(const Json& record, const char* field) {
  const Json value = member_or_null(record, field);
  return value.is_null() ? "" : plain_text(value);
}

Json tokens_in(const Json& answer) {
  const Json tokens = member_or_null(member_or_null(answer.at("/choices/0"_json_pointer), "logprobs"), "content");
  return tokens.is_array() ? tokens : Json::array();
}

}  // namespace

std::string request_body(const ChatRequest& request, const Options& options) {
  return to_text(body_of(request, options, image_url));
}

std::string request_key(const ChatRequest& request, const Options& options) {
  Json body = body_of(request, options,
                      [](const Image& image, bool as_jpeg) { return image.digest() + (as_jpeg ? " jpeg" : ""); });
  body["seed"] = options.get<int>("seed") + request.attempt;  // Also if it is not sent, so that another asks anew.
  return "reply " + sha256(to_text(body));
}

Json answer_to_keep(Json answer) {
  Json tokens = tokens_in(answer);
  if (tokens.empty()) return answer;
  for (bool follows_number = false; Json& token : tokens) {
    Json kept{{"token", text_of_field(token, "token")}};
    const bool is_number = plain_text(kept["token"]).find_first_of("0123456789") != std::string::npos;
    if (std::exchange(follows_number, is_number) || is_number)
      kept["top_logprobs"] = member_or_null(token, "top_logprobs");
    token = std::move(kept);
  }
  answer["/choices/0/logprobs/content"_json_pointer] = std::move(tokens);
  return answer;
}

ChatReply reply_in(const Json& answer) {
  const Json& choice = answer.at("/choices/0"_json_pointer);
  const std::string text = text_of_field(choice.at("message"), "content");
  ChatReply reply{text, json_in_reply(text), text_of_field(choice, "finish_reason"), text_of_field(answer, "model"),
                  text_of_field(choice.at("message"), "refusal")};
  for (const Json& written : tokens_in(answer)) {
    ChatToken& token = reply.tokens.emplace_back(text_of_field(written, "token"));
    for (const Json& other : member_or_null(written, "top_logprobs")) {
      if (const Json logprob = member_or_null(other, "logprob"); logprob.is_number())
        token.alternatives.emplace_back(text_of_field(other, "token"), std::exp(logprob.get<double>()));
    }
  }
  return reply;
}

}  // namespace editgauge
