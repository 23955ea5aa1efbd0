#include "tests/fuzz/target.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    isoforge::fuzz::feed({reinterpret_cast<const char*>(data), size});
    return 0;
} catch (const std::invalid_argument&) {
    return 0;
}
