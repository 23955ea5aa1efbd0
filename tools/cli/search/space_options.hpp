#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/finder/moduli/ranking.hpp"
#include "host/finder/search/positions.hpp"
#include "tools/cli/support/options.hpp"

namespace isoforge::cli {

// An option of the form LO:HI, both ends included, or of one number. Refuses a reversed range.
void declare_range(Options& options, const std::string& name, std::optional<moduli::Range>& target,
                   unsigned most, const std::string& help);

// --word.
void declare_word(Options& options, unsigned& word_bits);

// --multiple-of and --shard.
void declare_multiple_of(Options& options, std::optional<Integer>& factor);
void declare_shard(Options& options, search::Shard& shard);

// --spare-bits. Call check_spare_bits() once the word size is known.
void declare_spare_bits(Options& options, moduli::Filters& filters);
void check_spare_bits(const moduli::Filters& filters);

// --smooth, --primes, --bits, --word and --multiple-of.
class SpaceOptions {
public:
    void declare(Options& options);

    // Whether any option but --word was given.
    bool given() const { return smooth_ || !primes_.empty() || bits_ || multiple_of_; }

    // Throws InputError if the options do not make a space.
    search::Space space() const;

    // The space that holds the 765-bit prime of Bos and Friedberger.
    search::Space built_in() const;

private:
    std::optional<std::uint32_t> smooth_;
    std::vector<std::uint32_t> primes_;
    std::optional<moduli::Range> bits_;
    unsigned word_bits_ = moduli::default_word_bits;
    std::optional<Integer> multiple_of_;
};

}  // namespace isoforge::cli
