#include "bench/batch/trials.hpp"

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

}  // namespace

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
