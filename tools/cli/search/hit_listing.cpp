#include "tools/cli/search/hit_listing.hpp"

#include <fmt/format.h>

#include "host/library/parallel/loops.hpp"
#include "tools/cli/search/report.hpp"
#include "tools/cli/support/output_file.hpp"
#include "tools/cli/support/signals.hpp"

namespace isoforge::cli {
namespace {

constexpr std::size_t hits_shown = 20;

std::string hits_title(unsigned word_bits) { return fmt::format("Hits, for {}-bit words", word_bits); }

void print_hit_table(const search::Space& space, const search::HitSpool& hits) {
    const std::size_t shown = hits.size() <= hits_shown ? hits.size() : hits_shown / 4;
    Table table(
        shown == hits.size()
            ? hits_title(space.word_bits)
            : fmt::format("The first {} of {} hits (--json or --csv prints them all)", shown, hits.size()),
        {{"m", "m"}, {"bits", "bits"}, {"zero_words", "zero words"}});
    for (const search::Exponents& hit : hits.first(shown)) {
        const Integer m = space.value(hit);
        table.add({Factors::of(space.primes, hit).to_string(), bit_length(m),
                   positions_cell(search::zero_words(m, space.word_bits))});
    }
    table.print(Format::text);
}

// There may be millions, and a Json object or a row of cells would take most of their time. Nothing here
// needs quoting.
std::string hit_line(const HitListing& listing, const search::Exponents& exponents) {
    const Factors hit = Factors::of(listing.space.primes, exponents);
    if (listing.format == Format::text) return fmt::format("m = {}\n", hit.to_string());
    const unsigned word_bits = listing.space.word_bits;
    const Integer m = listing.space.value(exponents);
    const std::vector<unsigned> zeros = search::zero_words(m, word_bits);
    if (listing.format == Format::csv) {
        return fmt::format("{},{},{},{},{}{}\n", to_hex(m), hit.to_string(), bit_length(m),
                           fmt::join(zeros, " "), word_bits, listing.is_complete ? "" : ",false");
    }
    std::string factors;
    for (const auto [prime, exponent] : hit.powers)
        factors += fmt::format(R"({}"{}":{})", factors.empty() ? "" : ",", prime, exponent);
    return fmt::format(R"({{"m":"{}","factors":{{{}}},"bits":{},"zero_words":[{}],"word":{}}}{})", to_hex(m),
                       factors, bit_length(m), fmt::join(zeros, ","), word_bits, '\n');
}

}  // namespace

void HitListing::print_header() const {
    if (format == Format::text) fmt::print("{}\n", hits_title(space.word_bits));
    if (format == Format::csv)
        fmt::print("m,factors,bits,zero_words,word{}\n", is_complete ? "" : ",complete");
}

void HitListing::print_hit(const search::Exponents& hit) const { fmt::print("{}", hit_line(*this, hit)); }

void HitListing::print_all(search::HitSpool& hits, unsigned threads, double seconds_left) const {
    if (format == Format::text) {
        if (hits.size() == 0) return fmt::print("No hits.\n");
        print_hit_table(space, hits);
        moduli::Ranking ranking(filters(), default_top);
        return print_ranking(ranking, hits, threads, seconds_left);
    }

    print_header();
    hits.put_in_order();
    constexpr std::size_t hits_a_text = 128;
    std::vector<std::string> texts(std::max(128U, threads));
    for (std::size_t first = 0; first < hits.size(); first += texts.size() * hits_a_text) {
        core::for_each_index(texts.size(), threads, [&](std::size_t index, unsigned /*thread*/) {
            const std::size_t start = first + index * hits_a_text;
            texts[index].clear();
            for (std::size_t i = start; i < std::min(start + hits_a_text, hits.size()); ++i)
                texts[index] += hit_line(*this, hits.at(i));
        });
        for (const std::string& text : texts) std::fwrite(text.data(), 1, text.size(), stdout);
        flush_results();
    }
}

moduli::Filters HitListing::filters() const {
    moduli::Filters filters;
    filters.word_bits = space.word_bits;
    if (two_power) filters.two_power = {*two_power, *two_power};
    return filters;
}

void HitListing::print_ranking(moduli::Ranking& ranking, const search::HitSpool& hits, unsigned threads,
                               double seconds_left) const {
    constexpr double testing_grace = 0.4;
    constexpr double proving_grace = 0.7;
    flush_results();
    const StopOnSignal signals;
    const driver::Alarm testing(StopOnSignal::flag(), seconds_left, testing_grace);
    const driver::Alarm proving(StopOnSignal::flag(), seconds_left, proving_grace);

    // In a scattered order the ranking fills with good primes early, however the hits are sorted.
    constexpr unsigned __int128 scatter = 0x1fffffffffffffff;  // prime, so coprime to any number of hits
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> ranked = 0;
    core::on_threads(threads, [&](unsigned /*thread*/, unsigned /*granted*/) {
        for (std::size_t i = next++; i < hits.size() && !testing.flag(); i = next++) {
            ranking.add(Factors::of(space.primes, hits.at(i * scatter % hits.size())), testing.flag());
            ranked += testing.flag() ? 0 : 1;
        }
    });
    const std::vector<moduli::Shape> best = ranking.proved(threads, proving.flag());
    if (!best.empty() || ranked == hits.size()) print_moduli(best, format);
    if (ranked == hits.size()) return;
    fmt::print(
        "The best moduli may be missing from this partial ranking: there was no time for {} of the hits. "
        "`isoforge moduli` ranks them all.\n",
        hits.size() - ranked);
}

}  // namespace isoforge::cli
