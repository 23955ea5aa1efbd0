#include "host/finder/campaign/store/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace isoforge::campaign {

Database::Database(std::filesystem::path file, Mode mode) : file_(std::move(file)) {
    // A reader asks to write too, so that it can roll back a killed writer's journal. It gets what it may
    // have. The path is absolute, or a name that starts with "file:" could pass for a URI.
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(absolute(file_).c_str(), &opened,
                        SQLITE_OPEN_READWRITE | (mode == create ? SQLITE_OPEN_CREATE : 0), nullptr);
    connection_.reset(opened, sqlite3_close);
    check(status);
    set_patience(std::chrono::minutes(1));
    run("PRAGMA cell_size_check = ON");
}

void Database::set_patience(std::chrono::milliseconds patience) {
    check(sqlite3_busy_timeout(connection_.get(), static_cast<int>(patience.count())));
}

void Database::run(const std::string& sql, std::int64_t number, std::string_view blob,
                   const RowReader& read) {
    errno = 0;
    if (sql != last_sql_) {
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &prepared, nullptr));
        last_statement_.reset(prepared, sqlite3_finalize);
        last_sql_ = sql;
    }
    sqlite3_stmt* const statement = last_statement_.get();
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> unlocker(statement, sqlite3_reset);
    const int parameters = sqlite3_bind_parameter_count(statement);
    if (parameters >= 1) check(sqlite3_bind_int64(statement, 1, number));
    if (parameters >= 2) check(sqlite3_bind_blob64(statement, 2, blob.data(), blob.size(), SQLITE_STATIC));

    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        const int last = sqlite3_column_count(statement) - 1;
        const std::int64_t first = sqlite3_column_int64(statement, 0);
        const auto* const bytes = static_cast<const char*>(sqlite3_column_blob(statement, last));
        if (read) read(first, {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement, last))});
    }
    if (status != SQLITE_DONE) check(status);
}

std::string Database::value_of(const std::string& sql) {
    std::string value;
    run(sql, 0, {}, [&](std::int64_t, std::string_view column) { value = column; });
    return value;
}

void Database::check(int status) const {
    if (status == SQLITE_OK) return;
    const int cause = errno;
    const std::filesystem::path folder = absolute(file_).parent_path();
    const std::string message = fmt::format("{}: {}", file_.string(), sqlite3_errmsg(connection_.get()));
    switch (status) {
        case SQLITE_BUSY: throw Busy(message);
        case SQLITE_IOERR:
        case SQLITE_CANTOPEN:
        case SQLITE_NOLFS:
        case SQLITE_PERM:
            throw std::runtime_error(cause == 0 ? message
                                                : fmt::format("{} ({})", message, std::strerror(cause)));
        case SQLITE_READONLY:
            if (sqlite3_extended_errcode(connection_.get()) == SQLITE_READONLY_DBMOVED)
                throw std::runtime_error(file_.string() + " was deleted or replaced");
            if (eaccess(file_.c_str(), W_OK) != 0 || eaccess(folder.c_str(), W_OK) != 0)
                throw std::runtime_error(file_.string() + " is read-only; allow writing, or use a copy");
            throw Damage(message);  // a byte of its header can forbid writing too
        case SQLITE_FULL:
        case SQLITE_NOMEM: throw std::runtime_error(message);
        default: throw Damage(message);
    }
}

}  // namespace isoforge::campaign
