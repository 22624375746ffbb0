#pragma once

#include <cstdint>
#include <editgauge/geometry.hpp>
#include <editgauge/json.hpp>
#include <editgauge/mask.hpp>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace editgauge {

/// What a pipe found in one image. `facts` is an object of whatever else is worth keeping, here and below.
struct MaskEvidence {
  EncodedMask mask{};
  std::vector<float> scores{};  ///< of the candidates that it was chosen from, if there were any
  std::size_t chosen = 0;
  Json facts{};
};

struct BoxEvidence {
  Box box{};
  std::optional<double> value{};
  std::string skipped{};  ///< why the box has no value
  std::optional<MaskEvidence> ref{};
  std::optional<MaskEvidence> edited{};
  Json facts{};
  std::optional<Box> edited_box{};  ///< where the object was looked for in the edit, if not in `box`
  std::optional<Box> crop{};        ///< the part of the images that the model saw, if not all
};

/// How a score came about, in terms that can be stored and drawn without knowing the pipe.
struct Evidence {
  std::vector<BoxEvidence> boxes{};
  /// The report shows the texts `reasoning` and `reply`. `served_model`, a server's name for it, enters the
  /// fingerprint.
  Json facts{};
};

enum class NullKind : std::uint8_t {
  not_applicable,  ///< the metric means nothing for this pair
  failed,          ///< it should have had a score
};

struct Null {
  NullKind kind = NullKind::failed;
  std::string reason{};
};

/// A number, or the reason why there is none.
class Score {
 public:
  Score(double value) : outcome_(value) {}  // NOLINT(google-explicit-constructor): a pipe may `return 0.5;`
  explicit Score(Null null) : outcome_(std::move(null)) {}

  static Score not_applicable(std::string reason) { return Score(Null{NullKind::not_applicable, std::move(reason)}); }
  static Score failed(std::string reason) { return Score(Null{NullKind::failed, std::move(reason)}); }

  /// The mean over the boxes that have a finite value, with all of them as its evidence. A failure if none has.
  static Score mean_of(std::vector<BoxEvidence> boxes);

  /// A score has exactly one of these two.
  [[nodiscard]] std::optional<double> value() const {
    return null() != nullptr ? std::nullopt : std::optional(std::get<double>(outcome_));
  }
  [[nodiscard]] const Null* null() const { return std::get_if<Null>(&outcome_); }
  [[nodiscard]] Null* null() { return std::get_if<Null>(&outcome_); }

  std::vector<std::string> flags;  ///< advice that leaves the score as it is
  Evidence evidence;

 private:
  std::variant<double, Null> outcome_;
};

}  // namespace editgauge
