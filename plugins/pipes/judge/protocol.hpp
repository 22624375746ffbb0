#pragma once

#include <editgauge/chat.hpp>
#include <editgauge/pipe.hpp>
#include <memory>

namespace editgauge::judge {

/// Asks a server until its reply can be read.
class Asker {
 public:
  /// Gives a reply's score. It throws an Error that says why the reply has none.
  using Read = std::function<Score(const ChatReply&)>;

  Asker(std::shared_ptr<const Chat> chat, int attempts) : chat_(std::move(chat)), attempts_(attempts) {}

  /// The last reply is the evidence, also of a null.
  [[nodiscard]] Score operator()(ChatRequest request, const Read& read) const;

 private:
  std::shared_ptr<const Chat> chat_;
  int attempts_;
};

/// What to ask about a pair, and what the replies mean.
class Protocol {
 public:
  virtual ~Protocol() = default;

  [[nodiscard]] virtual std::vector<Metric> metrics() const = 0;
  [[nodiscard]] virtual Score score(const Request& request, const Asker& ask) const = 0;
};

/// Messages call the YAML `name`. `options` are the pipe's.
std::unique_ptr<Protocol> rubric_protocol(const std::string& yaml, const std::string& name, const Options& options);

// From the suite's own file of prompts.
std::unique_ptr<Protocol> gedit_bench_protocol(const std::string& file);
std::unique_ptr<Protocol> imgedit_protocol(const std::string& file);

}  // namespace editgauge::judge
