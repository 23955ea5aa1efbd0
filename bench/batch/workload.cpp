#include "bench/batch/workload.hpp"

#include <cstring>
#include <stdexcept>

#include "bench/batch/word_products.hpp"

namespace isoforge::bench::bulk {

// The plain arithmetic that gives the expected results.
class Workload::Gmp {
public:
    explicit Gmp(const Workload& work)
        : work_(work), p_(work.p_), is_quadratic_(work.field().degree() == 2) {}

    // On the first `count` elements. r is not a.
    void run(std::vector<Value>& r, const std::vector<Value>& a, std::size_t count) {
        if (work_.operation_ == ISOFORGE_OPERATION_INVERT) return invert(r, a, count);
        for (std::size_t i = 0; i < count; ++i) {
            switch (work_.operation_) {
                case ISOFORGE_OPERATION_MUL: multiply(r[i], a[i], work_.b_[i]); break;
                case ISOFORGE_OPERATION_SQR: multiply(r[i], a[i], a[i]); break;
                case ISOFORGE_OPERATION_SCALE: multiply(r[i], a[i], work_.b_.front()); break;
                case ISOFORGE_OPERATION_POW_VARTIME: raise(r[i], a[i]); break;
                default:
                    sum(r[i].real, a[i].real, work_.b_[i].real);
                    if (is_quadratic_) sum(r[i].imaginary, a[i].imaginary, work_.b_[i].imaginary);
            }
        }
    }

private:
    void reduce(Integer& r, const Integer& a) const { mpz_mod(r.get_mpz_t(), a.get_mpz_t(), p_.get_mpz_t()); }

    void sum(Integer& r, const Integer& a, const Integer& b) const {
        if (work_.operation_ == ISOFORGE_OPERATION_ADD) {
            r = a + b;
            if (r >= p_) r -= p_;
        } else {
            r = a - b;
            if (r < 0) r += p_;
        }
    }

    void multiply(Value& r, const Value& a, const Value& b) {
        auto& [reals, imaginaries, left, right] = temporaries_;
        reals = a.real * b.real;
        if (is_quadratic_) {
            imaginaries = a.imaginary * b.imaginary;
            left = a.real + a.imaginary;
            right = b.real + b.imaginary;
            left *= right;
            left -= reals;
            reduce(r.imaginary, left -= imaginaries);
            reals -= imaginaries;
        }
        reduce(r.real, reals);
    }

    void raise(Value& r, const Value& a) {
        const mpz_srcptr exponent = work_.exponent_.get_mpz_t();
        if (!is_quadratic_) return mpz_powm(r.real.get_mpz_t(), a.real.get_mpz_t(), exponent, p_.get_mpz_t());
        r = {1, 0};
        for (unsigned bit = bit_length(work_.exponent_); bit-- > 0;) {
            multiply(r, r, r);
            if (mpz_tstbit(exponent, bit) != 0) multiply(r, r, a);
        }
    }

    // Montgomery's trick. No input is zero.
    void invert(std::vector<Value>& r, const std::vector<Value>& a, std::size_t count) {
        r[0] = a[0];
        for (std::size_t i = 1; i < count; ++i) multiply(r[i], r[i - 1], a[i]);
        Value inverse{r[count - 1].real, -r[count - 1].imaginary};
        Value scale{inverse.real * inverse.real + inverse.imaginary * inverse.imaginary, 0};
        mpz_invert(scale.real.get_mpz_t(), scale.real.get_mpz_t(), p_.get_mpz_t());
        multiply(inverse, inverse, scale);
        for (std::size_t i = count - 1; i > 0; --i) {
            multiply(r[i], inverse, r[i - 1]);
            multiply(inverse, inverse, a[i]);
        }
        r[0] = inverse;
    }

    const Workload& work_;
    const Integer& p_;
    bool is_quadratic_;
    Integer temporaries_[4];
};

Bytes bytes_of(const Integer& n, std::size_t length) {
    Bytes bytes(length);
    mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, n.get_mpz_t());
    return bytes;
}

Workload::Workload(std::shared_ptr<const core::Field> field, isoforge_operation operation, Integer exponent)
    : field_(std::move(field)), operation_(operation), exponent_(std::move(exponent)) {
    p_ = integer_of(field_->modulus());
    gmp_randclass random(gmp_randinit_default);
    for (std::size_t i = 0; i < 2 * period; ++i) {
        const Integer real = random.get_z_range(p_ - 1) + 1;
        (i < period ? a_ : b_).push_back({real, field_->degree() == 2 ? random.get_z_range(p_) : Integer(0)});
    }
}

Bytes Workload::b(std::size_t elements) const {
    if (operation_ == ISOFORGE_OPERATION_POW_VARTIME)
        return bytes_of(exponent_, (bit_length(exponent_) + 7) / 8);
    return encode(b_, is_binary() ? elements : operation_ == ISOFORGE_OPERATION_SCALE ? 1 : 0);
}

Bytes Workload::expected(unsigned repeats) const {
    std::vector<Value> values = a_;
    std::vector<Value> next(period);
    for (Gmp gmp(*this); repeats-- > 0; values.swap(next)) gmp.run(next, values, period);
    return encode(values, period);
}

void Workload::check(std::span<const std::uint8_t> results, const Bytes& expected, const std::string& who) {
    for (std::size_t at = 0; at < results.size(); at += expected.size()) {
        if (std::memcmp(&results[at], expected.data(), std::min(expected.size(), results.size() - at)) != 0) {
            throw std::runtime_error(who + " disagrees with GMP");
        }
    }
}

double Workload::word_products(double product, double square, double reduction) const {
    const auto [multiplication, squaring] = WordProducts(field_->degree(), product, square, reduction);
    switch (operation_) {
        case ISOFORGE_OPERATION_MUL:
        case ISOFORGE_OPERATION_SCALE: return multiplication;
        case ISOFORGE_OPERATION_SQR: return squaring;
        case ISOFORGE_OPERATION_POW_VARTIME: return squaring * (std::max(bit_length(exponent_), 1U) - 1);
        case ISOFORGE_OPERATION_INVERT: return 3 * multiplication;
        default: return 0;
    }
}

Bytes Workload::encode(const std::vector<Value>& values, std::size_t elements) const {
    const std::size_t size = field_->encoded_size();
    const std::size_t part = size / field_->degree();
    Bytes bytes(elements * size);
    for (std::size_t i = 0; i < std::min(elements, period); ++i) {
        std::ranges::copy(bytes_of(values[i].real + (values[i].imaginary << 8 * part), size),
                          &bytes[i * size]);
    }
    for (std::size_t at = period * size; at < bytes.size(); at += period * size) {
        std::memcpy(&bytes[at], bytes.data(), std::min(period * size, bytes.size() - at));
    }
    return bytes;
}

}  // namespace isoforge::bench::bulk
