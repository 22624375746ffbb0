#pragma once

#include <cstddef>
#include <editgauge/error.hpp>
#include <editgauge/options.hpp>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace editgauge {

/// One record of a dataset, with the fields that a row of a pairs file has.
struct Row {
  std::size_t line = 0;  ///< its number, for messages
  Json fields{};
  std::string fault{};  ///< why it could not be read. The pair then gets a null
};

using RowSink = std::function<void(Row)>;

/// The value of a field such as `ref`, for an image that lies inside the dataset. The address is the reader's own, and
/// has no slash or backslash.
inline Json image_cell(const std::string& address) { return {{"cell", address}}; }

/// Reads one kind of dataset. `editgauge run` forks after `read`, so no thread may outlive that call.
class Reader {
 public:
  virtual ~Reader() = default;

  /// Passes on each row as soon as it is read. Throws if the dataset as a whole is unusable.
  virtual void read(const std::filesystem::path& dataset, const Options& options, const RowSink& sink) const = 0;

  /// The bytes of the image file at this address. Called from several threads at once, also in processes that have not
  /// called `read`.
  [[nodiscard]] virtual std::string image(const std::filesystem::path& /*dataset*/,
                                          const std::string& /*address*/) const {
    throw Error("this reader has no images");
  }

  /// The bytes of a file of its kind, for `editgauge export`. Each column has a `name`, a `type` of number, boolean or
  /// text, and its `values`, of which any may be null.
  [[nodiscard]] virtual std::string write(const Json& /*columns*/) const { throw Error("this reader cannot write"); }
};

struct ReaderDeclaration {
  std::string key{};  ///< the config's `dataset.reader`
  std::string help{};
  std::vector<Option> options{};  ///< the config's `dataset.reader_options`
  std::vector<std::string>
      suffixes{};  ///< such as ".tar". It reads these files, and folders of them, without being named
};

}  // namespace editgauge
