#include "cache/sqlite.hpp"

#include <sqlite3.h>

namespace editgauge {
namespace {

void check(int status) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  using enum SqliteError::Kind;
  // Our statements are sound, so a plain error means that the schema is not ours.
  const bool is_damage = status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR;
  const bool is_busy = status == SQLITE_BUSY || status == SQLITE_LOCKED || status == SQLITE_PROTOCOL;
  throw SqliteError(is_damage ? damaged : is_busy ? busy : other, sqlite3_errstr(status));
}

std::string as_immutable_uri(const std::string& file) {
  std::string uri = "file:";
  for (const char letter : file)
    uri += letter == '%' || letter == '?' || letter == '#' ? fmt::format("%{:02x}", letter) : std::string(1, letter);
  return uri + "?immutable=1";
}

}  // namespace

Database::Query::Query(sqlite3* connection, const std::string& sql) : statement_(nullptr, &sqlite3_finalize) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection, sql.c_str(), -1, &statement, nullptr));
  statement_.reset(statement);
}

Database::Query& Database::Query::bind(std::string_view bytes) {
  check(sqlite3_bind_blob64(statement_.get(), ++bound_, bytes.data(), bytes.size(), SQLITE_TRANSIENT));
  return *this;
}

Database::Query& Database::Query::bind(std::int64_t number) {
  check(sqlite3_bind_int64(statement_.get(), ++bound_, number));
  return *this;
}

bool Database::Query::step() {
  const int status = sqlite3_step(statement_.get());
  check(status);
  return status == SQLITE_ROW;
}

std::int64_t Database::Query::number(int column) const { return sqlite3_column_int64(statement_.get(), column); }

std::string Database::Query::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {data, data + sqlite3_column_bytes(statement_.get(), column)};
}

Database::Database(const std::string& file, bool immutable, int patience_ms) : connection_(nullptr, &sqlite3_close) {
  sqlite3* connection = nullptr;
  const int status =
      immutable ? sqlite3_open_v2(as_immutable_uri(file).c_str(), &connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI,
                                  nullptr)
                : sqlite3_open_v2(file.c_str(), &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nullptr);
  connection_.reset(connection);
  check(status);
  check(sqlite3_busy_timeout(connection, patience_ms));
}

void Database::execute(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::number(const std::string& sql) {
  Query one = query(sql);
  return one.step() ? one.number(0) : 0;
}

void Database::reset() {
  sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_RESET_DATABASE, 1, nullptr);
  const int status = sqlite3_exec(connection_.get(), "VACUUM", nullptr, nullptr, nullptr);
  sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_RESET_DATABASE, 0, nullptr);
  check(status);
}

}  // namespace editgauge
