// <isoforge/isogeny.h>.
#include "host/library/curve/boundary.hpp"
#include "host/library/curve/full_images.hpp"
#include "host/library/isogeny/clear_prime.hpp"
#include "host/library/isogeny/isogeny.hpp"

using namespace isoforge::core;

namespace {

Isogeny& inner(isoforge_isogeny* isogeny) { return *static_cast<Isogeny*>(isogeny); }
const Isogeny& inner(const isoforge_isogeny* isogeny) { return *static_cast<const Isogeny*>(isogeny); }

IsogenyOptions read_isogeny_options(const isoforge_isogeny_options* tagged) {
    const isoforge_isogeny_options given = read_options(tagged);
    if (given.method > ISOFORGE_METHOD_SQRT_VELU || given.reserved != 0) {
        throw isoforge::Error(ISOFORGE_INVALID_OPTION);
    }
    IsogenyOptions options{.method = static_cast<isoforge_method>(given.method)};
    if (given.threads != 0) options.threads = given.threads;
    if (given.points != 0) options.points = given.points;
    return options;
}

}  // namespace

isoforge_status isoforge_isogeny_create(isoforge_isogeny** isogeny, const isoforge_field* field,
                                        uint32_t degree, const isoforge_isogeny_options* options) {
    return isoforge_isogeny_create_range(isogeny, field, degree, degree, options);
}

isoforge_status isoforge_isogeny_create_range(isoforge_isogeny** isogeny, const isoforge_field* field,
                                              uint32_t least, uint32_t most,
                                              const isoforge_isogeny_options* options) {
    return guard([&] {
        require_pointers(isogeny);
        *isogeny = nullptr;
        require_pointers(field);
        *isogeny = new Isogeny(unwrap(field),
                               plan_isogeny_range(unwrap(field), least, most, read_isogeny_options(options)));
    });
}

void isoforge_isogeny_set_degree(isoforge_isogeny* isogeny, uint32_t degree) {
    inner(isogeny).set_degree(degree);
}

void isoforge_isogeny_destroy(isoforge_isogeny* isogeny) { delete static_cast<Isogeny*>(isogeny); }

isoforge_method isoforge_isogeny_method(const isoforge_isogeny* isogeny) {
    return inner(isogeny).plan().baby_steps == 0 ? ISOFORGE_METHOD_VELU : ISOFORGE_METHOD_SQRT_VELU;
}

uint32_t isoforge_isogeny_threads(const isoforge_isogeny* isogeny) { return inner(isogeny).plan().threads; }

void isoforge_isogeny_set_kernel(isoforge_isogeny* isogeny, const isoforge_point* generator,
                                 const isoforge_curve* curve) {
    inner(isogeny).set_kernel(unwrap(generator), unwrap(curve));
}

void isoforge_isogeny_codomain(isoforge_isogeny* isogeny, isoforge_curve* codomain) {
    inner(isogeny).codomain(unwrap(codomain));
}

void isoforge_isogeny_evaluate(isoforge_isogeny* isogeny, isoforge_point* images,
                               const isoforge_point* points, size_t count) {
    inner(isogeny).evaluate(unwrap(images), unwrap(points), count);
}

isoforge_status isoforge_isogeny_evaluate_full_vartime(isoforge_isogeny* isogeny, isoforge_full_point* images,
                                                       const isoforge_full_point* points, size_t count,
                                                       const isoforge_curve* domain) {
    if (is_any_null(isogeny, domain) || (count > 0 && is_any_null(images, points)))
        return ISOFORGE_NULL_POINTER;
    Isogeny& own = inner(isogeny);
    ISOFORGE_STACK_SCRATCH(scratch, point_limbs(own.field()));
    Limb* const codomain = scratch.take(point_limbs(own.field()));
    own.codomain(codomain);
    return push_full_points_vartime(own.field(), unwrap(images), unwrap(points), count, unwrap(domain),
                                    codomain, [&](Limb* xs, std::size_t n) { own.evaluate(xs, xs, n); });
}

size_t isoforge_isogeny_workspace_size(const isoforge_isogeny* isogeny) {
    return Scratch::room_for(inner(isogeny).scratch_limbs()) * sizeof(Limb);
}

void isoforge_isogeny_evaluate_in(const isoforge_isogeny* isogeny, isoforge_point* image,
                                  const isoforge_point* point, void* workspace) {
    const std::size_t room = Scratch::room_for(inner(isogeny).scratch_limbs());
    const Scratch scratch(std::span(static_cast<Limb*>(workspace), room));
    inner(isogeny).evaluate(unwrap(image), unwrap(point), scratch);
}

void isoforge_clear_prime(const isoforge_field* field, isoforge_point* r, const isoforge_point* p,
                          uint64_t chain, uint64_t least, uint64_t most, const isoforge_curve* curve) {
    clear_prime(unwrap(field), unwrap(r), unwrap(p), {chain, least, most}, unwrap(curve));
}
