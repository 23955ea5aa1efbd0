#include "cuda/batch/precompiled.hpp"

#include <algorithm>
#include <utility>

namespace isoforge::gpu {

KernelSet precompiled_kernels(Geometry geometry) {
    constexpr auto in_one_thread = []<int... i>(std::integer_sequence<int, i...>) {
        return std::array{&kernels_of_size<2 * i + 2, false>...};
    }(std::make_integer_sequence<int, max_thread_words / 2>{});
    constexpr auto in_groups = []<std::size_t... i>(std::index_sequence<i...>) {
        return std::array{&kernels_of_size<group_shares[i], true>...};
    }(std::make_index_sequence<group_shares.size()>{});

    if (geometry.group == 1) return in_one_thread.at(geometry.words / 2 - 1)();
    return in_groups.at(std::ranges::find(group_shares, geometry.words) - group_shares.begin())();
}

}  // namespace isoforge::gpu
