// Keys as the bytes of other libraries. The lengths have been checked, but for that of a secret's bytes.
#pragma once

#include <isoforge/csidh.h>

#include "host/library/protocols/common/secrets.hpp"
#include "host/library/protocols/csidh/parameters.hpp"

namespace isoforge::csidh {

// Zero for an unknown format.
std::size_t key_size(const Field& field, isoforge_key_format format);
std::size_t secret_size(std::size_t count, isoforge_key_format format);

// The coefficient of a valid key. All four throw Error.
Element import_key_vartime(const Parameters& parameters, protocols::ConstBytes bytes,
                           isoforge_key_format format, Chance& chance);
void export_key(protocols::Bytes bytes, const Field& field, protocols::ConstBytes key,
                isoforge_key_format format, Chance& chance);

void import_secret(std::span<std::int16_t> secret, protocols::ConstBytes bytes, isoforge_key_format format,
                   Chance& chance);
void export_secret(protocols::Bytes bytes, std::span<const std::int16_t> secret, isoforge_key_format format,
                   Chance& chance);

}  // namespace isoforge::csidh
