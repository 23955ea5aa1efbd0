// <isoforge/number.h>.
#include <isoforge/number.h>
#include <unistd.h>

#include <utility>

#include "host/library/field/boundary.hpp"
#include "host/library/integer/slots.hpp"
#include "host/library/text/reading.hpp"

using namespace isoforge::core;

namespace {

std::vector<std::uint8_t> bytes_of_text(const char* text) {
    require_pointers(text);
    const WholeNumber n = read_whole_number(text);
    if (n.bits() == 0) return {0};
    std::vector<std::uint8_t> bytes((n.bits() + 7) / 8);
    limbs_to_bytes(bytes, n.limbs().data());
    return bytes;
}

std::string text_of_element(const Field& f, const Limb* a) {
    std::vector<Limb> residues(2 * f.modulus().size());
    f.to_residues(residues.data(), a);
    const auto middle = residues.begin() + std::ssize(f.modulus());
    std::string real = WholeNumber(std::vector(residues.begin(), middle)).decimal();
    const std::string imaginary = WholeNumber(std::vector(middle, residues.end())).decimal();
    if (imaginary == "0") return real;
    return (imaginary == "1" ? "i" : imaginary + "*i") + (real == "0" ? "" : " + " + real);
}

// Copies as much as fits, and returns whether the rest is zero.
Mask copy_low_bytes(std::span<std::uint8_t> to, std::span<const std::uint8_t> from) {
    Limb excess = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
        if (i < to.size()) {
            to[i] = from[i];
        } else {
            excess |= from[i];
        }
    }
    return mask_of_zero(excess);
}

void draw_bytes(std::span<std::uint8_t> bytes) {
    constexpr std::size_t most_at_once = 256;
    for (std::size_t at = 0; at < bytes.size(); at += most_at_once) {
        if (getentropy(&bytes[at], std::min(most_at_once, bytes.size() - at)) != 0)
            throw isoforge::Error(ISOFORGE_NO_RANDOMNESS);
    }
}

Mask is_below(std::span<const std::uint8_t> a, const std::uint8_t* b) {
    Mask borrow = 0;
    for (std::size_t i = 0; i < a.size(); ++i) borrow = mask_of_sign(Limb{a[i]} - b[i] + borrow);
    return borrow;
}

}  // namespace

isoforge_status isoforge_number_from_text(uint8_t* bytes, size_t* length, const char* text) {
    return guard([&] {
        require_pointers(length);
        if (*length > 0) require_pointers(bytes);
        const std::vector<std::uint8_t> number = bytes_of_text(text);
        const std::span room(bytes, std::exchange(*length, number.size()));
        if (room.size() < number.size()) throw isoforge::Error(ISOFORGE_WRONG_LENGTH);
        std::fill(std::ranges::copy(number, room.begin()).out, room.end(), 0);
    });
}

isoforge_status isoforge_field_from_text(isoforge_field** field, const char* prime,
                                         const isoforge_field_options* options) {
    return guard([&] {
        require_pointers(field);
        *field = nullptr;
        const std::vector<std::uint8_t> p = bytes_of_text(prime);
        isoforge::throw_if_failed(isoforge_field_create(field, p.data(), p.size(), options));
    });
}

isoforge_status isoforge_element_from_text(const isoforge_field* field, isoforge_element* r,
                                           const char* text) {
    return guard([&] {
        require_pointers(field, r, text);
        read_element(unwrap(field), unwrap(r), text);
    });
}

// A digit holds more than three bits.
size_t isoforge_element_text_size(const isoforge_field* field) {
    return unwrap(field).degree() * (unwrap(field).modulus_bits() / 3 + 1) + sizeof "*i + ";
}

isoforge_status isoforge_element_to_text(const isoforge_field* field, char* text, size_t size,
                                         const isoforge_element* a) {
    return guard([&] {
        require_pointers(field, text, a);
        const std::string written = text_of_element(unwrap(field), unwrap(a));
        if (size <= written.size()) throw isoforge::Error(ISOFORGE_WRONG_LENGTH);
        std::copy_n(written.c_str(), written.size() + 1, text);
    });
}

isoforge_status isoforge_element_from_parts(const isoforge_field* field, isoforge_element* r,
                                            const uint8_t* real, size_t real_length, const uint8_t* imaginary,
                                            size_t imaginary_length) {
    Mask fits = ~Mask{0};
    const isoforge_status status = guard([&] {
        require_pointers(field, r);
        if (real_length > 0) require_pointers(real);
        if (imaginary_length > 0) require_pointers(imaginary);
        const Field& f = unwrap(field);
        SecretLimbs room(f.residue_limbs());
        const std::span encoded(reinterpret_cast<std::uint8_t*>(room.data()), f.encoded_size());
        const std::size_t part = f.base().encoded_size();
        fits = copy_low_bytes(encoded.first(part), {real, real_length}) &
               copy_low_bytes(encoded.subspan(part), {imaginary, imaginary_length});
        fits &= f.decode(unwrap(r), encoded.data());
        f.select(unwrap(r), unwrap(r), f.zero(), fits);
    });
    return static_cast<isoforge_status>(status | (~fits & Limb{ISOFORGE_VALUE_OUT_OF_RANGE}));
}

// By rejection, which tells only of the draws that are thrown away. At least half are kept.
isoforge_status isoforge_random_scalar(uint8_t* k, const uint8_t* bound, size_t length) {
    return guard([&] {
        require_pointers(k, bound);
        std::size_t used = length;
        while (used > 0 && bound[used - 1] == 0) --used;
        if (used == 0) throw isoforge::Error(ISOFORGE_INVALID_OPTION);
        const auto top_mask = static_cast<std::uint8_t>(0xff >> std::countl_zero(bound[used - 1]));
        std::fill_n(k, length, 0);
        do {
            draw_bytes({k, used});
            k[used - 1] &= top_mask;
        } while (is_below({k, used}, bound) == 0);
    });
}
