#include "host/finder/driver/record_list.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <vector>

#include "host/finder/driver/bytes.hpp"

namespace isoforge::driver {
namespace {

[[noreturn]] void fail_on_temporary_file() {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            "cannot keep the hits in " + std::filesystem::temp_directory_path().string() +
                                " (TMPDIR names another folder)");
}

std::shared_ptr<std::FILE> nameless_file() {
    std::string name = std::filesystem::temp_directory_path() / "isoforge-XXXXXX";
    const int descriptor = mkostemp(name.data(), O_CLOEXEC);
    std::FILE* const file = descriptor < 0 ? nullptr : fdopen(descriptor, "r+");
    if (file == nullptr) fail_on_temporary_file();
    unlink(name.c_str());
    return {file, [](std::FILE* opened) { std::fclose(opened); }};
}

// The first eight bytes, as a number, settle most comparisons without a look at the records.
std::string sorted_records(std::string_view records, std::size_t width) {
    struct Key {
        std::uint64_t head;
        std::size_t offset;
    };
    std::vector<Key> keys(records.size() / width);
    for (std::size_t i = 0; i < keys.size(); ++i)
        keys[i] = {ByteReader(records.substr(i * width)).fixed(std::min<std::size_t>(width, 8)), i * width};
    std::ranges::sort(keys, [&](Key a, Key b) {
        return a.head != b.head ? a.head < b.head
                                : records.substr(a.offset, width) < records.substr(b.offset, width);
    });
    std::string sorted;
    sorted.reserve(records.size());
    for (const Key key : keys) sorted += records.substr(key.offset, width);
    return sorted;
}

}  // namespace

RecordList::RecordList(std::size_t width, std::size_t most_bytes_held)
    : width_(width), batch_(std::max<std::size_t>(most_bytes_held / width, 1)) {}

void RecordList::push_back(std::string_view record) {
    if (record.size() != width_) throw std::runtime_error("a hit does not fit its space");
    if (held_.size() == batch_ * width_) spill();
    held_ += record;
}

void RecordList::for_each(const std::function<void(std::string_view)>& visit) const {
    for (std::size_t first = 0; first < size(); first += batch_) {
        const std::string records = read(first, std::min(batch_, size() - first));
        for (std::size_t offset = 0; offset < records.size(); offset += width_)
            visit(std::string_view(records).substr(offset, width_));
    }
}

void RecordList::sort() {
    held_ = sorted_records(held_, width_);
    if (in_file_ == 0) return;

    // Each batch is sorted in place, and then all are merged through buffers that together hold one batch.
    struct Cursor {
        std::size_t next, end;
        std::string buffer = {};
        std::string_view rest = {};
    };
    std::vector<Cursor> cursors;
    for (std::size_t first = 0; first < size(); first += batch_) {
        if (first < in_file_) write(first, sorted_records(read(first, batch_), width_));
        cursors.push_back({first, std::min(first + batch_, size())});
    }
    const auto later = [&](const Cursor* a, const Cursor* b) {
        return a->rest.substr(0, width_) > b->rest.substr(0, width_);
    };
    std::vector<Cursor*> heap;
    const auto enter = [&](Cursor& cursor) {
        if (cursor.rest.empty()) {
            const std::size_t count = std::min(batch_ / cursors.size() + 1, cursor.end - cursor.next);
            if (count == 0) return;
            cursor.rest = cursor.buffer = read(cursor.next, count);
            cursor.next += count;
        }
        heap.push_back(&cursor);
        std::ranges::push_heap(heap, later);
    };
    std::ranges::for_each(cursors, enter);

    RecordList merged(width_, batch_ * width_);
    while (!heap.empty()) {
        std::ranges::pop_heap(heap, later);
        Cursor& least = *heap.back();
        heap.pop_back();
        merged.push_back(least.rest.substr(0, width_));
        least.rest.remove_prefix(width_);
        enter(least);
    }
    *this = std::move(merged);
}

std::string RecordList::read(std::size_t first, std::size_t count) const {
    if (first >= in_file_) return held_.substr((first - in_file_) * width_, count * width_);
    std::string records(count * width_, 0);
    if (pread(fileno(file_.get()), records.data(), records.size(), first * width_) != std::ssize(records))
        fail_on_temporary_file();
    return records;
}

void RecordList::write(std::size_t first, std::string_view records) {
    if (fseeko(file_.get(), first * width_, SEEK_SET) != 0 ||
        std::fwrite(records.data(), records.size(), 1, file_.get()) != 1 || std::fflush(file_.get()) != 0) {
        fail_on_temporary_file();
    }
}

void RecordList::spill() {
    if (!file_) file_ = nameless_file();
    write(in_file_, held_);
    in_file_ += batch_;
    held_.clear();
}

}  // namespace isoforge::driver
