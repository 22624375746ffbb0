#pragma once

#include <editgauge/error.hpp>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace editgauge {

struct NotText : Error {
  using Error::Error;
};

/// A window that moves over a text file, a .gz of one, or a pipe. The bytes are UTF-8, or UTF-16 with its byte order
/// mark, with any line ends. The window has valid UTF-8, with '\n' after each line. Other bytes, or a line past the
/// limit, are errors.
class TextReader {
 public:
  explicit TextReader(const std::filesystem::path& path);
  /// Messages call the bytes `name`.
  TextReader(std::string bytes, std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The number of the window's first line.
  [[nodiscard]] std::size_t line() const { return line_; }

  /// It ends with a whole line, and is empty only at the end of the file. Any call but this one may move its text.
  [[nodiscard]] std::string_view window() const { return std::string_view(lines_).substr(start_); }

  /// At least doubles the window. False if it reached the end of the file already.
  bool widen();
  void skip(std::size_t length);
  void skip_line() { skip(window().find('\n') + 1); }

  /// Widens the window to the end.
  std::string_view all();

 private:
  void start();
  void decode(std::string_view piece);
  void take_whole_lines();

  std::string name_;
  std::function<std::string()> next_piece_;
  std::shared_ptr<void> converter_;
  std::string undecoded_;     ///< the start of a character
  std::string unfinished_;    ///< the start of a line
  std::size_t searched_ = 0;  ///< so much of that has no line end
  std::string lines_;
  std::size_t start_ = 0;
  std::size_t line_ = 1;
  std::size_t lines_taken_ = 0;
  bool is_at_end_ = false;
};

inline std::string read_text(const std::filesystem::path& path) { return std::string(TextReader(path).all()); }

inline std::string decode_text(std::string bytes, const std::string& name) {
  return std::string(TextReader(std::move(bytes), name).all());
}

}  // namespace editgauge
