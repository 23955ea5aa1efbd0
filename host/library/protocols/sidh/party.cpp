#include "host/library/protocols/sidh/party.hpp"

#include "host/library/curve/boundary.hpp"
#include "host/library/protocols/common/natural.hpp"

namespace isoforge::sidh {
namespace {

using protocols::first_failure;
using protocols::succeeded;

std::size_t bytes_for(std::size_t bits) { return (bits + 7) / 8; }

// Calls visit(index, mask) for the last byte of each scalar, with the bits of it that are in excess.
template <class Visit>
void for_each_excess(std::span<const std::size_t> lengths, Visit visit) {
    std::size_t end = 0;
    for (const std::size_t bits : lengths) {
        end += bytes_for(bits);
        visit(end - 1, static_cast<std::uint8_t>(0x1fe << (bits - 1) % 8));
    }
}

Chain chain_from_start(const Setting& setting, std::size_t bits) {
    ChainOptions options = setting.options(3);
    options.basis.emplace(setting.field, setting.own.basis, starting_curve(setting.field), bits);
    return {setting.field, setting.own.degree, options};
}

Chain chain_from_key(const Setting& setting, std::size_t bits) {
    ChainOptions options = setting.options(0);
    options.scalar_bits = bits;
    return {setting.field, setting.own.degree, options};
}

}  // namespace

Curve starting_curve(const Field& field) { return Curves(field).curve(field.element(6)); }

std::size_t scalar_bits(std::span<const PrimePower> degree) {
    return protocols::bit_length(protocols::product_of(degree)) - 1;
}

isoforge_status read_key(const Field& field, Key& key, ConstBytes bytes) {
    const std::size_t size = field.encoded_size();
    Element x(field);
    for (std::size_t i = 0; i < 3; ++i) {
        const isoforge_status status = isoforge_decode(field, x, &bytes[i * size], size);
        if (status != ISOFORGE_OK) return status;
        isoforge_point_set(field, key.points[i], x);
    }
    const isoforge_status status =
        isoforge_curve_through(field, key.curve, key.points[0], key.points[1], key.points[2]);
    return status == ISOFORGE_OK ? status : ISOFORGE_INVALID_PUBLIC_KEY;
}

Party::Party(const Setting& setting, std::vector<std::size_t> lengths)
    : curves_(setting.field),
      degree_(setting.own.degree),
      other_basis_(setting.other.basis),
      lengths_(std::move(lengths)) {}

std::size_t Party::secret_size() const {
    std::size_t size = 0;
    for (const std::size_t bits : lengths_) size += bytes_for(bits);
    return size;
}

Scalar Party::scalar(ConstBytes secret, std::size_t index) const {
    for (std::size_t i = 0; i < index; ++i) secret = secret.subspan(bytes_for(lengths_[i]));
    return {secret, lengths_[index]};
}

void Party::clear_excess_bits(Bytes secret) const {
    for_each_excess(lengths_, [&](std::size_t index, std::uint8_t excess) { secret[index] &= ~excess; });
}

isoforge_status Party::check_range(ConstBytes secret) const {
    unsigned any = 0;
    for_each_excess(lengths_, [&](std::size_t index, std::uint8_t excess) { any |= secret[index] & excess; });
    return core::status_unless(core::mask_of_zero(any), ISOFORGE_SECRET_OUT_OF_RANGE);
}

isoforge_status Party::public_key(Bytes key, ConstBytes secret) {
    const Field& field = curves_.field();
    Points images = other_basis_;
    const Mask is_valid = push_from_start(images, secret);
    Element x(field);
    for (std::size_t i = 0; i < 3; ++i) {
        curves_.x(x, images[i]);
        field.encode(key.subspan(i * field.encoded_size(), field.encoded_size()), x);
    }
    return first_failure(check_range(secret), core::status_unless(is_valid, ISOFORGE_INTERNAL_ERROR));
}

isoforge_status Party::agree(Bytes shared, ConstBytes key, ConstBytes secret) {
    const Field& field = curves_.field();
    Key other(field);
    if (const isoforge_status status = read_key(field, other, key); status != ISOFORGE_OK) {
        return first_failure(check_range(secret), status);
    }
    Element j(field);
    const Mask is_valid = find_invariant(j, other, secret);
    field.encode(shared, j);
    return first_failure(check_range(secret), core::status_unless(is_valid, ISOFORGE_INVALID_PUBLIC_KEY));
}

PlainParty::PlainParty(const Setting& setting)
    : PlainParty(setting, {scalar_bits(setting.own.degree)}, scalar_bits(setting.own.degree)) {}

PlainParty::PlainParty(const Setting& setting, std::vector<std::size_t> lengths, std::size_t bits)
    : Party(setting, std::move(lengths)),
      from_start_(chain_from_start(setting, bits)),
      from_key_(chain_from_key(setting, bits)) {}

// The C interface, since the C++ one branches on the status.
Mask PlainParty::push_from_start(Points& points, ConstBytes secret) {
    return succeeded(
        isoforge_chain_walk_scalar(from_start_, points[0], points[0], 3, secret.data(), nullptr, nullptr));
}

Mask PlainParty::find_invariant(Element& j, const Key& key, ConstBytes secret) {
    const isoforge_status status =
        isoforge_chain_walk_scalar(from_key_, nullptr, nullptr, 0, secret.data(), key.points[0], key.curve);
    isoforge_chain_j_invariant(from_key_, j);
    return succeeded(status);
}

}  // namespace isoforge::sidh
