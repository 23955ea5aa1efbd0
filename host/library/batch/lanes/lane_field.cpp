#include "host/library/batch/lanes/lane_field.hpp"

#include <cstring>
#include <isoforge/error.hpp>

#include "host/library/batch/engine.hpp"

namespace isoforge::core {
namespace {

static_assert(std::endian::native == std::endian::little, "digits are cut from bytes by unaligned loads");

// Narrower blocks of rows would lose more than the skipped products gain.
constexpr std::size_t least_shift = 3;

// Below this, the sums and the shorter loops cost what the products save.
constexpr std::size_t least_karatsuba_limbs = 24;

// Room for the longest number, and for a load that starts in its last byte.
constexpr std::size_t max_number_bytes = max_modulus_bits / 8 + 16;

struct alignas(lane_alignment) Number {
    Limb words[max_lane_number];
    operator Limb*() { return words; }
};

const LaneKernels& choose_kernels(isoforge_lanes lanes) {
    const auto wanted = [lanes](isoforge_lanes kind) {
        return lanes == kind || lanes == ISOFORGE_LANES_AUTO;
    };
#ifdef __x86_64__
    if (wanted(ISOFORGE_LANES_AVX512_IFMA) && __builtin_cpu_supports("avx512ifma")) return ifma_lanes;
    if (wanted(ISOFORGE_LANES_AVX2) && __builtin_cpu_supports("avx2")) return avx2_lanes;
#endif
    if (wanted(ISOFORGE_LANES_PORTABLE_52)) return portable_52_lanes;
    if (wanted(ISOFORGE_LANES_PORTABLE_29)) return portable_29_lanes;
    throw Error(ISOFORGE_NO_SUCH_LANES);
}

// The widest radix in which a column, of 2 * limbs products and a carry, fits its lane.
unsigned choose_radix(const LaneKernels& kernels, std::size_t bits) {
    if (kernels.splits_products) return 52;
    unsigned radix = 29;
    while (2 * (bits / radix + 1) >= std::size_t{1} << (64 - 2 * radix)) --radix;
    return radix;
}

// As few blocks as possible, and none narrow: a block's loads and stores cost the same at any width.
Blocks even_blocks(std::size_t limbs, std::size_t max_rows) {
    const std::size_t count = (limbs + max_rows - 1) / max_rows;
    return {limbs / count, limbs % count * (limbs / count + 1)};
}

}  // namespace

LaneField::LaneField(const Field& field, isoforge_lanes lanes)
    : kernels_(choose_kernels(lanes)),
      degree_(field.degree()),
      residue_bytes_(field.encoded_size() / field.degree()) {
    const std::size_t bits = field.modulus_bits();
    modulus_.radix_bits = choose_radix(kernels_, bits);
    modulus_.limbs = bits / radix_bits() + 1;
    modulus_.leading_shift =
        std::min<unsigned>(radix_bits(), 60 - bits % radix_bits());  // 4p stays below 2^63
    modulus_.has_two_spare_bits = modulus_.limbs * radix_bits() >= bits + 2;
    modulus_.has_three_spare_bits = modulus_.limbs * radix_bits() >= bits + 3;
    part_ = modulus_.limbs * kernels_.lanes;
    set_constants(field);
    if (!agrees_with(field)) throw Error(ISOFORGE_INTERNAL_ERROR, "the vector lanes gave a wrong answer");
}

void LaneField::set_constants(const Field& field) {
    constexpr std::size_t count = 10;
    const Limb mask = (Limb{1} << radix_bits()) - 1;
    constants_.reset(allocate_aligned(count * part_));
    auto in_every_lane = [&, next = constants_.get()](std::span<const Limb> value,
                                                      std::size_t numbers = 1) mutable {
        for (std::size_t i = 0; i < numbers * modulus_.limbs; ++i) {
            next = std::fill_n(next, lanes(),
                               bits_from(value, static_cast<std::ptrdiff_t>(i * radix_bits())) & mask);
        }
        return next - numbers * part_;
    };
    const auto negated = [](std::vector<Limb> value) {
        negate_limbs_if(value.data(), value.data(), value.size(), ~Mask{0});
        return value;
    };

    std::vector<Limb> p(field.modulus().begin(), field.modulus().end());
    p.push_back(0);
    std::vector<Limb> twice_p(p.size());
    add_limbs(twice_p.data(), p.data(), p.data(), p.size());
    std::vector<Limb> successor(p.size());
    successor.front() = 1;
    plain_one_ = in_every_lane(successor);
    add_limbs(successor.data(), successor.data(), p.data(), p.size());

    const std::size_t shift = trailing_zeros_vartime(successor) / radix_bits();
    modulus_.shift = shift >= least_shift ? shift : 0;
    modulus_.multiplier = in_every_lane(modulus_.shift != 0 ? successor : p) + modulus_.shift * lanes();
    modulus_.product_blocks = even_blocks(limbs(), kernels_.max_rows);
    if (limbs() >= least_karatsuba_limbs && limbs() % 2 == 0) {
        modulus_.karatsuba_half = limbs() / 2;
        modulus_.half_blocks = even_blocks(limbs() / 2, kernels_.max_rows);
    }
    modulus_.reduction_blocks =
        even_blocks(limbs(), std::min(kernels_.max_rows, modulus_.shift != 0 ? shift : limbs()));
    modulus_.inverse = -invert_limb(p.front()) & mask;
    modulus_.radix_in_lanes = in_every_lane(std::array<Limb, 1>{radix_bits()});
    modulus_.p = in_every_lane(p);
    modulus_.twice_p = in_every_lane(twice_p);
    modulus_.minus_twice_p = in_every_lane(negated(twice_p));
    modulus_.minus_p = in_every_lane(negated(p));
    std::vector<Limb> square(2 * p.size());
    square_limbs(square.data(), (modulus_.has_three_spare_bits ? twice_p : p).data(), p.size());
    modulus_.largest_product = in_every_lane(square, 2);
    r_squared_ = in_every_lane(power_of_two(field, 2 * modulus_.limbs * radix_bits()));
}

// Computes (x^2 + x) * x - x both ways, on a different long value in every lane.
bool LaneField::agrees_with(const Field& field) const {
    const auto polynomial = [](const auto& arithmetic, Limb* r, const Limb* x) {
        arithmetic.sqr(r, x);
        arithmetic.add(r, r, x);
        arithmetic.mul(r, r, x);
        arithmetic.sub(r, r, x);
    };
    const std::size_t size = field.encoded_size();
    std::vector<std::uint8_t> inputs(lanes() * size);
    std::vector<std::uint8_t> expected(inputs.size());
    std::vector<Limb> residues = power_of_two(field, 3 * field.modulus_bits() + 1);
    residues.resize(field.residue_limbs(), 0);
    if (degree_ == 2) residues[field.modulus().size()] = 1;
    std::vector<Limb> x(field.limbs());
    std::vector<Limb> y(field.limbs());
    field.from_residues(x.data(), residues.data());
    for (std::size_t lane = 0; lane < lanes(); ++lane, x.swap(y)) {
        polynomial(field, y.data(), x.data());
        field.encode(&inputs[lane * size], x.data());
        field.encode(&expected[lane * size], y.data());
    }

    const std::unique_ptr<Limb, FreeAligned> tiles(allocate_aligned(2 * tile_words()));
    decode(tiles.get(), inputs.data(), lanes(), residue_bytes_);
    polynomial(*this, tiles.get() + tile_words(), tiles.get());
    encode(inputs.data(), lanes(), residue_bytes_, tiles.get() + tile_words());
    return inputs == expected;
}

void LaneField::set_one(Limb* r) const {
    std::fill_n(r, tile_words(), 0);
    kernels_.mul(modulus_, r, plain_one_, r_squared_);
}

LaneMasks LaneField::is_odd(const Limb* a) const {
    LaneMasks odd{};
    for (std::size_t part = degree_; part-- > 0;) {
        Number residue;
        kernels_.mul(modulus_, residue, a + part * part_, plain_one_);
        kernels_.tighten(modulus_, residue, residue);
        for (std::size_t lane = 0; lane < lanes(); ++lane) {
            Limb any = 0;
            for (std::size_t i = lane; i < part_; i += lanes()) any |= residue[i];
            odd[lane] = (odd[lane] & mask_of_zero(any)) | mask_of_bit(residue[lane] & 1);
        }
    }
    return odd;
}

LaneMasks LaneField::is_zero(const Limb* a) const {
    const std::size_t width = lanes();
    LaneMasks any{};
    for (std::size_t at = 0; at < tile_words(); at += part_) {
        Number tight;
        kernels_.tighten(modulus_, tight, a + at);
        for (std::size_t i = 0; i < part_; i += width) {
            for (std::size_t lane = 0; lane < width; ++lane) any[lane] |= tight[i + lane];
        }
    }
    for (Limb& lane : any) lane = mask_of_zero(lane);
    return any;
}

void LaneField::decode(Limb* r, const std::uint8_t* bytes, std::size_t count, std::size_t value_bytes) const {
    const std::size_t width = lanes();
    const unsigned radix = radix_bits();
    const Limb mask = (Limb{1} << radix) - 1;
    std::uint8_t padded[max_number_bytes];
    std::memset(padded + residue_bytes_, 0, max_number_bytes - max_modulus_bits / 8);
    if (count < width) std::fill_n(r, tile_words(), 0);
    for (std::size_t k = 0, end = part_; k < degree_; ++k, r += end) {
        for (std::size_t lane = 0; lane < count; ++lane) {
            std::memcpy(padded, bytes + (lane * degree_ + k) * value_bytes, residue_bytes_);
            for (std::size_t i = lane, bit = 0; i < end; i += width, bit += radix) {
                Limb window = 0;
                std::memcpy(&window, padded + bit / 8, sizeof window);
                r[i] = window >> (bit % 8) & mask;
            }
        }
        kernels_.mul(modulus_, r, r, r_squared_);
    }
}

void LaneField::encode(std::uint8_t* bytes, std::size_t count, std::size_t value_bytes, const Limb* a) const {
    const std::size_t width = lanes();
    const unsigned radix = radix_bits();
    std::uint8_t padded[max_number_bytes];
    for (std::size_t k = 0, end = part_; k < degree_; ++k, a += end) {
        Number residue;
        kernels_.mul(modulus_, residue, a, plain_one_);
        kernels_.tighten(modulus_, residue, residue);
        for (std::size_t lane = 0; lane < count; ++lane) {
            Limb window = 0;
            for (std::size_t i = lane, bit = 0; i < end; i += width, bit += radix) {
                window |= residue[i] << (bit % 8);
                std::memcpy(padded + bit / 8, &window, sizeof window);
                window >>= (bit % 8 + radix) / 8 * 8;
            }
            std::uint8_t* const value = bytes + (lane * degree_ + k) * value_bytes;
            std::fill(std::copy_n(padded, residue_bytes_, value), value + value_bytes, 0);
        }
    }
}

}  // namespace isoforge::core
