#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace isoforge::campaign {

// One connection to a SQLite file, for one thread at a time. Closing it rolls an open transaction back.
class Database {
public:
    // The file is not what we wrote. Other failures, such as a full disk, are plain runtime errors.
    struct Damage : std::runtime_error {
        using std::runtime_error::runtime_error;
    };

    // Another connection has held its lock for longer than our patience.
    struct Busy : std::runtime_error {
        using std::runtime_error::runtime_error;
    };

    using RowReader = std::function<void(std::int64_t first_column, std::string_view last_column)>;

    enum Mode { existing, create };

    Database(std::filesystem::path file, Mode mode);

    void set_patience(std::chrono::milliseconds patience);

    // Runs one statement, with `number` for ?1 and `blob` for ?2.
    void run(const std::string& sql, std::int64_t number = 0, std::string_view blob = {},
             const RowReader& read = {});

    // The last column of the last row.
    std::string value_of(const std::string& sql);

private:
    void check(int status) const;

    std::filesystem::path file_;
    std::shared_ptr<sqlite3> connection_;
    // Preparing a statement costs more than storing a row.
    std::string last_sql_;
    std::shared_ptr<sqlite3_stmt> last_statement_;
};

}  // namespace isoforge::campaign
