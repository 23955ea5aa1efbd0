#include "host/library/surface/lanes/octet_field.hpp"

#include <cstring>

#include "host/library/batch/engine.hpp"

namespace isoforge::core {
namespace {

const OctetKernels* octet_kernels_for([[maybe_unused]] isoforge_lanes lanes) {
#ifdef __x86_64__
    if (lanes == ISOFORGE_LANES_AVX512_IFMA && __builtin_cpu_supports("avx512ifma")) return &ifma_octets;
    if (lanes == ISOFORGE_LANES_AVX2 && __builtin_cpu_supports("avx2")) return &avx2_octets;
#endif
    return nullptr;
}

// factor * p + term.
std::vector<Limb> multiple_of_modulus(const Field& f, Limb factor, Limb term = 0) {
    std::vector<Limb> result(f.modulus().size() + 1);
    result.front() = term;
    result.back() = add_row(result.data(), f.modulus().data(), f.modulus().size(), factor);
    return result;
}

// In units of the radix squared, a column runs from -digits to 2 * digits, and the reduction adds one for
// each nonzero digit of p + 1.
bool do_columns_fit(std::size_t digits, std::size_t shift, unsigned radix_bits) {
    return 4 * digits - shift + 2 <= Limb{1} << (64 - 2 * radix_bits);
}

}  // namespace

// The fewest digits, and in narrow lanes the least radix, which leaves most digits of p + 1 zero.
std::optional<OctetField> OctetField::create(const Field& f, isoforge_lanes lanes) {
    const OctetKernels* const kernels = octet_kernels_for(lanes);
    if (kernels == nullptr) return std::nullopt;
    const std::size_t bits = bit_length_vartime(multiple_of_modulus(f, 768));
    const std::size_t zero_bits = trailing_zeros_vartime(multiple_of_modulus(f, 1, 1));
    for (const OctetProducts& products : std::span(kernels->products, kernels->sizes)) {
        const std::size_t n = products.digits;
        const unsigned least = std::max(static_cast<unsigned>((bits + n - 1) / n), 16U);
        if (kernels->lane_bytes == sizeof(Limb)) {
            if (least <= 52) return OctetField(f, *kernels, products, 52);
        } else if (least <= 29 && do_columns_fit(n, zero_bits / least, least)) {
            return OctetField(f, *kernels, products, least);
        }
    }
    return std::nullopt;
}

OctetField::OctetField(const Field& f, const OctetKernels& kernels, const OctetProducts& products,
                       unsigned radix_bits)
    : f_(f), kernels_(kernels), products_(products) {
    const Limb mask = (Limb{1} << radix_bits) - 1;
    const auto cut = [&](Limb* digits, std::span<const Limb> value) {
        for (std::size_t i = 0; i < products.digits; ++i)
            digits[i] = bits_from(value, static_cast<std::ptrdiff_t>(i * radix_bits)) & mask;
    };
    modulus_.digits = products.digits;
    modulus_.radix_bits = radix_bits;
    modulus_.inverse = -invert_limb(f.modulus().front()) & mask;
    cut(modulus_.p, f.modulus());
    cut(modulus_.successor, multiple_of_modulus(f, 1, 1));
    cut(modulus_.four_p, multiple_of_modulus(f, 4));
    while (modulus_.successor[modulus_.shift] == 0) ++modulus_.shift;

    std::vector<Limb> residues = power_of_two(f, 2 * products.digits * radix_bits);
    residues.resize(f.residue_limbs(), 0);
    r_squared_ = Slots(1, limbs());
    for (unsigned lane = 0; lane < 8; ++lane) set_lane(r_squared_[0], lane, residues.data());
}

static_assert(std::endian::native == std::endian::little, "a narrow lane is the first bytes of a limb");

void OctetField::set_lane(Limb* octet, unsigned lane, const Limb* residues) const {
    const std::size_t size = f_.modulus().size();
    const std::size_t width = kernels_.lane_bytes;
    const unsigned radix = modulus_.radix_bits;
    auto* place = reinterpret_cast<std::uint8_t*>(octet) + lane * width;
    for (const Limb* part : {residues, residues + size}) {
        for (std::size_t i = 0; i < modulus_.digits; ++i, place += 8 * width) {
            const Limb digit =
                bits_from({part, size}, static_cast<std::ptrdiff_t>(i * radix)) & ((Limb{1} << radix) - 1);
            width == sizeof(Limb) ? std::memcpy(place, &digit, 8) : std::memcpy(place, &digit, 4);
        }
    }
}

void OctetField::get_lane(Limb* residues, const Limb* octet, unsigned lane) const {
    const std::size_t size = f_.modulus().size();
    const std::size_t width = kernels_.lane_bytes;
    const auto* place = reinterpret_cast<const std::uint8_t*>(octet) + lane * width;
    std::fill_n(residues, 2 * size, 0);
    for (Limb* part : {residues, residues + size}) {
        for (std::size_t i = 0; i < modulus_.digits; ++i, place += 8 * width) {
            Limb digit = 0;
            width == sizeof(Limb) ? std::memcpy(&digit, place, 8) : std::memcpy(&digit, place, 4);
            const std::size_t bit = i * modulus_.radix_bits;
            const std::size_t at = bit / limb_bits;
            const DoubleLimb moved = DoubleLimb{digit} << bit % limb_bits;
            if (at < size) part[at] |= static_cast<Limb>(moved);
            if (at + 1 < size) part[at + 1] |= high_limb(moved);
        }
    }
}

void OctetField::load(Limb* r, const Limb* elements) const {
    ISOFORGE_STACK_SCRATCH(scratch, f_.residue_limbs());
    Limb* const residues = scratch.take(f_.residue_limbs());
    for (unsigned i = 0; i < 8; ++i) {
        f_.to_residues(residues, elements + i * f_.limbs());
        set_lane(r, lane_of_element(i), residues);
    }
    mul(r, r, r_squared_[0]);
}

void OctetField::store(Limb* elements, const Limb* a, Limb* spare) const {
    ISOFORGE_STACK_SCRATCH(scratch, f_.residue_limbs());
    Limb* const residues = scratch.take(f_.residue_limbs());
    products_.to_residues(modulus_, spare, a);
    for (unsigned i = 0; i < 8; ++i) {
        get_lane(residues, spare, lane_of_element(i));
        f_.from_residues(elements + i * f_.limbs(), residues);
    }
}

}  // namespace isoforge::core
