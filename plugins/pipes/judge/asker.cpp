#include <editgauge/error.hpp>
#include <regex>

#include "protocol.hpp"

namespace editgauge::judge {
namespace {

bool sounds_like_a_refusal(const ChatReply& reply) {
  static const std::regex words(R"(\bI(['’]+m| am) (sorry|unable|not able)|\bI (can['’]+t|cannot|won['’]+t)\b)",
                                std::regex::icase);
  return reply.json.is_null() && std::regex_search(reply.text.substr(0, 200), words);
}

Score score_of(const ChatReply& reply, const Asker::Read& read) {
  if (std::string fault = reply.fault(); !fault.empty()) return Score::failed(std::move(fault));
  try {
    return read(reply);
  } catch (const FatalError&) {
    throw;
  } catch (const Error& fault) {
    if (sounds_like_a_refusal(reply)) return Score::failed(fmt::format("the model refused: {:.200}", reply.text));
    return Score::failed(fmt::format("the reply cannot be read: {}", fault.what()));
  }
}

void add_evidence(const ChatReply& reply, Json& facts) {
  for (const char* field : {"reason", "reasoning"}) {
    if (reply.json.contains(field) && reply.json.at(field).is_string()) facts["reasoning"] = reply.json.at(field);
  }
  facts["reply"] = reply.text;
  if (!reply.model.empty()) facts["served_model"] = reply.model;
}

}  // namespace

Score Asker::operator()(ChatRequest request, const Read& read) const {
  for (request.attempt = 0;; ++request.attempt) {
    ChatReply reply;
    try {
      reply = chat_->ask(request);
    } catch (const FatalError&) {
      throw;
    } catch (const Error& fault) {
      return Score::failed(fault.what());
    }
    Score score = score_of(reply, read);
    add_evidence(reply, score.evidence.facts);
    if (score.value() || request.attempt + 1 == attempts_) return score;
  }
}

}  // namespace editgauge::judge
