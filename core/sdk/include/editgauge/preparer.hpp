#pragma once

#include <editgauge/pipe.hpp>
#include <opencv2/core/matx.hpp>

namespace editgauge {

/// One pair, as the preparers before this one left it.
struct PreparerRequest {
  Image ref;
  std::optional<Image> edited{};  ///< of the reference's size; only if the preparer declares `reads_edit`
  std::vector<Box> boxes{};
  std::vector<Role> roles{};  ///< none, or one for each box
  std::optional<Mask> edit_mask{};
  PairText text{};         ///< only the fields that the preparer declares in `reads`
  cv::Size edited_size{};  ///< the edit's own, if `edited` is there
};

struct FoundObject {
  std::string label{};
  Role role = Role::edit;
  bool is_in_edit = false;  ///< it was found in the edit, and not in the reference
  Box box{};                ///< in the reference's pixels
  double score = 1;
};

/// What a preparer found. It must have declared each part that it fills.
struct Preparation {
  std::vector<FoundObject> objects{};  ///< their boxes become the pair's, unless it has boxes or a mask of its own
  std::optional<Mask> mask{};          ///< the edited region, unless the pair has a mask of its own
  PairText text{};                     ///< fills the fields that the pair leaves empty
  /// Takes a point of the reference to the same point of the edit. The edit is moved back. What it then does not
  /// cover is left out of every scope, and shows the reference's pixels.
  std::optional<cv::Matx23d> matrix{};
  std::optional<Null> null{};  ///< why nothing was found. The entries that needed the preparer get this null
  Json facts{};                ///< an object of whatever else is worth keeping
};

/// Runs before the pipes, and gives a pair what it lacks. It is made and shared as a Pipe is.
class Preparer : public Component {
 public:
  /// Called from several threads at once. Whatever it throws is a `failed` null.
  [[nodiscard]] virtual Preparation prepare(const PreparerRequest& request) const = 0;
};

struct PreparerDeclaration {
  std::string key{};  ///< its name under the config's `prepare`
  std::string help{};
  std::vector<Option> options{};
  int version = 1;                   ///< raise it whenever its findings change
  std::vector<std::string> reads{};  ///< the fields of the pair's text that it sees
  bool reads_edit = false;           ///< without it, what it finds is computed once for all edits of a reference

  // If it fails, these decide which entries get a null.
  bool gives_boxes = false;
  bool gives_mask = false;
  bool gives_matrix = false;
  std::vector<std::string> gives_text{};
};

}  // namespace editgauge
