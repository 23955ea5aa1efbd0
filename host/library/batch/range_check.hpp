#pragma once

#include "host/library/batch/engine.hpp"

namespace isoforge::core {

// The index of the first residue in host memory that is not below p. Its time shows only how many leading
// bytes a residue shares with p.
[[nodiscard]] std::optional<std::size_t> find_unreduced_on_host(const Field& field,
                                                                const std::uint8_t* values, Plain plain,
                                                                unsigned threads);

}  // namespace isoforge::core
