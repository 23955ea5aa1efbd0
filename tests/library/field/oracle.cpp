#include "tests/library/field/oracle.hpp"

#include "host/library/field/generator.hpp"
#include "tests/support/catch.hpp"

namespace isoforge::test {
namespace {

using core::Field;
using core::Limb;

Integer integer_of(const Limb* limbs, std::size_t count) {
    Integer n;
    mpz_import(n.get_mpz_t(), count, -1, sizeof(Limb), 0, 0, limbs);
    return n;
}

// One assertion site keeps this file quick to compile.
void expect(const Oracle& oracle, const char* what, const Limbs& got, const Value& want) {
    const Value value = oracle.value(got);
    if (value == want) return;
    INFO(what << " modulo " << to_hex(oracle.p) << ", of degree " << oracle.field.degree());
    REQUIRE(value == want);
}

core::Mask mask(bool condition) { return condition ? ~core::Mask{0} : 0; }

template <class Operation>
void expect_binary(const Oracle& oracle, const char* what, const Limbs& a, const Limbs& b, const Value& want,
                   Operation operation) {
    Limbs apart(a.size());
    Limbs over_a = a;
    Limbs over_b = b;
    operation(apart.data(), a.data(), b.data());
    operation(over_a.data(), over_a.data(), b.data());
    operation(over_b.data(), a.data(), over_b.data());
    for (const Limbs& result : {apart, over_a, over_b}) expect(oracle, what, result, want);
}

void check_add_sub(const Oracle& oracle, const Limbs& a, const Limbs& b) {
    for (const bool crossed : {false, true}) {
        Limbs x = a;
        Limbs y = b;
        Limbs& sum = crossed ? y : x;
        Limbs& difference = crossed ? x : y;
        oracle.field.add_sub(sum.data(), difference.data(), x.data(), y.data());
        expect(oracle, "add_sub", sum, oracle.add(oracle.value(a), oracle.value(b)));
        expect(oracle, "add_sub", difference, oracle.sub(oracle.value(a), oracle.value(b)));
    }
}

void check_wide_operations(const Oracle& oracle, const Limbs& a, const Limbs& b) {
    const Field& f = oracle.field;
    const Value product = oracle.mul(oracle.value(a), oracle.value(b));
    const Value square = oracle.mul(oracle.value(a), oracle.value(a));
    const auto expect_reduced = [&](const char* what, const Limbs& wide, const Value& want) {
        Limbs r(f.limbs());
        f.reduce(r.data(), wide.data());
        expect(oracle, what, r, want);
    };
    Limbs w(f.wide_limbs(), 0xdead);
    Limbs v = w;
    f.mul_wide(w.data(), a.data(), b.data());
    expect_reduced("mul_wide", w, product);
    f.sqr_wide(v.data(), a.data());
    expect_reduced("sqr_wide", v, square);
    f.sub_wide(v.data(), w.data(), v.data());
    expect_reduced("sub_wide", v, oracle.sub(product, square));
    f.mul_add_wide(v.data(), a.data(), a.data());
    expect_reduced("mul_add_wide", v, product);
    f.add_wide(w.data(), w.data(), v.data());
    expect_reduced("add_wide", w, oracle.add(product, product));
}

void check_wide_capacity(const Oracle& oracle, const Limbs& a) {
    const Field& f = oracle.field;
    Limbs w(f.wide_limbs());
    Limbs r(f.limbs());
    f.mul_wide(w.data(), a.data(), a.data());
    for (std::size_t products = 1; products < Field::wide_capacity; products *= 2) {
        f.add_wide(w.data(), w.data(), w.data());
    }
    const Value want = oracle.mul(oracle.mul(oracle.value(a), oracle.value(a)), {Field::wide_capacity});
    f.reduce(r.data(), w.data());
    expect(oracle, "a full wide value", r, want);
    f.sub_wide(w.data(), Limbs(f.wide_limbs()).data(), w.data());
    f.reduce(r.data(), w.data());
    expect(oracle, "a full negative wide value", r, oracle.sub({0}, want));
}

void check_powers(Oracle& oracle) {
    const Field& f = oracle.field;
    for (const Integer& exponent : {Integer(0), Integer(1), Integer("0x10000000000000000f3a5c0007", 0)}) {
        for (const Value& a : {Value{0}, oracle.sample()}) {
            std::vector<std::uint8_t> bytes((bit_length(exponent) + 7) / 8);
            core::limbs_to_bytes(bytes, limbs_of(exponent).data());
            Limbs r = oracle.element(a);
            Limbs s = r;
            f.pow(r.data(), r.data(), bytes);
            f.pow_vartime(s.data(), s.data(), limbs_of(exponent));
            expect(oracle, "pow", r, oracle.pow(a, exponent));
            expect(oracle, "pow_vartime", s, oracle.pow(a, exponent));
        }
    }
}

void check_invert_many(Oracle& oracle) {
    const Field& f = oracle.field;
    const std::vector<Value> values{{0}, oracle.sample(), {0}, {0}, oracle.sample(), oracle.sample(), {0}};
    Limbs all;
    for (const Value& value : values) std::ranges::copy(oracle.element(value), std::back_inserter(all));
    Limbs inverses(all.size());
    f.invert_many(inverses.data(), all.data(), values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Value inverse = oracle.value(&inverses[i * f.limbs()]);
        REQUIRE((values[i] == Value{0} ? inverse == Value{0} : oracle.mul(inverse, values[i]) == Value{1}));
    }
}

void check_bytes(Oracle& oracle) {
    const Field& f = oracle.field;
    const Value a = oracle.sample();
    std::vector<std::uint8_t> bytes(f.encoded_size());
    std::vector<std::uint8_t> want(bytes.size());
    mpz_export(want.data(), nullptr, -1, 1, 0, 0, a.real.get_mpz_t());
    mpz_export(&want[want.size() / 2], nullptr, -1, 1, 0, 0, a.imaginary.get_mpz_t());
    Limbs r = oracle.element(a);
    f.encode(bytes.data(), r.data());
    REQUIRE(bytes == want);
    REQUIRE(f.decode(r.data(), bytes.data()) == mask(true));
    expect(oracle, "decode", r, a);
}

}  // namespace

Oracle::Oracle(const Field& of) : field(of), p(integer_of(of.modulus().data(), of.modulus().size())) {
    random_.seed(p);
    const Integer radix = Integer(1) << 64 * of.modulus().size();
    mpz_invert(radix_inverse_.get_mpz_t(), radix.get_mpz_t(), p.get_mpz_t());
}

Integer Oracle::residue(const Integer& n) const { return (n % p + p) % p; }

Limbs Oracle::element(const Value& value) const {
    Limbs residues(2 * field.modulus().size());
    std::ranges::copy(limbs_of(value.real), residues.data());
    std::ranges::copy(limbs_of(value.imaginary), &residues[field.modulus().size()]);
    Limbs r(field.limbs());
    field.from_residues(r.data(), residues.data());
    return r;
}

Value Oracle::value(const Limb* element) const {
    const std::size_t n = field.modulus().size();
    Limbs residues(2 * n);
    field.to_residues(residues.data(), element);
    return {integer_of(residues.data(), n), integer_of(&residues[n], n)};
}

Value Oracle::add(const Value& a, const Value& b) const {
    return {residue(a.real + b.real), residue(a.imaginary + b.imaginary)};
}

Value Oracle::sub(const Value& a, const Value& b) const { return add(a, {-b.real, -b.imaginary}); }

Value Oracle::mul(const Value& a, const Value& b) const {
    return {residue(a.real * b.real - a.imaginary * b.imaginary),
            residue(a.real * b.imaginary + a.imaginary * b.real)};
}

Value Oracle::pow(const Value& a, const Integer& exponent) const {
    Value r{1};
    for (unsigned bit = bit_length(exponent); bit-- > 0;) {
        r = mul(r, r);
        if (mpz_tstbit(exponent.get_mpz_t(), bit) != 0) r = mul(r, a);
    }
    return r;
}

bool Oracle::is_square(const Value& a) const {
    const Integer n = field.degree() == 1 ? a.real : a.real * a.real + a.imaginary * a.imaginary;
    return mpz_jacobi(n.get_mpz_t(), p.get_mpz_t()) != -1;
}

Integer Oracle::sample_part() {
    const auto below = [&](unsigned long bound) { return Integer(random_.get_z_range(bound)).get_ui(); };
    if (below(2) == 0) return random_.get_z_range(p);
    // Near zero, near p, or a run of ones that carries through whole limbs.
    const std::size_t limbs = field.modulus().size();
    Integer edge = Integer(below(5)) - 2;
    if (below(2) == 0) edge += (Integer(1) << 64 * below(limbs + 1)) - (Integer(1) << 64 * below(limbs));
    return residue(below(2) == 0 ? edge : edge * radix_inverse_);
}

Value Oracle::sample() { return {sample_part(), field.degree() == 2 ? sample_part() : 0}; }

std::vector<isoforge_kernels> kernels_here() {
    if (!core::processor_runs_generated_kernels()) return {ISOFORGE_KERNELS_PORTABLE};
    return {ISOFORGE_KERNELS_PORTABLE, ISOFORGE_KERNELS_GENERATED};
}

void check_ring_operations(const Oracle& oracle, const Limbs& a, const Limbs& b) {
    const Field& f = oracle.field;
    const Value x = oracle.value(a);
    const Value y = oracle.value(b);
    const auto check = [&](const char* what, const Value& want, auto operation) {
        expect_binary(oracle, what, a, b, want, operation);
    };
    check("add", oracle.add(x, y), [&](auto... operands) { f.add(operands...); });
    check("sub", oracle.sub(x, y), [&](auto... operands) { f.sub(operands...); });
    check("mul", oracle.mul(x, y), [&](auto... operands) { f.mul(operands...); });
    check("sqr", oracle.mul(x, x), [&](Limb* r, const Limb* u, const Limb*) { f.sqr(r, u); });
    check("negate", oracle.sub({0}, x), [&](Limb* r, const Limb* u, const Limb*) { f.negate(r, u); });
    check("halve", oracle.mul(x, {(oracle.p + 1) / 2}),
          [&](Limb* r, const Limb* u, const Limb*) { f.halve(r, u); });
    check("conjugate", oracle.sub({x.real}, {0, x.imaginary}),
          [&](Limb* r, const Limb* u, const Limb*) { f.conjugate(r, u); });
    for (const std::uint32_t factor : {0U, 3U, ~0U}) {
        check("mul_small", oracle.mul(x, {factor}),
              [&](Limb* r, const Limb* u, const Limb*) { f.mul_small(r, u, factor); });
    }
    for (const bool first : {false, true}) {
        check("select", first ? x : y, [&](auto... operands) { f.select(operands..., mask(first)); });
        Limbs u = a;
        Limbs v = b;
        f.swap_if(u.data(), v.data(), mask(first));
        REQUIRE(u == (first ? b : a));
        REQUIRE(v == (first ? a : b));
    }
    check_add_sub(oracle, a, b);
    check_wide_operations(oracle, a, b);
    REQUIRE(f.equal(a.data(), b.data()) == mask(x == y));
    REQUIRE(f.is_zero(a.data()) == mask(x == Value{0}));
    REQUIRE(f.equal(a.data(), oracle.element(x).data()) == mask(true));
}

void check_ring(const Field& f, int rounds) {
    Oracle oracle(f);
    Limbs walker = oracle.element(oracle.sample());
    for (int round = 0; round < rounds; ++round) {
        const Value value = oracle.sample();
        Limbs fresh = oracle.element(value);
        expect(oracle, "conversion", fresh, value);
        check_ring_operations(oracle, fresh, oracle.element(oracle.sample()));
        (f.*std::array{&Field::sub, &Field::mul, &Field::add}[round % 3])(walker.data(), walker.data(),
                                                                          fresh.data());
        f.negate(fresh.data(), fresh.data());  // which reaches the top of a redundant range
        check_ring_operations(oracle, fresh, round % 2 == 0 ? walker : fresh);
        if (round % 4 == 0) check_wide_capacity(oracle, fresh);
    }
}

void check_field_operations(const Oracle& oracle, const Value& a) {
    const Field& f = oracle.field;
    INFO(a << " modulo " << to_hex(oracle.p));
    Limbs r = oracle.element(a);
    REQUIRE(f.invert(r.data(), r.data()) == mask(a != Value{0}));
    REQUIRE((a == Value{0} ? oracle.value(r) == a : oracle.mul(oracle.value(r), a) == Value{1}));

    r = oracle.element(a);
    const bool is_square = oracle.is_square(a);
    REQUIRE(f.is_square(r.data()) == mask(is_square));
    REQUIRE(f.sqrt(r.data(), r.data()) == mask(is_square));
    const Value root = oracle.value(r);
    REQUIRE(oracle.mul(root, root) == (is_square ? a : Value{0}));
    REQUIRE((root.real != 0 ? root.real : root.imaginary) % 2 == 0);
}

void check_field(const Field& f, int rounds) {
    Oracle oracle(f);
    for (int round = 0; round < rounds; ++round) {
        const Value a = oracle.sample();
        check_field_operations(oracle, round % 2 == 0 ? oracle.mul(a, a) : a);
    }
    check_powers(oracle);
    check_invert_many(oracle);
    check_bytes(oracle);
}

}  // namespace isoforge::test
