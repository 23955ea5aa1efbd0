#pragma once

#include "host/finder/search/kernel/brute.hpp"
#include "host/finder/search/kernel/euclid.hpp"
#include "host/finder/search/kernel/sieve.hpp"

namespace isoforge::search {

// Kernel<Test>::entry, for the test that this method and word size call for.
template <template <class> class Kernel, class Lanes>
auto select_kernel(Method method, unsigned word_bits) {
    const auto for_word = [method]<unsigned bits>() {
        if (method == Method::euclid) return Kernel<Euclid<Lanes, bits>>::entry;
        return method == Method::sieve ? Kernel<Sieve<Lanes, bits>>::entry
                                       : Kernel<Brute<Lanes, bits>>::entry;
    };
    switch (word_bits) {
        case 8: return for_word.template operator()<8>();
        case 16: return for_word.template operator()<16>();
        case 32: return for_word.template operator()<32>();
        default: return for_word.template operator()<64>();
    }
}

}  // namespace isoforge::search
