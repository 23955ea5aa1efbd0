#include "host/finder/campaign/store/directory.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::campaign {
namespace {

namespace fs = std::filesystem;

constexpr const char* database_name = "run.sqlite";
constexpr const char* lock_name = "lock";
constexpr std::array schema{"CREATE TABLE run(id INTEGER PRIMARY KEY, record BLOB NOT NULL)",
                            "CREATE TABLE units(id INTEGER PRIMARY KEY, record BLOB NOT NULL)"};
constexpr const char* put_in_run = "REPLACE INTO run VALUES (?1, ?2)";
enum RunRow { job_row = 1, spare_job_row, note_row };

[[noreturn]] void fail(const char* action, const fs::path& path) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            fmt::format("cannot {} {}", action, path.string()));
}

// An empty pointer, with errno set, if it cannot be opened.
std::shared_ptr<std::FILE> open_file(const fs::path& path, const char* mode) {
    std::FILE* const file = std::fopen(path.c_str(), mode);
    return file == nullptr ? nullptr : std::shared_ptr<std::FILE>(file, [](std::FILE* f) { std::fclose(f); });
}

// A byte-range lock reaches other machines over NFS, and ends with its process, however that dies.
struct flock whole_file() {
    struct flock range{};
    range.l_type = F_WRLCK;
    return range;
}

