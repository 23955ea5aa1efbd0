// Searches and hunts both lay their work out on a line, whose positions are byte strings in dictionary order.
// A hit is a position on that line too, so finished work can be joined and cut without knowing its kind.
#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "host/finder/driver/bytes.hpp"

namespace isoforge::driver {

using Position = std::string;

inline const Position end_of_line = "\xff";

struct Span {
    Position first;
    Position end;  // excluded

    bool operator==(const Span&) const = default;
};

// Positions packed as messages and records hold them, so that a hit passes from a worker to the disk without
// an allocation of its own.
class PositionList {
public:
    struct Iterator {
        std::string_view rest;
        std::size_t index;

        std::string_view operator*() const { return ByteReader(rest).text(); }
        bool operator==(const Iterator& other) const { return index == other.index; }

        Iterator& operator++() {
            ByteReader in(rest);
            in.text();
            return *this = {in.rest(), index + 1};
        }
    };

    PositionList() = default;
    PositionList(std::initializer_list<std::string_view> positions);
    PositionList(Iterator first, Iterator end);

    void push_back(std::string_view position);
    void append(const PositionList& later);

    std::size_t size() const { return size_; }
    std::size_t byte_count() const { return packed_.bytes.size(); }
    Iterator begin() const { return {packed_.bytes, 0}; }
    Iterator end() const { return {{}, size_}; }

    bool operator==(const PositionList& other) const { return packed_.bytes == other.packed_.bytes; }

    void write(ByteWriter& out) const;
    // Takes all that is left.
    static PositionList read(ByteReader& in);

private:
    ByteWriter packed_;
    std::size_t size_ = 0;
};

// A span, with all of its hits in order.
struct SpanHits {
    Span span;
    PositionList hits;

    bool operator==(const SpanHits&) const = default;

    // The stretch with these of the hits. Neighbouring parts meet at the first hit of the later one.
    SpanHits part(PositionList::Iterator first, PositionList::Iterator end) const;

    void write(ByteWriter& out) const;
    // Takes all that is left.
    static SpanHits read(ByteReader& in);
};

// The parts of the line that are finished.
class Coverage {
public:
    // Adds a finished span, and returns the parts of it that are new.
    std::vector<SpanHits> admit(SpanHits found);

    // What is missing of these spans, which are in order and apart. So are the gaps.
    std::vector<Span> gaps(const std::vector<Span>& wanted) const;

    std::vector<Span> spans() const;

private:
    void add(Span span);

    std::map<Position, Position> ends_;  // by first position; no two touch
};

}  // namespace isoforge::driver
