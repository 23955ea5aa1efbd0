#include "host/finder/campaign/store/directory.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "host/toolkit/number/input_error.hpp"

namespace isoforge::campaign {
namespace {

namespace fs = std::filesystem;

constexpr const char* database_name = "run.sqlite";
constexpr const char* lock_name = "lock";
constexpr std::array schema{"CREATE TABLE run(id INTEGER PRIMARY KEY, record BLOB NOT NULL)",
                            "CREATE TABLE units(id INTEGER PRIMARY KEY, record BLOB NOT NULL)"};
constexpr const char* put_in_run = "REPLACE INTO run VALUES (?1, ?2)";
enum RunRow { spec_row = 1, spare_spec_row, progress_row };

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

void read_rows(const fs::path& file, StoredRun& run, const driver::SpanVisitor& visit) {
    Database database(file, Database::existing);
    const Records records(run.spec);
    expect(database.value_of("PRAGMA user_version") == std::to_string(run.spec.format()));
    expect(database.value_of("SELECT group_concat(sql, '') FROM sqlite_master") ==
           std::string(schema[0]) + schema[1]);
    // A live run has had this check, and would have to wait for ours.
    expect(run.running || database.value_of("PRAGMA quick_check") == "ok");
    const auto record = [&](RunRow id) {
        return database.value_of(fmt::format("SELECT record FROM run WHERE id = {}", static_cast<int>(id)));
    };
    const auto progress = records.progress_in(record(progress_row));
    const std::string spec = Records::of(run.spec);
    expect(progress && record(spec_row) == spec && record(spare_spec_row) == spec);
    run.progress = *progress;

    // In batches, between which the writer can commit. A row that it replaces comes back with a later id.
    for (std::int64_t before = -1, last = 0; std::exchange(before, last) != last;) {
        database.run("SELECT id, record FROM units WHERE id > ?1 ORDER BY id LIMIT 1024", last, {},
                     [&](std::int64_t id, std::string_view bytes) {
                         const auto found = records.span_in(bytes);
                         expect(found && std::exchange(last, id) < id);
                         visit(*found);
                     });
    }
}

// Free pages may hold replaced records. What those say is still true.
void read_records(const fs::path& file, StoredRun& run, const driver::SpanVisitor& visit) try {
    read_rows(file, run, visit);
} catch (const Database::Damage&) {
    const Records records(run.spec);
    scavenge(file, [&](std::string_view bytes) {
        if (const auto found = records.span_in(bytes)) visit(*found);
        if (const auto later = records.progress_in(bytes); later && later->seconds > run.progress.seconds)
            run.progress = *later;
    });
    run.damaged = true;
    run.progress.share = 0;  // or a hunt could go on claiming to be complete
}

// SQLite writes a page at a time, and small ones would make the system's calls most of the cost of a hit.
unsigned page_size_for(const RunSpec& spec) {
    constexpr double many_hits = 2e6;
    const bool is_large = spec.kind == RunSpec::search &&
                          search::Estimator(spec.goal.space).expected_hits() / spec.shard.count > many_hits;
    return is_large ? 65536 : 4096;
}

// Write-ahead logging needs memory that all readers share, which a network file system cannot give.
void make_durable(Database& database) {
    database.run("PRAGMA journal_mode = DELETE");
    database.run("PRAGMA synchronous = FULL");
}

}  // namespace

std::optional<RunSpec> stored_spec(const fs::path& directory) {
    const fs::path file = directory / database_name;
    std::error_code error;
    if (!exists(file, error) && !error) return std::nullopt;
    if (error) throw std::system_error(error, "cannot read " + directory.string());
    std::optional<RunSpec> spec;
    const auto offer = [&](std::string_view bytes) {
        check_format(file, Records::format_in(bytes).value_or(0));
        if (!spec) spec = Records::spec_in(bytes);
    };
    try {
        Database database(file, Database::existing);
        check_format(file, std::stoll(database.value_of("PRAGMA user_version")));
        database.run("SELECT record FROM run", 0, {},
                     [&](std::int64_t, std::string_view bytes) { offer(bytes); });
        expect(spec.has_value());
    } catch (const Database::Damage&) {
        scavenge(file, offer);
    }
    return spec;
}

RunSpec required_spec(const fs::path& directory) {
    if (const std::optional<RunSpec> spec = stored_spec(directory)) return *spec;
    if (!exists(directory / database_name))
        throw InputError("{} holds no run; give the --out of a search or a hunt", directory.string());
    throw InputError("{} is too damaged to say what it holds; the command that made it keeps what is sound",
                     directory.string());
}

StoredRun read_run(const fs::path& directory, const driver::SpanVisitor& visit) {
    StoredRun run{required_spec(directory), {}, false, is_locked(directory)};
    read_records(directory / database_name, run, visit);
    return run;
}

RunWriter::RunWriter(const fs::path& directory, const RunSpec& spec)
    : file_(directory / database_name), spec_(spec), records_(spec) {
    const auto is_ours = [&] {
        const std::optional<RunSpec> stored = stored_spec(directory);
        if (!stored || *stored == spec) return stored.has_value();
        throw InputError("{} holds {}, not {}; repeat its command, or give another directory",
                         directory.string(), stored->description(), spec.description());
    };
    if (exists(directory) && !is_directory(directory))
        throw InputError("{} is a file; a run needs a directory", directory.string());
    is_ours();  // before even the lock's file is made
    if (std::error_code error; !create_directories(directory, error) && error)
        throw std::system_error(error, "cannot create " + directory.string());
    lock_ = lock(directory);

    // A file that does not say whose it is may be another run's, so it is kept.
    if (exists(file_) && !is_ours())
        copy_file(file_, file_.string() + ".damaged", fs::copy_options::overwrite_existing);
}

StoredRun RunWriter::resume(const driver::SpanVisitor& visit) {
    StoredRun earlier{spec_};
    if (exists(file_)) read_records(file_, earlier, visit);
    try {
        if (exists(file_) && !earlier.damaged) {
            open();
            // Some damage shows only in writing.
            database_->run(put_in_run, progress_row, records_.of(earlier.progress));
            return earlier;
        }
    } catch (const Database::Damage&) {
        earlier.damaged = true;
    }
    rebuild(earlier.progress);
    open();
    return earlier;
}

bool RunWriter::is_lost() const {
    std::error_code error;
    return !exists(file_, error) && !error;
}

void RunWriter::open() {
    database_.emplace(file_, Database::existing);
    make_durable(*database_);
    database_->run("SELECT max(id) FROM units", 0, {},
                   [&](std::int64_t id, std::string_view) { last_id_ = id; });
}

// Under another name, so that a kill leaves either the old file or the new one.
void RunWriter::rebuild(const RunProgress& progress) {
    const fs::path fresh = file_.string() + ".new";
    remove(fresh);
    last_id_ = 0;
    database_.emplace(fresh, Database::create);
    database_->run(fmt::format("PRAGMA page_size = {}", page_size_for(spec_)));
    make_durable(*database_);
    database_->run("BEGIN");
    database_->run(fmt::format("PRAGMA user_version = {}", spec_.format()));
    for (const char* const table : schema) database_->run(table);
    for (const RunRow id : {spec_row, spare_spec_row}) database_->run(put_in_run, id, Records::of(spec_));
    database_->run(put_in_run, progress_row, records_.of(progress));
    if (exists(file_)) {
        StoredRun old{spec_};
        driver::Coverage copied;
        read_records(file_, old, [&](const SpanHits& found) {
            if (!copied.admit({found.span, {}}).empty()) insert(found);
        });
    }
    database_->run("COMMIT");
    database_.reset();
    fs::remove(file_.string() + "-journal");
    rename(fresh, file_);
    if (const auto folder = open_file(file_.parent_path(), "re")) fsync(fileno(folder.get()));
}

void RunWriter::commit(std::vector<SpanHits>& spans, const RunProgress& progress) {
    // Rows stop growing after so many commits, which bounds the work that one damaged byte can take with it.
    constexpr unsigned growing_commits = 60;
    database_->set_patience(std::chrono::seconds(1));
    database_->run("BEGIN EXCLUSIVE");  // so that nothing after it can be busy
    if (++commits_ % growing_commits == 0) growing_.clear();
    std::ranges::sort(spans, {}, [](const SpanHits& found) -> const auto& { return found.span.first; });
    for (SpanHits& found : std::exchange(spans, {})) join(std::move(found));
    for (auto& [first, row] : growing_) {
        if (row.id == 0) row.id = insert(row.found);
    }
    database_->run(put_in_run, progress_row, records_.of(progress));
    database_->run("COMMIT");
}

// Without this, a day on a thousand GPUs would leave a billion rows. The rows that are full are written.
void RunWriter::join(SpanHits found) {
    const auto take = [&](auto place) {
        GrowingRow row = std::move(growing_.extract(place).mapped());
        if (row.id != 0) database_->run("DELETE FROM units WHERE id = ?1", row.id);
        return std::move(row.found);
    };
    const auto joined = [](SpanHits left, const SpanHits& right) {
        left.span.end = right.span.end;
        left.hits.append(right.hits);
        return left;
    };
    const auto after = growing_.lower_bound(found.span.first);
    if (after != growing_.begin() && std::prev(after)->second.found.span.end == found.span.first)
        found = joined(take(std::prev(after)), found);
    if (after != growing_.end() && after->first == found.span.end)
        found = joined(std::move(found), take(after));

    const std::vector<SpanHits> parts = Records::parts_of(found);
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) insert(parts[i]);
    growing_.emplace(parts.back().span.first, GrowingRow{0, parts.back()});
}

std::int64_t RunWriter::insert(const SpanHits& found) {
    database_->run("INSERT INTO units VALUES (?1, ?2)", ++last_id_, records_.of(found));
    return last_id_;
}

}  // namespace isoforge::campaign
