#include "host/finder/campaign/store/record.hpp"

#include <zlib.h>

namespace isoforge::campaign {
namespace {

enum Kind : char { job_kind = 'J', note_kind = 'N', result_kind = 'R' };

constexpr std::size_t head_bytes = Records::mark.size() + 3;
constexpr std::size_t checksum_bytes = 4;
constexpr std::size_t most_contents = 4000;  // SQLite keeps a row of up to 4,061 bytes in a page of 4,096

std::uint32_t checksum(std::uint32_t salt, std::string_view bytes) {
    return crc32_z(salt, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string sealed(Kind kind, std::uint32_t salt, const ByteWriter& contents) {
    ByteWriter out{std::string(Records::mark)};
    out.fixed(kind, 1).fixed(contents.bytes.size(), 2).bytes += contents.bytes;
    out.fixed(checksum(salt, out.bytes), checksum_bytes);
    return std::move(out.bytes);
}

std::optional<ByteReader> unsealed(Kind kind, std::uint32_t salt, std::string_view bytes) {
    if (bytes.size() < head_bytes || bytes[Records::mark.size()] != kind) return std::nullopt;
    const std::size_t end = head_bytes + ByteReader(bytes.substr(head_bytes - 2)).fixed(2);
    if (bytes.size() < end + checksum_bytes ||
        ByteReader(bytes.substr(end)).fixed(checksum_bytes) != checksum(salt, bytes.substr(0, end))) {
        return std::nullopt;
    }
    return ByteReader(bytes.substr(head_bytes, end - head_bytes));
}

ByteWriter contents_of(const Job& job) {
    ByteWriter out;
    job.write(out.number(run_format));
    return out;
}

}  // namespace

Records::Records(const Job& job) : salt_(checksum(0, contents_of(job).bytes)) {}

std::string Records::of(const Job& job) { return sealed(job_kind, 0, contents_of(job)); }

std::string Records::of(const Note& note) const {
    ByteWriter out;
    out.real(note.seconds).real(note.rate).real(note.share).real(note.seconds_left).fixed(note.most_hits, 8);
    return sealed(note_kind, salt_, out);
}

std::string Records::of(const Result& result) const {
    ByteWriter out;
    result.write(out);
    return sealed(result_kind, salt_, out);
}

// A position has at most 532 bytes, so a part always has room for a hit.
std::vector<Result> Records::parts_of(Result result) {
    const auto size_of = [](const Position& position) {
        return position.size() + (position.size() < 128 ? 1 : 2);
    };
    std::vector<Result> parts{{result.span, {}}};
    std::size_t used = size_of(result.span.first);
    for (std::size_t i = 0; i < result.hits.size(); ++i) {
        Position& hit = result.hits[i];
        const Position& next = i + 1 < result.hits.size() ? result.hits[i + 1] : result.span.end;
        if (used + size_of(hit) + size_of(next) > most_contents) {
            parts.back().span.end = hit;
            parts.push_back({{hit, result.span.end}, {}});
            used = size_of(hit);
        }
        used += size_of(hit);
        parts.back().hits.push_back(std::move(hit));
    }
    return parts;
}

std::optional<std::uint64_t> Records::format_in(std::string_view bytes) {
    auto in = unsealed(job_kind, 0, bytes);
    return in ? std::optional(in->number()) : std::nullopt;
}

std::optional<Job> Records::job_in(std::string_view bytes) {
    auto in = unsealed(job_kind, 0, bytes);
    return in && in->number() == run_format ? std::optional(Job::read(*in)) : std::nullopt;
}

std::optional<Note> Records::note_in(std::string_view bytes) const {
    auto in = unsealed(note_kind, salt_, bytes);
    if (!in) return std::nullopt;
    return Note{in->real(), in->real(), in->real(), in->real(), in->fixed(8)};
}

std::optional<Result> Records::result_in(std::string_view bytes) const {
    auto in = unsealed(result_kind, salt_, bytes);
    return in ? std::optional(Result::read(*in)) : std::nullopt;
}

}  // namespace isoforge::campaign
