// These work on CPython's own digits. Its conversions go byte by byte, and three of them take several times
// as long as a field product.
#include "tools/python/binding/integers.hpp"

#include <algorithm>
#include <bit>

namespace isoforge::python {
namespace {

using core::Limb;
constexpr unsigned digit_bits = PyLong_SHIFT;

struct Digits {
    std::span<digit> magnitude;  // lowest first, with no zero at the top
    bool negative;
};

Digits digits_of(nb::handle integer) {
    auto* const n = reinterpret_cast<PyLongObject*>(integer.ptr());
#if PY_VERSION_HEX >= 0x030c0000
    const std::uintptr_t tag = n->long_value.lv_tag;
    return {{n->long_value.ob_digit, tag >> _PyLong_NON_SIZE_BITS}, (tag & _PyLong_SIGN_MASK) == 2};
#else
    return {{n->ob_digit, static_cast<std::size_t>(std::abs(Py_SIZE(n)))}, Py_SIZE(n) < 0};
#endif
}

nb::object checked(PyObject* result) {
    if (result == nullptr) nb::raise_python_error();
    return nb::steal(result);
}

// The positive integer whose digits fill(digits) writes.
template <class Fill>
nb::object make_integer(std::size_t count, const Fill& fill) {
#if PY_VERSION_HEX >= 0x030e0000
    void* digits = nullptr;
    PyLongWriter* const writer = PyLongWriter_Create(0, count, &digits);
    if (writer == nullptr) nb::raise_python_error();
    fill(std::span(static_cast<digit*>(digits), count));
    return checked(PyLongWriter_Finish(writer));
#else
    nb::object integer = checked(reinterpret_cast<PyObject*>(_PyLong_New(count)));
    fill(digits_of(integer).magnitude);
    return integer;
#endif
}

nb::object index(nb::handle value) {
    return PyLong_Check(value.ptr()) ? nb::borrow(value) : checked(PyNumber_Index(value.ptr()));
}

// 32 digits are exactly 15 limbs. Within such a block, unrolled, every shift is a constant.
constexpr std::size_t block_digits = 32;
constexpr std::size_t block_limbs = 15;
static_assert(block_digits * digit_bits == block_limbs * 64);

// Returns whether the number fits.
bool pack(std::span<Limb> limbs, std::span<const digit> digits) {
    Limb* out = limbs.data();
    Limb* const end = out + limbs.size();
    const auto finish = [&](Limb pending) {
        if (out == end) return pending == 0;
        *out++ = pending;
        while (out != end) *out++ = 0;
        return true;
    };
    for (;; digits = digits.subspan(block_digits)) {
        Limb pending = 0;
#pragma GCC unroll 32
        for (std::size_t i = 0; i < block_digits; ++i) {
            if (i == digits.size()) return finish(pending);
            const unsigned shift = i * digit_bits % 64;
            pending |= Limb{digits[i]} << shift;
            if (shift + digit_bits < 64) continue;
            if (out == end) return false;
            *out++ = pending;
            pending = Limb{digits[i]} >> (64 - shift);
        }
    }
}

// The digits are just enough for the number.
void unpack(std::span<digit> digits, std::span<const Limb> limbs) {
    for (;; digits = digits.subspan(block_digits), limbs = limbs.subspan(block_limbs)) {
#pragma GCC unroll 32
        for (std::size_t i = 0; i < block_digits; ++i) {
            const std::size_t at = i * digit_bits / 64;
            const unsigned shift = i * digit_bits % 64;
            Limb bits = limbs[at] >> shift;
            if (shift + digit_bits > 64 && at + 1 < limbs.size()) bits |= limbs[at + 1] << (64 - shift);
            digits[i] = bits & PyLong_MASK;
            if (i + 1 == digits.size()) return;
        }
    }
}

}  // namespace

Integer to_integer(nb::handle value) {
    const nb::object integer = index(value);
    const auto [digits, negative] = digits_of(integer);
    Integer n;
    mpz_import(n.get_mpz_t(), digits.size(), -1, sizeof(digit), 0, 8 * sizeof(digit) - digit_bits,
               digits.data());
    if (negative) n = -n;
    return n;
}

nb::object from_integer(const Integer& n) {
    const nb::object magnitude = from_limbs(limbs_of(n));
    return n < 0 ? -magnitude : magnitude;
}

void to_residue(Limb* residue, nb::handle value, std::span<const Limb> p) {
    const nb::object integer = index(value);
    const auto [digits, negative] = digits_of(integer);
    const std::span limbs(residue, p.size());
    if (!negative && pack(limbs, digits) && mpn_cmp(residue, p.data(), p.size()) < 0) return;

    Integer n = to_integer(integer);
    mpz_t modulus;
    mpz_mod(n.get_mpz_t(), n.get_mpz_t(), mpz_roinit_n(modulus, p.data(), p.size()));
    std::fill(std::ranges::copy(limbs_of(n), limbs.begin()).out, limbs.end(), 0);
}

nb::object from_limbs(std::span<const Limb> limbs) {
    while (!limbs.empty() && limbs.back() == 0) limbs = limbs.first(limbs.size() - 1);
    if (limbs.size() <= 1) return checked(PyLong_FromUnsignedLongLong(limbs.empty() ? 0 : limbs.front()));
    const std::size_t bits = 64 * limbs.size() - std::countl_zero(limbs.back());
    return make_integer((bits + digit_bits - 1) / digit_bits,
                        [&](std::span<digit> digits) { unpack(digits, limbs); });
}

std::vector<std::uint8_t> bytes_of(const Integer& n) {
    std::vector<std::uint8_t> bytes(mpz_sizeinbase(n.get_mpz_t(), 256));
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, n.get_mpz_t());
    return bytes;
}

}  // namespace isoforge::python
