#pragma once

#include <cstdint>
#include <editgauge/error.hpp>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace editgauge {

class SqliteError : public Error {
 public:
  enum class Kind : std::uint8_t { damaged, busy, other };

  SqliteError(Kind what_kind, std::string_view message) : Error("{}", message), kind(what_kind) {}

  Kind kind;
};

/// One connection, for one thread at a time. Every failure is an SqliteError.
class Database {
 public:
  /// A statement that is being run. It holds its locks until it goes away.
  class Query {
   public:
    Query& bind(std::string_view bytes);
    Query& bind(std::int64_t number);

    /// Runs up to the next row. False when there is none.
    bool step();

    [[nodiscard]] std::int64_t number(int column) const;
    [[nodiscard]] std::string bytes(int column) const;

   private:
    friend class Database;
    Query(sqlite3* connection, const std::string& sql);

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
    int bound_ = 0;
  };

  /// An `immutable` one is only read, and without locks.
  Database(const std::string& file, bool immutable, int patience_ms);

  Query query(const std::string& sql) { return {connection_.get(), sql}; }
  void execute(const std::string& sql);
  std::int64_t number(const std::string& sql);

  /// Empties it in place, however damaged it is. Other connections to it stay valid.
  void reset();

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace editgauge
