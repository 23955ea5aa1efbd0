// Numbers in C++: strings, vectors and exceptions over <isoforge/number.h>, which states each contract.
#pragma once

#include <isoforge/number.h>

#include <isoforge/chain.hpp>
#include <string>

namespace isoforge {

namespace detail {

inline void throw_if_unread(isoforge_status status, const std::string& text) {
    constexpr std::size_t quoted = 60;
    if (text.find('\0') != std::string::npos) status = ISOFORGE_INVALID_TEXT;
    if (status == ISOFORGE_OK) return;
    throw Error(status, '"' + text.substr(0, quoted) + (text.size() > quoted ? "...\": " : "\": ") +
                            isoforge_status_message(status));
}

}  // namespace detail

// For a prime, a scalar or a degree: Field(number("sike-p434"), {.degree = 2}).
[[nodiscard]] inline std::vector<std::uint8_t> number(const std::string& text) {
    std::vector<std::uint8_t> room(ISOFORGE_MAX_NUMBER_BITS / 8);
    std::size_t length = room.size();
    detail::throw_if_unread(isoforge_number_from_text(room.data(), &length, text.c_str()), text);
    return {room.data(), room.data() + length};
}

[[nodiscard]] inline std::vector<std::uint8_t> random_scalar(std::span<const std::uint8_t> bound) {
    std::vector<std::uint8_t> k(bound.size());
    throw_if_failed(isoforge_random_scalar(k.data(), bound.data(), bound.size()));
    return k;
}

// P, Q and P - Q of a smooth order, on a supersingular curve over Fp2 or on its twist.
[[nodiscard]] inline Points torsion_basis_vartime(const Field& field, const isoforge_curve* curve,
                                                  std::span<const std::uint8_t> order,
                                                  bool on_twist = false) {
    const std::vector<PrimePower> factors = factor_vartime(order);
    Points basis(field, 3);
    std::uint64_t seed = 0;
    throw_if_failed(isoforge_torsion_basis_vartime(field, basis[0], factors.data(), factors.size(), nullptr,
                                                   0, curve, static_cast<int>(on_twist), &seed));
    return basis;
}

[[nodiscard]] inline Element element_from_text(const Field& field, const std::string& text) {
    Element r(field);
    detail::throw_if_unread(isoforge_element_from_text(field, r, text.c_str()), text);
    return r;
}

[[nodiscard]] inline Element element_from_parts(const Field& field, std::span<const std::uint8_t> real,
                                                std::span<const std::uint8_t> imaginary) {
    Element r(field);
    throw_if_failed(
        isoforge_element_from_parts(field, r, real.data(), real.size(), imaginary.data(), imaginary.size()));
    return r;
}

[[nodiscard]] inline std::string to_text(const Field& field, const isoforge_element* a) {
    std::string text(isoforge_element_text_size(field), '\0');
    throw_if_failed(isoforge_element_to_text(field, text.data(), text.size(), a));
    text.resize(text.find('\0'));
    return text;
}

}  // namespace isoforge
