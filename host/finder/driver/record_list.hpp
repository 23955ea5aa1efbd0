#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>

namespace isoforge::driver {

// Byte strings of one width, of any number. The latest 16 MB are in memory, and the others in a nameless
// temporary file. Several threads may read it at once.
class RecordList {
public:
    explicit RecordList(std::size_t width, std::size_t most_bytes_held = 1 << 24);

    void push_back(std::string_view record);

    std::size_t size() const { return in_file_ + held_.size() / width_; }
    std::string at(std::size_t index) const { return read(index, 1); }
    void for_each(const std::function<void(std::string_view record)>& visit) const;

    // Into dictionary order. Meanwhile it takes twice its room on the disk.
    void sort();

private:
    // So many records, all in the file or all in memory.
    std::string read(std::size_t first, std::size_t count) const;
    void write(std::size_t first, std::string_view records);
    void spill();

    std::size_t width_;
    std::size_t batch_;  // the records that memory holds
    std::string held_;
    std::shared_ptr<std::FILE> file_;
    std::size_t in_file_ = 0;
};

}  // namespace isoforge::driver
