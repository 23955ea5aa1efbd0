#include "host/library/batch/range_check.hpp"

#include <iterator>
#include <mutex>

namespace isoforge::core {

std::optional<std::size_t> find_unreduced_on_host(const Field& field, const std::uint8_t* values, Plain plain,
                                                  unsigned threads) {
    constexpr std::size_t grain = 4096;
    std::vector<std::uint8_t> p(plain.value_bytes);
    limbs_to_bytes(std::span(p).first(field.encoded_size() / field.degree()), field.modulus().data());

    std::optional<std::size_t> found;
    std::mutex finding;
    share_out(plain.elements * field.degree(), grain, threads, [&](std::size_t first, std::size_t count) {
        for (std::size_t i = first; i < first + count; ++i) {
            const std::span value(values + i * p.size(), p.size());
            if (std::lexicographical_compare(value.rbegin(), value.rend(), p.rbegin(), p.rend())) continue;
            const std::lock_guard lock(finding);
            found = std::min(found.value_or(i), i);
            return;
        }
    });
    return found;
}

}  // namespace isoforge::core
