#pragma once

#include "host/library/protocols/csidh/action.hpp"

// What <isoforge/csidh.h> hands out. Its members refer to each other, so it stays where it is.
struct isoforge_csidh {
    isoforge_csidh(const isoforge::Field& field, const isoforge::CsidhSpace& given,
                   const isoforge::CsidhOptions& chosen);
    isoforge_csidh(const isoforge_csidh&) = delete;
    isoforge_csidh& operator=(const isoforge_csidh&) = delete;

    // Throws Error unless this handle takes the secret.
    void require_in_space(std::span<const std::int16_t> secret);

    isoforge::CsidhOptions options;
    isoforge::csidh::Parameters parameters;
    isoforge::csidh::KeySpace space;
    isoforge::csidh::Chance chance;
    isoforge::csidh::GroupAction action;
    // The fast variant of isoforge_csidh_create() draws keys from its space, but takes others too.
    bool takes_any_secret = false;

    std::vector<std::uint32_t> batch_sizes;
    std::vector<std::uint32_t> bounds;
    isoforge_csidh_space lists{};
};