bool is_locked(const fs::path& directory) {
    const auto file = open_file(directory / lock_name, "re");
    struct flock range = whole_file();
    return file && fcntl(fileno(file.get()), F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

std::shared_ptr<std::FILE> lock(const fs::path& directory) {
    auto file = open_file(directory / lock_name, "ae");
    if (!file) fail("write in", directory);
    struct flock range = whole_file();
    if (fcntl(fileno(file.get()), F_OFD_SETLK, &range) == 0) return file;
    if (errno != EAGAIN && errno != EACCES) fail("lock", directory);
    throw std::runtime_error(fmt::format(
        "{} is in use by another run; wait for it to end, or give another directory", directory.string()));
}

void check_format(const fs::path& file, std::int64_t format) {
    if (format > run_format)
        throw InputError("{} has format {} of a run; it needs a newer isoforge", file.string(), format);
}

// Offers every place in the file where a record may start. No connection may be open: closing any descriptor
// of a file drops SQLite's locks on it.
void scavenge(const fs::path& file, const std::function<void(std::string_view)>& offer) {
    constexpr std::size_t block = 1 << 20;  // whole pages, so that no record straddles two
    std::ifstream in(file, std::ios::binary);
    if (!in) fail("read", file);
    for (std::string buffer(block, 0); in.read(buffer.data(), block).gcount() > 0;) {
        const std::string_view bytes(buffer.data(), in.gcount());
        for (auto at = bytes.find(Records::mark); at != bytes.npos; at = bytes.find(Records::mark, at + 1))
            offer(bytes.substr(at));
    }
    if (in.bad()) fail("read", file);
}

void expect(bool is_sound) {
    if (!is_sound) throw Database::Damage("a record is damaged");
}

void read_rows(const fs::path& file, StoredRun& run) {
    Database database(file, Database::existing);
    const Records records(run.job);
    expect(database.value_of("PRAGMA user_version") == std::to_string(run_format));
    expect(database.value_of("SELECT group_concat(sql, '') FROM sqlite_master") ==
           std::string(schema[0]) + schema[1]);
    // A live run has had this check, and would have to wait for ours.
    expect(run.running || database.value_of("PRAGMA quick_check") == "ok");
    const auto record = [&](RunRow id) {
        return database.value_of(fmt::format("SELECT record FROM run WHERE id = {}", static_cast<int>(id)));
    };
    const auto note = records.note_in(record(note_row));
    expect(note && record(job_row) == Records::of(run.job) && record(spare_job_row) == Records::of(run.job));
    run.note = *note;

    // In batches, between which the writer can commit. A row that it replaces comes back with a later id.
    for (std::int64_t before = -1, last = 0; std::exchange(before, last) != last;) {
        database.run("SELECT id, record FROM units WHERE id > ?1 ORDER BY id LIMIT 1024", last, {},
                     [&](std::int64_t id, std::string_view bytes) {
                         auto result = records.result_in(bytes);
                         expect(result && std::exchange(last, id) < id);
                         run.results.push_back(std::move(*result));
                     });
    }
}

// Free pages may hold replaced records. What those say is still true.
void salvage(const fs::path& file, StoredRun& run) {
    const Records records(run.job);
    run.damaged = true;
    run.results.clear();
    scavenge(file, [&](std::string_view bytes) {
        if (auto result = records.result_in(bytes)) run.results.push_back(std::move(*result));
        if (const auto note = records.note_in(bytes); note && note->seconds > run.note.seconds)
            run.note = *note;
    });
    run.note.share = 0;  // or a hunt could go on claiming to be complete
}

void read_or_salvage(const fs::path& file, StoredRun& run) {
    try {
        read_rows(file, run);
    } catch (const Database::Damage&) {
        salvage(file, run);
    }
}

// Write-ahead logging needs memory that all readers share, which a network file system cannot give.
void make_durable(Database& database) {
    database.run("PRAGMA journal_mode = DELETE");
    database.run("PRAGMA synchronous = FULL");
}

}  // namespace

std::optional<Job> stored_job(const fs::path& directory) {
    const fs::path file = directory / database_name;
    if (!exists(file)) return std::nullopt;
    std::optional<Job> job;
    const auto offer = [&](std::string_view bytes) {
        check_format(file, Records::format_in(bytes).value_or(0));
        if (!job) job = Records::job_in(bytes);
    };
    try {
        Database database(file, Database::existing);
        check_format(file, std::stoll(database.value_of("PRAGMA user_version")));
        database.run("SELECT record FROM run", 0, {},
                     [&](std::int64_t, std::string_view bytes) { offer(bytes); });
        expect(job.has_value());
    } catch (const Database::Damage&) {
        scavenge(file, offer);
    }
    return job;
}

StoredRun read_run(const fs::path& directory) {
    const std::optional<Job> job = stored_job(directory);
    if (!job && exists(directory / database_name)) {
        throw InputError(
            "{} is too damaged to say what it holds; the command that made it keeps what is sound",
            directory.string());
    }
    if (!job) throw InputError("{} holds no run; give the --out of a search or a hunt", directory.string());
    StoredRun run{*job, {}, {}, false, is_locked(directory)};
    read_or_salvage(directory / database_name, run);
    return run;
}

RunWriter::RunWriter(const fs::path& directory, const Job& job, StoredRun& earlier)
    : file_(directory / database_name), records_(job) {
    const auto is_ours = [&] {
        const std::optional<Job> stored = stored_job(directory);
        if (!stored || *stored == job) return stored.has_value();
        throw InputError("{} holds {}, not {}; repeat its command, or give another directory",
                         directory.string(), stored->description(), job.description());
    };
    if (exists(directory) && !is_directory(directory))
        throw InputError("{} is a file; a run needs a directory", directory.string());
    is_ours();  // before even the lock's file is made
    if (std::error_code error; !create_directories(directory, error) && error)
        throw std::system_error(error, "cannot create " + directory.string());
    lock_ = lock(directory);

    earlier = {job, {}, {}};
    if (exists(file_)) {
        // A file that does not say whose it is may be another job's, so it is kept.
        if (!is_ours()) copy_file(file_, file_.string() + ".damaged", fs::copy_options::overwrite_existing);
        read_or_salvage(file_, earlier);
    }
    try {
        if (exists(file_) && !earlier.damaged) {
            open();
            database_->run(put_in_run, note_row, records_.of(earlier.note));  // some damage shows only now
            return;
        }
    } catch (const Database::Damage&) {
        earlier.damaged = true;
    }
    rebuild(earlier);
    open();
}

void RunWriter::open() {
    database_.emplace(file_, Database::existing);
    make_durable(*database_);
    database_->run("SELECT max(id) FROM units", 0, {},
                   [&](std::int64_t id, std::string_view) { last_id_ = id; });
}

// Under another name, so that a kill leaves either the old file or the new one.
void RunWriter::rebuild(const StoredRun& run) {
    const fs::path fresh = file_.string() + ".new";
    remove(fresh);
    last_id_ = 0;
    database_.emplace(fresh, Database::create);
    database_->run("PRAGMA page_size = 4096");
    make_durable(*database_);
    database_->run("BEGIN");
    database_->run(fmt::format("PRAGMA user_version = {}", run_format));
    for (const char* const table : schema) database_->run(table);
    for (const RunRow id : {job_row, spare_job_row}) database_->run(put_in_run, id, Records::of(run.job));
    database_->run(put_in_run, note_row, records_.of(run.note));
    for (const Result& result : run.results) insert(result);
    database_->run("COMMIT");
    database_.reset();
    fs::remove(file_.string() + "-journal");
    rename(fresh, file_);
    if (const auto folder = open_file(file_.parent_path(), "re")) fsync(fileno(folder.get()));
}

void RunWriter::commit(std::vector<Result>& results, const Note& note) {
    // Rows stop growing after so many commits, which bounds the work that one damaged byte can take with it.
    constexpr unsigned growing_commits = 60;
    database_->set_patience(std::chrono::seconds(1));
    database_->run("BEGIN EXCLUSIVE");  // so that nothing after it can be busy
    if (++commits_ % growing_commits == 0) growing_.clear();
    for (Result& result : std::exchange(results, {})) join(std::move(result));

    for (auto& [first, row] : std::exchange(growing_, {})) {
        if (row.id == 0) {
            std::vector<Result> parts = Records::parts_of(std::move(row.result));
            for (const Result& part : parts) row.id = insert(part);
            row.result = std::move(parts.back());
        }
        const Position start = row.result.span.first;
        growing_.emplace(start, std::move(row));
    }
    database_->run(put_in_run, note_row, records_.of(note));
    database_->run("COMMIT");
}

// Without this, a day on a thousand GPUs would leave a billion rows.
void RunWriter::join(Result result) {
    const auto take = [&](auto place) {
        Row row = std::move(growing_.extract(place).mapped());
        if (row.id != 0) database_->run("DELETE FROM units WHERE id = ?1", row.id);
        return std::move(row.result);
    };
    const auto append = [](Result& left, Result right) {
        left.span.end = std::move(right.span.end);
        std::ranges::move(right.hits, std::back_inserter(left.hits));
    };
    const auto after = growing_.lower_bound(result.span.first);
    if (after != growing_.begin() && std::prev(after)->second.result.span.end == result.span.first) {
        Result before = take(std::prev(after));
        append(before, std::move(result));
        result = std::move(before);
    }
    if (after != growing_.end() && after->first == result.span.end) append(result, take(after));
    const Position first = result.span.first;
    growing_.emplace(first, Row{0, std::move(result)});
}

std::int64_t RunWriter::insert(const Result& result) {
    database_->run("INSERT INTO units VALUES (?1, ?2)", ++last_id_, records_.of(result));
    return last_id_;
}

}  // namespace isoforge::campaign
