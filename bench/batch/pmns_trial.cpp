// Chains of PMNS products on a GPU. The host converts to and from the representation, outside the timing.
#include "bench/batch/trials.hpp"

#ifdef ISOFORGE_HAS_CUDA
#include "cuda/batch/probes/probes.hpp"
#include "cuda/runtime/buffer.hpp"
#include "cuda/runtime/devices.hpp"

namespace isoforge::bench::bulk {
namespace {

using gpu::pmns_words;
using gpu::Word;

constexpr unsigned coefficient_bits = gpu::word_bits * pmns_words;

Word word_of(const Integer& n, int index) {
    return static_cast<Word>(core::bits_from(limbs_of(n), gpu::word_bits * index));
}

class PmnsChain {
public:
    PmnsChain(const Workload& work, const GpuPmns& basis, std::size_t elements, unsigned links)
        : work_(work),
          basis_(basis),
          geometry_{basis.coefficients * pmns_words, 1},
          elements_(elements),
          tiles_((elements - 1) / gpu::warp_threads + 1),
          a_(upload(work.a(Workload::period))),
          b_(upload(work.b(Workload::period))),
          r_(a_.size()),
          job_{{},     r_.data(), a_.data(),
               tiles_, 1,         {{b_.data(), core::Action::multiply, core::matching_element, links}}} {
        const Integer constants[] = {basis.g, basis.g / basis.e, basis.g * basis.g / basis.e};
        for (int i = 0; i < 3 * pmns_words; ++i)
            job_.modulus.words[i] = word_of(constants[i / pmns_words], i % pmns_words);
    }

    void run() {
        void* argument = &job_;
        ISOFORGE_CUDA_CHECK(cudaLaunchKernel(basis_.kernel, gpu::blocks_for(tiles_), gpu::block_threads,
                                             &argument, 0, nullptr));
        ISOFORGE_CUDA_CHECK(cudaDeviceSynchronize());
    }

    // Equal inputs give equal coefficients, so only the first period needs converting.
    Bytes results() const {
        std::vector<Word> words(r_.size());
        ISOFORGE_CUDA_CHECK(
            cudaMemcpy(words.data(), r_.data(), sizeof(Word) * words.size(), cudaMemcpyDefault));
        Integer unscale = Integer(1) << coefficient_bits;
        mpz_invert(unscale.get_mpz_t(), unscale.get_mpz_t(), work_.p().get_mpz_t());
        Bytes bytes;
        for (std::size_t i = 0; i < std::min(elements_, Workload::period); ++i) {
            Integer value = 0;
            for (int w = 0; w < geometry_.words; ++w) {
                value += (words[place(i, w)] * power(basis_.g, w / pmns_words))
                         << gpu::word_bits * (w % pmns_words);
            }
            std::ranges::copy(bytes_of(value * unscale % work_.p(), work_.field().encoded_size()),
                              std::back_inserter(bytes));
        }
        each_word([&](std::size_t i, int w) {
            if (words[place(i, w)] != words[place(i % Workload::period, w)]) {
                throw std::runtime_error("the PMNS kernel gave two results for one input");
            }
        });
        return bytes;
    }

private:
    std::size_t place(std::size_t element, int word) const {
        return element / gpu::warp_threads * geometry_.tile_words() +
               geometry_.position(static_cast<int>(element % gpu::warp_threads), word);
    }

    template <class Visit>
    void each_word(const Visit& visit) const {
        for (std::size_t i = 0; i < tiles_ * gpu::warp_threads; ++i) {
            for (int w = 0; w < geometry_.words; ++w) visit(i, w);
        }
    }

    // The coefficients are the digits, in radix g, of the value times 2^coefficient_bits.
    gpu::DeviceBuffer<Word> upload(const Bytes& values) const {
        const std::size_t size = work_.field().encoded_size();
        std::vector<Word> digits;
        for (std::size_t at = 0; at < values.size(); at += size) {
            Integer rest;
            mpz_import(rest.get_mpz_t(), size, -1, 1, 0, 0, &values[at]);
            rest = (rest << coefficient_bits) % work_.p();
            for (int i = 0; i < basis_.coefficients; ++i, rest /= basis_.g) {
                for (int w = 0; w < pmns_words; ++w) digits.push_back(word_of(rest % basis_.g, w));
            }
        }
        std::vector<Word> words(tiles_ * geometry_.tile_words());
        each_word([&](std::size_t i, int w) {
            words[place(i, w)] = digits[i % Workload::period * geometry_.words + w];
        });
        gpu::DeviceBuffer<Word> buffer(words.size());
        ISOFORGE_CUDA_CHECK(
            cudaMemcpy(buffer.data(), words.data(), sizeof(Word) * words.size(), cudaMemcpyDefault));
        return buffer;
    }

    const Workload& work_;
    GpuPmns basis_;
    gpu::Geometry geometry_;
    std::size_t elements_;
    std::size_t tiles_;
    gpu::DeviceBuffer<Word> a_;
    gpu::DeviceBuffer<Word> b_;
    gpu::DeviceBuffer<Word> r_;
    gpu::KernelJob job_;
};

}  // namespace

std::optional<GpuPmns> gpu_pmns_of(const Workload& work) {
    if (work.operation() != ISOFORGE_OPERATION_MUL || work.field().degree() != 1) return std::nullopt;
    // n^2 products of coefficients, n by the four nonzero words of g, and 11 word products for the first
    // quotient.
    const auto word_products = [](int n) { return (n * n * pmns_words + n * 4) * pmns_words + 11.0; };
    for (const GpuPmns& basis :
         {GpuPmns{"PMNS, 3 x 6 words", power(3, 53) << 84, 4, 3, word_products(3), gpu::pmns_p503_kernel()},
          GpuPmns{"PMNS, 4 x 6 words", power(3, 59) << 91, 8, 4, word_products(4),
                  gpu::pmns_p736_kernel()}}) {
        if (power(basis.g, basis.coefficients) / basis.e - 1 == work.p()) return basis;
    }
    return std::nullopt;
}

Trial pmns_chain_trial(const Workload& work, const GpuPmns& basis, int ordinal, std::size_t elements,
                       unsigned links) {
    const auto scope = std::make_shared<gpu::DeviceScope>(ordinal);
    const auto chain = std::make_shared<PmnsChain>(work, basis, elements, links);
    return {[scope, chain] { chain->run(); }, [chain] { return chain->results(); }};
}

}  // namespace isoforge::bench::bulk

#else
namespace isoforge::bench::bulk {

std::optional<GpuPmns> gpu_pmns_of(const Workload& /*work*/) { return std::nullopt; }
Trial pmns_chain_trial(const Workload&, const GpuPmns&, int, std::size_t, unsigned) { return {}; }

}  // namespace isoforge::bench::bulk
#endif
