#include "net/chat_client.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "config/secrets.hpp"
#include "net/reply_json.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace editgauge {
namespace {

std::string png_url(const Image& image) {
  cv::Mat bgr;
  cv::cvtColor(image.rgb(), bgr, cv::COLOR_RGB2BGR);
  std::vector<uchar> bytes;
  if (!cv::imencode(".png", bgr, bytes)) throw Error("OpenCV could not make a PNG file");
  return "data:image/png;base64," + base64({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

/// One text goes as a string, which every server takes.
Json content_of(const ChatMessage& message, std::string (*url_of)(const Image&)) {
  Json parts = Json::array();
  for (const auto& part : message.parts) {
    const auto* text = std::get_if<std::string>(&part);
    if (text != nullptr && message.parts.size() == 1) return *text;
    parts.push_back(text != nullptr
                        ? Json{{"type", "text"}, {"text", *text}}
                        : Json{{"type", "image_url"}, {"image_url", {{"url", url_of(std::get<Image>(part))}}}});
  }
  return parts;
}

ChatReply reply_in(const Json& answer) {
  const auto text_in = [](const Json& record, const char* field) {
    const Json value = member_or_null(record, field);
    return value.is_null() ? "" : plain_text(value);
  };
  const Json& choice = answer.at("/choices/0"_json_pointer);
  const std::string text = text_in(choice.at("message"), "content");
  return {text, json_in_reply(text), text_in(choice, "finish_reason"), text_in(answer, "model"),
          text_in(choice.at("message"), "refusal")};
}

}  // namespace

std::string ChatClient::body_of(const ChatRequest& request, std::string (*url_of)(const Image&)) const {
  Json body{{"model", options_.get<std::string>("model")},
            {"messages", Json::array()},
            {"max_tokens", options_.get<std::int64_t>("max_tokens")},
            {"temperature", options_.get<double>("temperature")},
            {"seed", options_.get<int>("seed") + request.attempt}};
  for (const ChatMessage& message : request.messages)
    body["messages"].push_back({{"role", message.role}, {"content", content_of(message, url_of)}});
  if (!request.schema.is_null() && options_.get<bool>("json_schema"))
    body["response_format"] = {{"type", "json_schema"},
                               {"json_schema", {{"name", "reply"}, {"schema", request.schema}}}};
  return to_text(body);
}

ChatReply ChatClient::ask(const ChatRequest& request) const {
  const std::string key = "reply " + sha256(body_of(request, [](const Image& image) { return image.digest(); }));
  const auto look_up_or_send = [&] {
    std::optional<Json> answer = cache_.get(key);
    if (answer) {
      server_.note_earlier_answer();
    } else {
      answer = server_.complete(body_of(request, png_url));
      redact(*answer);
      cache_.put(key, *answer);
    }
    return std::make_shared<const Answer>(Answer{reply_in(*answer)});
  };
  return recent_.get(key, look_up_or_send)->reply;
}

}  // namespace editgauge
