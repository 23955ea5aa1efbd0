// Runs the ladders and the steps over an arithmetic, with other values and scalars in each of its places.
#pragma once

#include <map>
#include <random>
#include <string>

#include "host/library/builder/program_arithmetic.hpp"
#include "host/library/bulk/runner.hpp"
#include "host/library/chain/formulas.hpp"
#include "host/library/curve/curve.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {

using Encoded = std::vector<std::uint8_t>;
using Results = std::map<std::string, Encoded>;

// A Memory has an `arithmetic`, gives rows of elements by allocate(count), and can load() and store() one.
struct FieldMemory {
    const core::Field& arithmetic;
    std::deque<std::vector<core::Limb>> rows = {};

    core::Limb* allocate(std::size_t count) { return rows.emplace_back(count * arithmetic.limbs()).data(); }
    void load(core::Limb* r, const Encoded& bytes) const { REQUIRE(arithmetic.decode(r, bytes.data()) != 0); }
    void store(Encoded& bytes, const core::Limb* a) const { arithmetic.encode(bytes.data(), a); }
};

// What is loaded and stored becomes a program's columns, which hold their values after finish().
struct JobMemory {
    // The scalars below are masks, which no counter can choose among.
    struct Unrolled : core::ProgramArithmetic {
        using ProgramArithmetic::ProgramArithmetic;
        void loop() = delete;
    };

    core::Batch& batch;
    core::ProgramBuilder builder{batch.field()};
    Unrolled arithmetic{builder};
    std::deque<std::vector<core::Place>> rows = {};
    std::deque<Encoded> loaded = {};
    std::vector<isoforge_input> inputs = {};
    std::vector<isoforge_output> outputs = {};

    core::Place* allocate(std::size_t count) {
        std::ranges::generate(rows.emplace_back(count), [&] { return *arithmetic.element(); });
        return rows.back().data();
    }
    void load(core::Place* r, const Encoded& bytes) {
        builder.input(*r);
        inputs.push_back({nullptr, loaded.emplace_back(bytes).data(), bytes.size()});
    }
    void store(Encoded& bytes, const core::Place* a) {
        builder.output(*a);
        outputs.push_back({nullptr, bytes.data(), bytes.size()});
    }
    void finish() {
        const std::size_t jobs = inputs.front().length / batch.field().encoded_size();
        run_program(builder.finish(), std::array{&batch}, {outputs, inputs, nullptr, jobs});
    }
};

// The places are those from `first` on. P is infinity in place 1, and (0, 0) in place 2. The formulas are
// polynomials, so arithmetics must agree on any values, and the kernels need no order.
template <class Memory>
Results run_formulas(Memory& memory, const core::Field& field, std::size_t first, std::size_t places) {
    using namespace core;
    const auto& f = memory.arithmetic;
    using A = std::remove_cvref_t<decltype(f)>;
    static_assert(MaskedArithmetic<A>);
    const std::size_t size = field.encoded_size();

    std::vector<std::mt19937> randoms;
    for (std::size_t place = first; place < first + places; ++place) randoms.emplace_back(place);
    const auto input = [&](const auto& is_zero_in) {
        Encoded bytes(places * size);
        for (std::size_t i = 0; i < places; ++i) {
            if (is_zero_in(first + i, randoms[i])) continue;
            for (std::size_t at = 0; at < size; at += size / field.degree()) {
                std::generate_n(&bytes[i * size + at], size / field.degree() - 1, std::ref(randoms[i]));
            }
        }
        ElementOut<A> const element = memory.allocate(1);
        memory.load(element, bytes);
        return element;
    };
    const auto any = [&](std::size_t zero_place = SIZE_MAX) {
        return input([=](std::size_t place, std::mt19937&) { return place == zero_place; });
    };

    struct Scalars {
        std::size_t bits;
        std::vector<typename A::Condition> flips;
        [[nodiscard]] typename A::Condition flip(std::size_t i) const { return flips[i]; }
    };
    const auto scalars = [&] {
        Scalars k{9, {}};
        std::map<std::size_t, bool> below;
        for (std::size_t i = 0; i <= k.bits; ++i) {
            k.flips.push_back(f.is_zero(input([&](std::size_t place, std::mt19937& random) {
                const bool bit = i < k.bits && random() % 2 != 0;
                return bit != std::exchange(below[place], bit);
            })));
        }
        return k;
    };

    const In<PointView, A> p{any(2), any(1)};
    const In<PointView, A> q{any(), any()};
    const In<PointView, A> other{any(), any()};
    const In<CurveView, A> curve{any(), any()};
    const Scalars k = scalars();
    const Scalars second_k = scalars();
    const auto t = make_view<Temporaries<A, 16>>([&](std::size_t) { return memory.allocate(1); });
    const auto r = view_at<PointView>(f, memory.allocate(2));
    const auto codomain = view_at<CurveView>(f, memory.allocate(2));
    ElementOut<A> const constants = memory.allocate(6);

    Results results;
    const auto keep = [&](const std::string& name, auto pair) {
        const auto [above, below] = pair;
        memory.store(results[name + ", first"] = Encoded(places * size), above);
        memory.store(results[name + ", second"] = Encoded(places * size), below);
    };
    const auto keep_step = [&](const std::string& name, StepShape shape) {
        keep(name + " codomain", codomain);
        xeval_step(f, r, p, shape, constants, t);
        keep(name + " image", r);
    };

    xmul(f, r, p, k, curve, t);
    keep("[k]P", r);
    xmul_add(f, r, q, other, r, k, curve, t);
    keep("P + [k]Q", r);
    xmul_two(f, r, q, other, p, k, second_k, curve, t);
    keep("[a]P + [b]Q", r);
    xmul_by_chain(f, r, q, find_addition_chain(13), curve, t);
    xtpl(f, r, r, curve, t);
    keep("[39]P", r);

    xisog2(f, view_at<TwoIsogenyView>(f, constants), codomain, q, other.x);
    keep_step("degree 2", {StepShape::two, 1});
    to_edwards(f, view_at<EdwardsView>(f, constants), q);
    xisog3(f, codomain, view_at<EdwardsView>(f, constants), t);
    keep_step("degree 3", {StepShape::velu, 1});
    kps4(f, view_at<FourIsogenyView>(f, constants), q);
    xisog4(f, codomain, view_at<FourIsogenyView>(f, constants));
    keep_step("degree 4", {StepShape::four, 1});
    kps_velu(f, row_at<EdwardsView>(f, constants), {3}, q, curve, t);
    xisog_velu(f, codomain, curve, row_at<EdwardsView>(f, constants), 7, t);
    keep_step("degree 7", {StepShape::velu, 3});
    if constexpr (requires { memory.finish(); }) memory.finish();
    return results;
}

// Each place against the scalar field, whose formulas the known answers check.
template <class Memory>
void check_against_field(Memory& memory, const core::Field& field, std::size_t first, std::size_t places) {
    const Results all = run_formulas(memory, field, first, places);
    for (std::size_t i = 0; i < places; ++i) {
        FieldMemory scalar{field};
        for (const auto& [name, wanted] : run_formulas(scalar, field, first + i, 1)) {
            CAPTURE(name, first + i);
            const auto got = std::span(all.at(name)).subspan(i * wanted.size(), wanted.size());
            CHECK(Encoded(got.begin(), got.end()) == wanted);
            if (first + i > 2) CHECK(wanted != Encoded(wanted.size()));
        }
    }
}

}  // namespace isoforge::test
