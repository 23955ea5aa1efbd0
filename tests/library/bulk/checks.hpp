// What programs must do on every back end. The scalar library gives the answers.
#pragma once

#include <isoforge/csidh_bulk.hpp>
#include <isoforge/program.hpp>

#include "tests/library/batch/checks.hpp"

namespace isoforge::test {

// Every operator, in a loop that carries values.
void check_operators(const Target& target, const Reference& reference, std::size_t jobs);
void check_roots(const Target& target, const Reference& reference, std::size_t jobs);
void check_vector_copies(const Target& target, const Reference& reference, std::size_t elements);
void check_ladders(const Target& target, const Reference& reference, std::size_t bits, std::size_t jobs);
// On supersingular curves over Fp2. The degree divides p + 1. Some kernels have a wrong order.
void check_chains(const Target& target, const std::string& prime, const std::string& degree,
                  std::size_t jobs);
// Actions and validations, some of them with a bad key or secret.
void check_csidh(const Target& target, const std::string& prime, const CsidhOptions& options,
                 const CsidhSpace& space, std::size_t jobs);
void check_failing_jobs(std::span<const Batch> batches, const Reference& reference, std::size_t jobs);

}  // namespace isoforge::test
