// Searches and hunts both lay their work out on a line, whose positions are byte strings in dictionary order.
// A hit is a position on that line too, so finished work can be joined and cut without knowing its kind.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "host/finder/campaign/bytes.hpp"

namespace isoforge::campaign {

using Position = std::string;

inline const Position end_of_line = "\xff";

struct Span {
    Position first;
    Position end;  // excluded

    bool operator==(const Span&) const = default;
};

// A finished span, with all of its hits in order.
struct Result {
    Span span;
    std::vector<Position> hits;

    bool operator==(const Result&) const = default;

    void write(ByteWriter& out) const;
    static Result read(ByteReader& in);
};

// The parts of the line that are finished.
class Coverage {
public:
    // Adds a result, and returns the parts of it that are new.
    std::vector<Result> admit(Result result);

    // What is missing of these spans, which are in order and apart. So are the gaps.
    std::vector<Span> gaps(const std::vector<Span>& wanted) const;

    std::vector<Span> spans() const;

private:
    void add(Span span);

    std::map<Position, Position> ends_;  // by first position; no two touch
};

}  // namespace isoforge::campaign
