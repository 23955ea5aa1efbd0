#include "host/finder/campaign/store/record.hpp"

#include <zlib.h>

#include <utility>

namespace isoforge::campaign {
namespace {

enum RecordKind : char { spec_kind = 'J', progress_kind = 'N', span_kind = 'R' };

constexpr std::size_t head_bytes = Records::mark.size() + 3;
constexpr std::size_t checksum_bytes = 4;
constexpr std::size_t most_contents = 4000;  // SQLite keeps a row of up to 4,061 bytes in a page of 4,096

std::uint32_t checksum(std::uint32_t salt, std::string_view bytes) {
    return crc32_z(salt, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string sealed(RecordKind kind, std::uint32_t salt, const ByteWriter& contents) {
    ByteWriter out{std::string(Records::mark)};
    out.bytes.reserve(head_bytes + contents.bytes.size() + checksum_bytes);
    out.fixed(kind, 1).fixed(contents.bytes.size(), 2).bytes += contents.bytes;
    out.fixed(checksum(salt, out.bytes), checksum_bytes);
    return std::move(out.bytes);
}

std::optional<ByteReader> unsealed(RecordKind kind, std::uint32_t salt, std::string_view bytes) {
    if (bytes.size() < head_bytes || bytes[Records::mark.size()] != kind) return std::nullopt;
    const std::size_t end = head_bytes + ByteReader(bytes.substr(head_bytes - 2)).fixed(2);
    if (bytes.size() < end + checksum_bytes ||
        ByteReader(bytes.substr(end)).fixed(checksum_bytes) != checksum(salt, bytes.substr(0, end))) {
        return std::nullopt;
    }
    return ByteReader(bytes.substr(head_bytes, end - head_bytes));
}

ByteWriter contents_of(const RunSpec& spec) {
    ByteWriter out;
    spec.write(out.number(spec.format()));
    return out;
}

}  // namespace

Records::Records(const RunSpec& spec) : salt_(checksum(0, contents_of(spec).bytes)) {}

std::string Records::of(const RunSpec& spec) { return sealed(spec_kind, 0, contents_of(spec)); }

std::string Records::of(const RunProgress& progress) const {
    ByteWriter out;
    out.real(progress.seconds)
        .real(progress.rate)
        .real(progress.share)
        .real(progress.seconds_left)
        .fixed(progress.most_hits, 8);
    return sealed(progress_kind, salt_, out);
}

std::string Records::of(const SpanHits& found) const {
    ByteWriter out;
    found.write(out);
    return sealed(span_kind, salt_, out);
}

// A part ends with the next one's first hit, and always has room for one of its own.
std::vector<SpanHits> Records::parts_of(const SpanHits& whole) {
    constexpr std::size_t longest_position = 534;  // with its length
    const auto size_of = [](std::string_view position) {
        return position.size() + (position.size() < 128 ? 1 : 2);
    };
    std::vector<SpanHits> parts;
    auto first = whole.hits.begin();
    std::size_t used = size_of(whole.span.first);
    for (auto next = first; next != whole.hits.end();) {
        const auto hit = next;
        const std::size_t size = hit.rest.size() - (++next).rest.size();
        const bool is_full =
            used + size + longest_position > most_contents &&
            used + size + size_of(next == whole.hits.end() ? whole.span.end : *next) > most_contents;
        if (is_full) {
            parts.push_back(whole.part(std::exchange(first, hit), hit));
            used = size;
        }
        used += size;
    }
    parts.push_back(whole.part(first, whole.hits.end()));
    return parts;
}

std::optional<std::uint64_t> Records::format_in(std::string_view bytes) {
    auto in = unsealed(spec_kind, 0, bytes);
    return in ? std::optional(in->number()) : std::nullopt;
}

std::optional<RunSpec> Records::spec_in(std::string_view bytes) {
    auto in = unsealed(spec_kind, 0, bytes);
    return in && in->number() <= run_format ? std::optional(RunSpec::read(*in)) : std::nullopt;
}

std::optional<RunProgress> Records::progress_in(std::string_view bytes) const {
    auto in = unsealed(progress_kind, salt_, bytes);
    if (!in) return std::nullopt;
    return RunProgress{in->real(), in->real(), in->real(), in->real(), in->fixed(8)};
}

std::optional<SpanHits> Records::span_in(std::string_view bytes) const {
    auto in = unsealed(span_kind, salt_, bytes);
    return in ? std::optional(SpanHits::read(*in)) : std::nullopt;
}

}  // namespace isoforge::campaign
