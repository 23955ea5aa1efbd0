// Views of octets that are stored as elements of a Field, in a row.
#pragma once

#include "host/library/curve/boundary.hpp"
#include "host/library/surface/engine.hpp"
#include "host/library/surface/gluing_formulas.hpp"

namespace isoforge::core {

template <class Word>
ThetaView<Word> quad_at(const Field& f, Word* octet, std::size_t index = 0) {
    return row_at<ThetaView>(f, octet)[index];
}

// The elements in one place of four quads: a half, or its chart.
template <template <class> class View, class Word>
View<Word> across_quads(const Field& f, Word* octets, std::size_t place) {
    return make_view<View<Word>>([&](std::size_t quad) { return octets + (4 * quad + place) * f.limbs(); });
}

// embed_halves() of the first or the second point.
inline void embed_point(const Field& f, ThetaView<Limb> r, const Limb* halves, std::size_t point,
                        const Limb* charts, const Temporaries<Field, 6>& t) {
    embed_halves(f, r, across_quads<JacobianView>(f, halves, 2 * point),
                 across_quads<JacobianView>(f, halves, 2 * point + 1),
                 across_quads<ChartView>(f, charts, 2 * point),
                 across_quads<ChartView>(f, charts, 2 * point + 1), t);
}

inline Mask has_zero(const Field& f, ThetaView<const Limb> p) {
    return f.is_zero(p.a) | f.is_zero(p.b) | f.is_zero(p.c) | f.is_zero(p.d);
}

// The first of some statuses that is not ISOFORGE_OK, found without a branch.
class FirstFault {
public:
    void add(isoforge_status status) { status_ |= mask_of_zero(status_) & static_cast<Limb>(status); }
    void add_if(Mask condition, isoforge_status status) { add(status_unless(~condition, status)); }
    // NOLINTNEXTLINE(google-explicit-constructor): it stands for the status
    operator isoforge_status() const { return static_cast<isoforge_status>(status_); }

private:
    Limb status_ = ISOFORGE_OK;
};

}  // namespace isoforge::core
