#include "bench/batch/trials.hpp"

#include "bench/support/gmp_field.hpp"
#include "tools/cli/support/job_bytes.hpp"

namespace isoforge::bench::bulk {
namespace {

using core::Limb;

class Residents {
public:
    Residents(const Workload& work, core::Batch& batch, std::size_t elements)
        : a(batch, elements),
          b(batch, work.is_binary() ? elements : 0),
          r(batch, elements),
          constant(work.b(0)) {
        a.load(work.a(elements));
        if (work.is_binary()) b.load(work.b(elements));
    }

    Bytes results() const {
        Bytes bytes(r.length() * r.batch().field().encoded_size());
        r.store(bytes);
        return bytes;
    }

    core::Vector a;
    core::Vector b;
    core::Vector r;
    Bytes constant;
};

std::vector<Limb> decode_all(const core::Field& field, const Bytes& bytes) {
    std::vector<Limb> elements(bytes.size() / field.encoded_size() * field.limbs());
    for (std::size_t i = 0; i * field.limbs() < elements.size(); ++i) {
        static_cast<void>(field.decode(&elements[i * field.limbs()], &bytes[i * field.encoded_size()]));
    }
    return elements;
}

void run_scalar(const Workload& work, Limb* r, const Limb* a, const Limb* b, std::size_t count) {
    const core::Field& field = work.field();
    const auto each = [&, stride = field.limbs()](const auto& compute) {
        for (std::size_t at = 0; at < count * stride; at += stride) compute(at);
    };
    switch (work.operation()) {
        case ISOFORGE_OPERATION_ADD: return each([&](auto at) { field.add(r + at, a + at, b + at); });
        case ISOFORGE_OPERATION_SUB: return each([&](auto at) { field.sub(r + at, a + at, b + at); });
        case ISOFORGE_OPERATION_MUL: return each([&](auto at) { field.mul(r + at, a + at, b + at); });
        case ISOFORGE_OPERATION_SQR: return each([&](auto at) { field.sqr(r + at, a + at); });
        case ISOFORGE_OPERATION_SCALE: return each([&](auto at) { field.mul(r + at, a + at, b); });
        case ISOFORGE_OPERATION_POW_VARTIME:
            return each([&](auto at) { field.pow_vartime(r + at, a + at, limbs_of(work.exponent())); });
        case ISOFORGE_OPERATION_INVERT: return field.invert_many(r, a, count);
    }
}

// For the first period of the elements; the others are copies.
std::vector<Limb> decode_for_gmp(const Workload& work, const Bytes& bytes) {
    const GmpField part(work.p(), 1);
    const std::size_t part_bytes = work.field().encoded_size() / work.field().degree();
    const std::size_t period = Workload::period * work.field().degree() * part.limbs();
    std::vector<Limb> limbs(bytes.size() / part_bytes * part.limbs());
    for (std::size_t at = 0; at < std::min(period, limbs.size()); at += part.limbs())
        part.set(&limbs[at], cli::integer_of_bytes({&bytes[at / part.limbs() * part_bytes], part_bytes}));
    for (std::size_t at = period; at < limbs.size(); ++at) limbs[at] = limbs[at - period];
    return limbs;
}

// Montgomery's trick. No input is zero.
void invert_by_gmp(GmpField& field, Limb* r, const Limb* a, std::size_t count) {
    const std::size_t stride = field.limbs();
    std::copy_n(a, stride, r);
    for (std::size_t at = stride; at < count * stride; at += stride)
        field.mul(r + at, r + at - stride, a + at);
    std::vector<Limb> inverse(stride);
    field.invert(inverse.data(), r + (count - 1) * stride);
    for (std::size_t at = (count - 1) * stride; at > 0; at -= stride) {
        field.mul(r + at, inverse.data(), r + at - stride);
        field.mul(inverse.data(), inverse.data(), a + at);
    }
    std::ranges::copy(inverse, r);
}

void run_gmp(const Workload& work, GmpField& field, Limb* r, const Limb* a, const Limb* b,
             std::size_t count) {
    const auto each = [&, stride = field.limbs()](const auto& compute) {
        for (std::size_t at = 0; at < count * stride; at += stride) compute(at);
    };
    switch (work.operation()) {
        case ISOFORGE_OPERATION_ADD: return each([&](auto at) { field.add(r + at, a + at, b + at); });
        case ISOFORGE_OPERATION_SUB: return each([&](auto at) { field.sub(r + at, a + at, b + at); });
        case ISOFORGE_OPERATION_MUL: return each([&](auto at) { field.mul(r + at, a + at, b + at); });
        case ISOFORGE_OPERATION_SQR: return each([&](auto at) { field.sqr(r + at, a + at); });
        case ISOFORGE_OPERATION_SCALE: return each([&](auto at) { field.mul(r + at, a + at, b); });
        case ISOFORGE_OPERATION_POW_VARTIME:
            return each([&](auto at) { field.pow(r + at, a + at, work.exponent()); });
        case ISOFORGE_OPERATION_INVERT: return invert_by_gmp(field, r, a, count);
    }
}

}  // namespace

Trial gmp_trial(const Workload& work, std::size_t elements, unsigned threads) {
    const bool has_exponent = work.operation() == ISOFORGE_OPERATION_POW_VARTIME;
    constexpr std::size_t grain = 16;
    const std::size_t parts = std::clamp<std::size_t>(elements / grain, 1, threads);
    const auto fields =
        std::make_shared<std::vector<GmpField>>(parts, GmpField(work.p(), work.field().degree()));
    const auto r = std::make_shared<std::vector<Limb>>(elements * fields->front().limbs());
    const auto run = [&work, fields, r, elements, a = decode_for_gmp(work, work.a(elements)),
                      b = decode_for_gmp(work, has_exponent ? Bytes{} : work.b(elements))] {
        core::share_out(fields->size(), 1, fields->size(), [&](std::size_t first, std::size_t count) {
            for (std::size_t part = first; part < first + count; ++part) {
                const core::Slice slice(elements, fields->size(), part);
                const std::size_t at = slice.first * fields->front().limbs();
                run_gmp(work, (*fields)[part], &(*r)[at], &a[at], b.data() + (work.is_binary() ? at : 0),
                        slice.count);
            }
        });
    };
    return {run, [&work, r, elements] {
                GmpField part(work.p(), 1);
                const unsigned degree = work.field().degree();
                Bytes bytes;
                for (std::size_t i = 0; i < std::min(elements, Workload::period) * degree; ++i) {
                    std::ranges::copy(
                        bytes_of(part.value(&(*r)[i * part.limbs()]), work.field().encoded_size() / degree),
                        std::back_inserter(bytes));
                }
                return bytes;
            }};
}

Trial scalar_trial(const Workload& work, std::size_t elements, unsigned threads) {
    const core::Field& field = work.field();
    const bool has_exponent = work.operation() == ISOFORGE_OPERATION_POW_VARTIME;
    const auto r = std::make_shared<std::vector<Limb>>(elements * field.limbs());
    const auto run = [&work, r, elements, threads, a = decode_all(field, work.a(elements)),
                      b = decode_all(field, has_exponent ? Bytes{} : work.b(elements))] {
        constexpr std::size_t grain = 32;
        core::share_out(elements, grain, threads, [&](std::size_t first, std::size_t count) {
            const std::size_t at = first * work.field().limbs();
            run_scalar(work, &(*r)[at], &a[at], b.data() + (work.is_binary() ? at : 0), count);
        });
    };
    return {run, [&field, r, elements] {
                Bytes bytes(elements * field.encoded_size());
                for (std::size_t i = 0; i < elements; ++i) {
                    field.encode(&bytes[i * field.encoded_size()], &(*r)[i * field.limbs()]);
                }
                return bytes;
            }};
}

Trial resident_trial(const Workload& work, core::Batch& batch, std::size_t elements) {
    const auto on = std::make_shared<Residents>(work, batch, elements);
    const auto run = [&work, &batch, on] {
        work.is_binary() ? on->r.compute(work.operation(), on->a, on->b)
                         : on->r.compute(work.operation(), on->a, on->constant);
        batch.engine().wait();
    };
    return {run, [on] { return on->results(); }};
}

Trial transfer_trial(const Workload& work, const std::vector<core::Batch*>& batches, std::size_t elements) {
    const auto r = std::make_shared<Bytes>(elements * work.field().encoded_size());
    return {[&work, batches, r, a = work.a(elements), b = work.b(elements)] {
                core::apply(batches, work.operation(), r->data(), a, b);
            },
            [r] { return std::move(*r); }};
}

Trial chain_trial(const Workload& work, core::Batch& batch, std::size_t elements, unsigned links) {
    const auto on = std::make_shared<Residents>(work, batch, elements);
    const core::Step step{on->b.tiles().data(),
                          work.is_binary() ? core::Action::multiply : core::Action::square,
                          core::matching_element, links};
    const auto run = [&batch, on, step] {
        batch.engine().run(on->r.tiles().data(), on->a.tiles().data(), on->r.tiles().count(), {&step, 1});
        batch.engine().wait();
    };
    return {run, [on] { return on->results(); }};
}

}  // namespace isoforge::bench::bulk
