#pragma once

#include <map>

#include "host/library/protocols/csidh/key_space.hpp"
#include "host/library/protocols/csidh/parameters.hpp"
#include "host/library/protocols/csidh/strategy.hpp"

namespace isoforge::csidh {

// What the parts of an action cost. A walk is planned by counts, so that it starts at once and is the same
// everywhere, and a key space by measurements.
class ActionCosts {
public:
    // In products.
    static ActionCosts counted(const Parameters& parameters);
    // In seconds, on one thread of this machine.
    static ActionCosts measured(const Parameters& parameters, isoforge_method method);

    [[nodiscard]] RoundCosts round(bool is_constant_time, unsigned threads = 1) const;
    // Of a step for one of the primes of a batch.
    [[nodiscard]] PrimeCosts step(const PrimeBatch& batch) const;
    [[nodiscard]] double kernel_and_codomain(const PrimeBatch& batch) const { return isogeny(batch).start; }

private:
    struct IsogenyCosts {
        double start;  // the kernel and the codomain
        double push;
    };

    explicit ActionCosts(const Parameters& parameters) : parameters_(parameters) {}

    [[nodiscard]] IsogenyCosts isogeny(const PrimeBatch& batch) const;

    const Parameters& parameters_;
    double addition_ = 0;
    double square_test_ = 0;
    IsogenyCosts masked_point_{};
    std::map<double, IsogenyCosts> by_degree_;  // from 3 to past the largest prime
};

}  // namespace isoforge::csidh
