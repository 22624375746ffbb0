#include "checkpoint/pickle.hpp"

#include <unordered_map>

#include "checkpoint/byte_reader.hpp"

namespace editgauge {
namespace {

using Kind = PickleObject::Kind;

/// The stack machine of Python's pickletools, whose names for the opcodes stand beside them.
class Machine {
 public:
  Machine(std::string_view bytes, std::deque<PickleObject>& objects) : input_(bytes), objects_(objects) {}

  const PickleObject* run() {
    for (auto opcode = input_.take<std::uint8_t>(); opcode != '.'; opcode = input_.take<std::uint8_t>()) {
      if (!read_value(opcode) && !build(opcode) && !keep_books(opcode)) {
        throw Damaged("its pickle has the unknown opcode {:#04x}", opcode);
      }
    }
    return pop();
  }

  [[nodiscard]] std::size_t bytes_left() const { return input_.size(); }

 private:
  // clang-format off
  bool read_value(std::uint8_t opcode) {
    switch (opcode) {
      case 'N':  push({}); break;                                            // NONE
      case 0x88: push_integer(1); break;                                     // NEWTRUE
      case 0x89: push_integer(0); break;                                     // NEWFALSE
      case 'K':  push_integer(input_.take<std::uint8_t>()); break;           // BININT1
      case 'M':  push_integer(input_.take<std::uint16_t>()); break;          // BININT2
      case 'J':  push_integer(input_.take<std::int32_t>()); break;           // BININT
      case 0x8a: push_long(take_counted<std::uint8_t>()); break;             // LONG1
      case 0x8b: push_long(take_counted<std::uint32_t>()); break;            // LONG4
      case 'G':  input_.take(8); push({}); break;                            // BINFLOAT
      case 0x8c: case 'U': case 'C':                                         // SHORT_BIN{UNICODE,STRING,BYTES}
        push_text(take_counted<std::uint8_t>()); break;
      case 'X': case 'T': case 'B':                                          // BIN{UNICODE,STRING,BYTES}
        push_text(take_counted<std::uint32_t>()); break;
      case 0x8d: case 0x8e: case 0x96:                                       // BINUNICODE8, BINBYTES8, BYTEARRAY8
        push_text(take_counted<std::uint64_t>()); break;
      case 'c':                                                              // GLOBAL
        push({.kind = Kind::global, .text = input_.take_line(), .name = input_.take_line()}); break;
      default: return false;
    }
    return true;
  }

  bool build(std::uint8_t opcode) {
    switch (opcode) {
      case ')': case ']': case 0x8f: push_sequence({}); break;               // EMPTY_{TUPLE,LIST,SET}
      case 0x85: push_sequence(pop_many(1)); break;                          // TUPLE1
      case 0x86: push_sequence(pop_many(2)); break;                          // TUPLE2
      case 0x87: push_sequence(pop_many(3)); break;                          // TUPLE3
      case 't': case 'l': case 0x91: push_sequence(pop_to_mark()); break;    // TUPLE, LIST, FROZENSET
      case '}':  push({.kind = Kind::dict}); break;                          // EMPTY_DICT
      case 'd':  push({.kind = Kind::dict, .items = pop_to_mark()}); break;  // DICT
      case 'a':  extend(pop_many(1)); break;                                 // APPEND
      case 's':  extend(pop_many(2)); break;                                 // SETITEM
      case 'e': case 'u': case 0x90: extend(pop_to_mark()); break;           // APPENDS, SETITEMS, ADDITEMS
      case 'R': case 0x81: push_call(pop_many(2)); break;                    // REDUCE, NEWOBJ
      case 0x92: push_call(pop_many(3)); break;                              // NEWOBJ_EX
      case 0x93: push_global(pop_many(2)); break;                            // STACK_GLOBAL
      case 'Q':  push({.kind = Kind::persistent, .arguments = pop()}); break;  // BINPERSID
      case 'b':  pop(); break;                                               // BUILD: an object's state is not needed
      default: return false;
    }
    return true;
  }

  bool keep_books(std::uint8_t opcode) {
    switch (opcode) {
      case 0x80: input_.take(1); break;                                      // PROTO
      case 0x95: input_.take(8); break;                                      // FRAME
      case '(':  marks_.push_back(stack_.size()); break;                     // MARK
      case '0':  pop(); break;                                               // POP
      case '1':  pop_to_mark(); break;                                       // POP_MARK
      case '2':  stack_.push_back(top()); break;                             // DUP
      case 'q':  remember(input_.take<std::uint8_t>()); break;               // BINPUT
      case 'r':  remember(input_.take<std::uint32_t>()); break;              // LONG_BINPUT
      case 0x94: remember(memo_.size()); break;                              // MEMOIZE
      case 'h':  recall(input_.take<std::uint8_t>()); break;                 // BINGET
      case 'j':  recall(input_.take<std::uint32_t>()); break;                // LONG_BINGET
      default: return false;
    }
    return true;
  }
  // clang-format on

  using Objects = std::vector<const PickleObject*>;

  template <class Length>
  std::string_view take_counted() {
    return input_.take(input_.take<Length>());
  }

  void push(PickleObject object) { stack_.push_back(&objects_.emplace_back(std::move(object))); }
  void push_integer(std::int64_t value) { push({.kind = Kind::integer, .integer = value}); }
  void push_text(std::string_view text) { push({.kind = Kind::text, .text = text}); }
  void push_sequence(Objects items) { push({.kind = Kind::sequence, .items = std::move(items)}); }
  void push_call(const Objects& parts) { push({.kind = Kind::call, .callee = parts[0], .arguments = parts[1]}); }
  void push_global(const Objects& parts) {
    push({.kind = Kind::global, .text = parts[0]->text, .name = parts[1]->text});
  }

  /// Two's complement, lowest byte first. Beyond 64 bits it is a random seed, not a size.
  void push_long(std::string_view bytes) {
    std::int64_t value = !bytes.empty() && (bytes.back() & 0x80) != 0 ? -1 : 0;
    if (bytes.size() > sizeof value) {
      push({});
      return;
    }
    std::memcpy(&value, bytes.data(), bytes.size());
    push_integer(value);
  }

  void require(std::size_t count) const {
    if (count > stack_.size()) throw Damaged("its pickle uses a value that it never gave");
  }

  [[nodiscard]] PickleObject* top() const {
    require(1);
    return stack_.back();
  }

  Objects pop_many(std::size_t count) {
    require(count);
    Objects popped(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return popped;
  }

  const PickleObject* pop() { return pop_many(1).front(); }

  Objects pop_to_mark() {
    if (marks_.empty() || marks_.back() > stack_.size()) throw Damaged("its pickle closes a group that is not open");
    const std::size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return pop_many(count);
  }

  void extend(const Objects& items) { top()->items.insert(top()->items.end(), items.begin(), items.end()); }

  void remember(std::size_t key) {
    PickleObject* object = top();
    memo_[key] = object;
  }

  void recall(std::size_t key) {
    if (!memo_.contains(key)) throw Damaged("its pickle recalls a value that it never stored");
    stack_.push_back(memo_.at(key));
  }

  ByteReader input_;
  std::deque<PickleObject>& objects_;
  std::vector<PickleObject*> stack_;
  std::vector<std::size_t> marks_;
  std::unordered_map<std::size_t, PickleObject*> memo_;
};

}  // namespace

Pickle::Pickle(std::string_view bytes) {
  Machine machine(bytes, objects_);
  root_ = machine.run();
  size_ = bytes.size() - machine.bytes_left();
}

}  // namespace editgauge
