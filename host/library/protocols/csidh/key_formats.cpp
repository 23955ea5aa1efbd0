#include "host/library/protocols/csidh/key_formats.hpp"

#include "host/library/protocols/csidh/validation.hpp"

namespace isoforge::csidh {
namespace {

using protocols::ConstBytes;

constexpr isoforge_key_format key_formats[] = {ISOFORGE_KEYS_NATIVE, ISOFORGE_KEYS_HIGHCTIDH,
                                               ISOFORGE_KEYS_CIRCL};

// Below this, too many invalid keys are valid in another encoding by accident.
constexpr double bits_worth_a_second_reading = 64;

// What a format multiplies the coefficient by.
Element key_factor(const Field& field, isoforge_key_format format) {
    Element factor = field.element(1);
    if (format == ISOFORGE_KEYS_NATIVE) return factor;
    for (std::size_t i = 0; i < key_size(field, format); ++i) field.mul_small(factor, factor, 256);
    return factor;
}

Element read_valid_key(const Parameters& parameters, ConstBytes bytes, isoforge_key_format format,
                       Chance& chance) {
    const Field& field = parameters.field();
    if (bytes.size() < field.encoded_size()) throw Error(ISOFORGE_WRONG_LENGTH);
    if (std::ranges::any_of(bytes.subspan(field.encoded_size()),
                            [](std::uint8_t byte) { return byte != 0; })) {
        throw Error(ISOFORGE_VALUE_OUT_OF_RANGE);
    }
    Element a = key_factor(field, format);
    field.invert(a, a);
    field.mul(a, a, field.decode(bytes.first(field.encoded_size())));
    valid_curve_vartime(parameters, a, &chance);
    return a;
}

// In either form and either byte order.
bool has_valid_reading(const Parameters& parameters, ConstBytes bytes, Chance& chance) {
    const std::vector<std::uint8_t> reversed(bytes.rbegin(), bytes.rend());
    for (const ConstBytes order : {bytes, ConstBytes(reversed)}) {
        for (const isoforge_key_format form : {ISOFORGE_KEYS_NATIVE, ISOFORGE_KEYS_HIGHCTIDH}) {
            if (core::guard([&] { read_valid_key(parameters, order, form, chance); }) == ISOFORGE_OK)
                return true;
        }
    }
    return false;
}

std::size_t exponent_nibbles(isoforge_key_format format) {
    if (format == ISOFORGE_KEYS_NATIVE) return 4;
    return format == ISOFORGE_KEYS_HIGHCTIDH ? 2 : 1;
}

// Where nibble k of exponent i lies, in bits.
std::size_t nibble_offset(std::size_t i, std::size_t k, isoforge_key_format format) {
    return 4 * (format == ISOFORGE_KEYS_CIRCL ? i ^ 1 : i * exponent_nibbles(format) + k);
}

// The signed number in the low nibbles.
std::int16_t sign_extended(int value, isoforge_key_format format) {
    const int sign = 1 << (4 * exponent_nibbles(format) - 1);
    return static_cast<std::int16_t>(((value & (2 * sign - 1)) ^ sign) - sign);
}

bool is_key_format(isoforge_key_format format) { return std::ranges::count(key_formats, format) > 0; }

}  // namespace

std::size_t key_size(const Field& field, isoforge_key_format format) {
    if (!is_key_format(format)) return 0;
    return format == ISOFORGE_KEYS_NATIVE ? field.encoded_size() : (field.encoded_size() + 7) / 8 * 8;
}

std::size_t secret_size(std::size_t count, isoforge_key_format format) {
    return is_key_format(format) ? (count * exponent_nibbles(format) + 1) / 2 : 0;
}

Element import_key_vartime(const Parameters& parameters, ConstBytes bytes, isoforge_key_format format,
                           Chance& chance) try {
    if (bytes.size() != key_size(parameters.field(), format)) throw Error(ISOFORGE_WRONG_LENGTH);
    return read_valid_key(parameters, bytes, format, chance);
} catch (const Error& error) {
    const bool has_a_key_size = std::ranges::any_of(key_formats, [&](isoforge_key_format other) {
        return bytes.size() == key_size(parameters.field(), other);
    });
    if (error.status() != ISOFORGE_NO_RANDOMNESS && parameters.bits() >= bits_worth_a_second_reading &&
        has_a_key_size && has_valid_reading(parameters, bytes, chance)) {
        throw Error(ISOFORGE_OTHER_KEY_ENCODING);
    }
    throw;
}

void export_key(protocols::Bytes bytes, const Field& field, ConstBytes key, isoforge_key_format format,
                Chance& chance) {
    Element a(field);
    if (chance.reveal(isoforge_decode(field, a, key.data(), key.size()) != ISOFORGE_OK)) {
        throw Error(ISOFORGE_VALUE_OUT_OF_RANGE);
    }
    field.mul(a, a, key_factor(field, format));
    std::ranges::fill(bytes, 0);
    field.encode(bytes.first(key.size()), a);
}

void import_secret(std::span<std::int16_t> secret, ConstBytes bytes, isoforge_key_format format,
                   Chance& chance) {
    const auto fits = [&](isoforge_key_format any) {
        return bytes.size() == secret_size(secret.size(), any);
    };
    if (!fits(format)) {
        throw Error(std::ranges::any_of(key_formats, fits) ? ISOFORGE_OTHER_KEY_ENCODING
                                                           : ISOFORGE_WRONG_LENGTH);
    }
    const bool has_spare_nibble = secret.size() * exponent_nibbles(format) % 2 != 0;
    if (has_spare_nibble && chance.reveal((bytes.back() & 15) != 0))
        throw Error(ISOFORGE_EXPONENT_OUT_OF_RANGE);
    for (std::size_t i = 0; i < secret.size(); ++i) {
        int value = 0;
        for (std::size_t k = 0; k < exponent_nibbles(format); ++k) {
            const std::size_t offset = nibble_offset(i, k, format);
            value |= (bytes[offset / 8] >> offset % 8 & 15) << 4 * k;
        }
        secret[i] = sign_extended(value, format);
    }
}

void export_secret(protocols::Bytes bytes, std::span<const std::int16_t> secret, isoforge_key_format format,
                   Chance& chance) {
    int lost = 0;
    for (const std::int16_t exponent : secret) lost |= exponent ^ sign_extended(exponent, format);
    if (chance.reveal(lost != 0)) throw Error(ISOFORGE_EXPONENT_OUT_OF_RANGE);
    std::ranges::fill(bytes, 0);
    for (std::size_t i = 0; i < secret.size(); ++i) {
        for (std::size_t k = 0; k < exponent_nibbles(format); ++k) {
            const std::size_t offset = nibble_offset(i, k, format);
            bytes[offset / 8] |= static_cast<std::uint8_t>((secret[i] >> 4 * k & 15) << offset % 8);
        }
    }
}

}  // namespace isoforge::csidh
