// The protocols and the chains of surfaces, through the public C++ interface. The package checks the options.
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <isoforge/csidh_bulk.hpp>
#include <isoforge/sidh.hpp>
#include <isoforge/sqisign.hpp>
#include <isoforge/surface.hpp>

#include "host/library/curve/full_point.hpp"
#include "tools/python/binding/batch.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

Bytes read_bytes(const nb::bytes& bytes) { return {bytes.c_str(), bytes.c_str() + bytes.size()}; }
nb::bytes write_bytes(const Bytes& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

// A handle that takes one caller at a time, with the field that it borrows.
template <class Handle>
class Guarded {
public:
    template <class Make>
    static Guarded create(const FieldObject& field, const Make& make) {
        return Guarded(watched([=](StopFlag& /*stop*/) { return std::make_shared<State>(field, make); }));
    }

    [[nodiscard]] const FieldObject& field() const { return state_->field; }
    // For what never changes.
    const Handle* operator->() const { return &state_->handle; }

    // Runs work(handle), which takes about so many field products for each bit of p.
    template <class Work>
    [[nodiscard]] auto in_turn(double products_a_bit, Work work) const {
        state_->turns.check_usable("this object");
        return field().compute(products_a_bit * field()->modulus_bits(),
                               [state = state_, work = std::move(work)](const core::Field& /*field*/) {
                                   const std::scoped_lock lock(state->turns);
                                   return work(state->handle);
                               });
    }

private:
    struct State {
        template <class Make>
        State(FieldObject of, const Make& make)
            : field(std::move(of)), handle(make(Field::borrow(&*field))) {}

        FieldObject field;
        Handle handle;
        Turns turns;
    };

    explicit Guarded(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

constexpr double action_products = 2000;
constexpr double walk_products = 100;

// The new keys, and the failures.
nb::tuple act_on_batches(const Guarded<Csidh>& self, const std::vector<BatchObject>& batches,
                         const nb::bytes& keys, const Csidh::Secret& secrets) {
    const auto [results, statuses] =
        self.in_turn(HUGE_VAL, [secrets, set = BatchSet(batches), from = read_bytes(keys)](Csidh& csidh) {
            return set.in_turn([&](std::span<const Batch> all) {
                Bytes to(from.size());
                const std::vector<isoforge_status> each = act_many(csidh, all, to, from, secrets);
                return std::pair(std::move(to), each);
            });
        });
    return nb::make_tuple(write_bytes(results), failures_among(statuses));
}

nb::dict validate_on_batches(const Guarded<Csidh>& self, const std::vector<BatchObject>& batches,
                             const nb::bytes& keys) {
    return failures_among(
        self.in_turn(HUGE_VAL, [set = BatchSet(batches), from = read_bytes(keys)](Csidh& csidh) {
            return set.in_turn([&](std::span<const Batch> all) { return validate_many(csidh, all, from); });
        }));
}

void bind_csidh(nb::module_& module) {
    using Self = Guarded<Csidh>;
    using List = std::vector<std::uint32_t>;
    const auto format = [](unsigned number) { return static_cast<isoforge_key_format>(number); };
    nb::class_<Self>(module, "Csidh")
        .def("space",
             [](const Self& self) {
                 const CsidhSpace space = self->space();
                 return nb::make_tuple(space.primes, space.batch_sizes, space.bounds, self->key_bits());
             })
        .def("planned",
             [](const Self& self, double bits) {
                 return Self::create(self.field(),
                                     [=](const Field& /*field*/) { return self->planned(bits); });
             })
        .def("generate_secret",
             [](const Self& self) {
                 return self.in_turn(1, [](Csidh& csidh) { return csidh.generate_secret(); });
             })
        .def("act",
             [](const Self& self, const nb::bytes& key, const Csidh::Secret& secret) {
                 return write_bytes(self.in_turn(
                     action_products,
                     [secret, from = read_bytes(key)](Csidh& csidh) { return csidh.act(from, secret); }));
             })
        .def("validate",
             [](const Self& self, const nb::bytes& key) {
                 return self.in_turn(walk_products, [from = read_bytes(key)](Csidh& csidh) {
                     csidh.validate(from);
                     return true;
                 });
             })
        .def("act_many", act_on_batches)
        .def("validate_many", validate_on_batches)
        .def("convert_key",
             [=](const Self& self, const nb::bytes& key, unsigned other, bool is_import) {
                 return write_bytes(self.in_turn(walk_products, [=, from = read_bytes(key)](Csidh& csidh) {
                     return is_import ? csidh.import_key(from, format(other))
                                      : csidh.export_key(from, format(other));
                 }));
             })
        .def("import_secret",
             [=](const Self& self, const nb::bytes& secret, unsigned other) {
                 return self.in_turn(1, [=, from = read_bytes(secret)](Csidh& csidh) {
                     return csidh.import_secret(from, format(other));
                 });
             })
        .def("export_secret", [=](const Self& self, const Csidh::Secret& secret, unsigned other) {
            return write_bytes(
                self.in_turn(1, [=](Csidh& csidh) { return csidh.export_secret(secret, format(other)); }));
        });

    // `ctidh_set` is 0 for the space that is given.
    module.def("make_csidh", [](const FieldObject& field, unsigned variant, unsigned bound, unsigned threads,
                                unsigned ctidh_set, const List& primes, const List& batch_sizes,
                                const List& bounds) {
        const CsidhOptions options{static_cast<isoforge_csidh_variant>(variant), bound, threads};
        return Self::create(field, [=, space = CsidhSpace{primes, batch_sizes, bounds}](const Field& f) {
            if (ctidh_set != 0) return Csidh::ctidh(f, ctidh_set, options);
            return space == CsidhSpace{} ? Csidh(f, options) : Csidh(f, options, space);
        });
    });
}

void bind_sidh(nb::module_& module) {
    using Self = Guarded<Sidh>;
    const auto party = [](bool is_bob) { return is_bob ? ISOFORGE_BOB : ISOFORGE_ALICE; };
    nb::class_<Self>(module, "Sidh")
        .def("generate_secret",
             [=](const Self& self, bool is_bob) { return write_bytes(self->generate_secret(party(is_bob))); })
        .def("public_key",
             [=](const Self& self, bool is_bob, const nb::bytes& secret) {
                 return write_bytes(self.in_turn(walk_products, [=, own = read_bytes(secret)](Sidh& sidh) {
                     return sidh.public_key(party(is_bob), own);
                 }));
             })
        .def("agree", [=](const Self& self, bool is_bob, const nb::bytes& key, const nb::bytes& secret) {
            return write_bytes(self.in_turn(
                walk_products, [=, theirs = read_bytes(key), own = read_bytes(secret)](Sidh& sidh) {
                    return sidh.agree(party(is_bob), theirs, own);
                }));
        });
    module.def("make_sidh", [](const FieldObject& field, unsigned variant, unsigned threads) {
        return Self::create(field, [=](const Field& f) {
            return Sidh(f, {static_cast<isoforge_sidh_variant>(variant), threads});
        });
    });
}

// Each job is a key, a signature and a message.
nb::dict verify_in_bulk(const Guarded<SqisignBulk>& self,
                        const std::vector<std::tuple<nb::bytes, nb::bytes, nb::bytes>>& given) {
    std::vector<std::array<Bytes, 3>> copies;
    copies.reserve(given.size());
    for (const auto& [key, signature, message] : given)
        copies.push_back({read_bytes(key), read_bytes(signature), read_bytes(message)});
    return failures_among(self.in_turn(HUGE_VAL, [copies = std::move(copies)](SqisignBulk& verifier) {
        std::vector<SqisignJob> jobs;
        jobs.reserve(copies.size());
        for (const auto& [key, signature, message] : copies)
            jobs.push_back(sqisign_job(key, signature, message));
        return verifier.statuses(jobs);
    }));
}

void bind_sqisign(nb::module_& module) {
    using Self = Guarded<Sqisign>;
    nb::class_<Self>(module, "Sqisign")
        .def("sizes",
             [](const Self& self) {
                 return nb::make_tuple(self->sizes().public_key, self->sizes().signature);
             })
        .def("verify", [](const Self& self, const nb::bytes& key, const nb::bytes& signature,
                          const nb::bytes& message) {
            const std::array parts{read_bytes(key), read_bytes(signature), read_bytes(message)};
            return self.in_turn(4 * walk_products, [parts](Sqisign& verifier) {
                return verifier.verify(sqisign_job(parts[0], parts[1], parts[2]));
            });
        });
    module.def("make_sqisign", [](const FieldObject& field, unsigned threads) {
        return Self::create(field, [=](const Field& f) { return Sqisign(f, {.threads = threads}); });
    });
    nb::class_<Guarded<SqisignBulk>>(module, "SqisignBulk").def("verify", verify_in_bulk);
    module.def("make_sqisign_bulk", [](const FieldObject& field, unsigned threads) {
        return Guarded<SqisignBulk>::create(
            field, [=](const Field& f) { return SqisignBulk(f, {.threads = threads}); });
    });
}

// The coefficients of the codomain, and the images. Points of a product come as their halves, in one list.
nb::tuple walk_surface(const Guarded<SurfaceChain>& self, const nb::list& domain, const nb::list& kernel,
                       std::uint32_t n, std::uint32_t extra, const nb::list& halves) {
    const FieldObject& field = self.field();
    const std::size_t size = core::point_limbs(*field);
    const std::size_t count = halves.size() / 2;
    Limbs curves = field.read_curve(domain[0]);
    std::ranges::copy(field.read_curve(domain[1]), std::back_inserter(curves));
    const auto work = [=, generators = field.read_full_points(kernel, 4),
                       points = field.read_full_points(halves, 2 * count)](SurfaceChain& chain) {
        const auto full = [](const Limbs& limbs) {
            return reinterpret_cast<const isoforge_full_point*>(limbs.data());
        };
        std::pair results(curves, Limbs(2 * count * size));
        auto* const product = reinterpret_cast<isoforge_curve*>(results.first.data());
        throw_if_failed(
            isoforge_surface_chain_walk(chain, reinterpret_cast<isoforge_point*>(results.second.data()),
                                        full(points), count, full(generators), n, extra, product));
        isoforge_surface_chain_codomain(chain, product);
        return results;
    };
    const auto [codomain, images] = self.in_turn(walk_products * (4 + count), work);
    return nb::make_tuple(field.write_curve(codomain.data()), field.write_curve(&codomain[size]),
                          field.write_points(images));
}

}  // namespace

void bind_protocols(nb::module_& module) {
    bind_csidh(module);
    bind_sidh(module);
    bind_sqisign(module);
    nb::class_<Guarded<SurfaceChain>>(module, "SurfaceChain").def("walk", walk_surface);
    module.def("make_surface_chain", [](const FieldObject& field, std::uint32_t steps, unsigned threads) {
        return Guarded<SurfaceChain>::create(
            field, [=](const Field& f) { return SurfaceChain(f, steps, {.threads = threads}); });
    });
}

}  // namespace isoforge::python
