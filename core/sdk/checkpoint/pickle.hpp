#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

namespace editgauge {

/// A Python object as a pickle describes it. Calls are recorded, never made.
struct PickleObject {
  enum class Kind : std::uint8_t {
    other,       ///< None, a float, or anything else whose value no checkpoint reader needs
    integer,     ///< `integer`
    text,        ///< `text`
    global,      ///< `text` is its module and `name` its name
    sequence,    ///< a tuple, list or set of `items`
    dict,        ///< `items` are keys and values in turn
    call,        ///< `callee`, and a sequence of `arguments`; `items` are what was put into the result afterwards
    persistent,  ///< stored outside the pickle; `arguments` say where
  };

  Kind kind = Kind::other;
  std::int64_t integer = 0;
  std::string_view text;
  std::string_view name;
  std::vector<const PickleObject*> items;
  const PickleObject* callee = nullptr;
  const PickleObject* arguments = nullptr;

  [[nodiscard]] bool is_call_of(std::string_view module, std::string_view function) const {
    return kind == Kind::call && callee->kind == Kind::global && callee->text == module && callee->name == function;
  }
};

/// Parses protocols 2 to 5 without recursion, so that no nesting is too deep. Throws Damaged.
class Pickle {
 public:
  /// `bytes` must outlive the objects.
  explicit Pickle(std::string_view bytes);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  [[nodiscard]] const PickleObject& root() const { return *root_; }
  [[nodiscard]] const std::deque<PickleObject>& objects() const { return objects_; }
  /// How many of the bytes it took. Others may follow it.
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::deque<PickleObject> objects_;
  const PickleObject* root_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace editgauge
