#include <isoforge/device.hpp>

#include "cuda/runtime/buffer.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tests/finder/emit/kernels.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {

TEST_CASE("A user's kernel computes on an exported batch, and the batch imports the result", "[sanitize]") {
    constexpr unsigned count = 37;
    for (const EmittedKernels& kernels : emitted_kernels()) {
        const Integer p = parse_prime(kernels.prime);
        if (p % 4 != 3) continue;  // the kernel takes i^2 = -1
        const std::size_t size = (bit_length(p) + 7) / 8;
        const auto encode = [&](const std::vector<Integer>& values) {
            std::vector<std::uint8_t> bytes(values.size() * size);
            for (std::size_t i = 0; i < values.size(); ++i) {
                mpz_export(&bytes[i * size], nullptr, -1, 1, 0, 0, values[i].get_mpz_t());
            }
            return bytes;
        };
        gmp_randclass random(gmp_randinit_mt);
        std::vector<Integer> a{0, p - 1}, b{p - 1, p - 1}, product;
        while (a.size() < 2 * count) {
            a.emplace_back(random.get_z_range(p));
            b.emplace_back(random.get_z_range(p));
        }
        for (std::size_t i = 0; i < a.size(); i += 2) {
            product.emplace_back((a[i] * b[i] + (p - a[i + 1]) * b[i + 1]) % p);
            product.emplace_back((a[i] * b[i + 1] + a[i + 1] * b[i]) % p);
        }

        const Batch batch(Field(encode({p}), {.degree = 2}), open_device());
        const Vector first(batch, encode(a));
        const Vector second(batch, encode(b));
        for (const std::size_t padding : {0, 3}) {
            CAPTURE(kernels.prime, padding);
            const std::size_t width = (size + 3) / 4 + padding;
            const std::size_t words = 2 * count * width;
            const gpu::DeviceBuffer<std::uint32_t> x(words), y(words), z(words);
            first.export_words(x.data(), width);
            second.export_words(y.data(), width);
            kernels.multiply_exported(z.data(), x.data(), y.data(), count, width, batch.stream());
            Vector result(batch, count);
            result.import_words(z.data(), width);
            CHECK(result.store() == encode(product));
        }
    }
}

}  // namespace isoforge::test
