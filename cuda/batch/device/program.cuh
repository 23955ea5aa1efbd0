// What the source of a compiled program is written over. One thread runs one job, and holds its values in
// registers.
#pragma once

#include "cuda/batch/device/program_job.hpp"
#include "cuda/batch/device/thread_field.cuh"
#include "cuda/batch/device/tile.cuh"

namespace isoforge::gpu {

// In the fields below, Prime has a type Field and a constant modulus(), so p is in the instructions. Values
// are always below p. Products are calls, which pass registers: one copy of each keeps the compile short, and
// a loop in the instruction cache.
template <class Prime>
struct BakedField {
    using Field = typename Prime::Field;
    using Element = typename Field::Element;
    using Wide = typename Field::Wide;
    static constexpr int degree = 1;

    ISOFORGE_DEVICE static Field field() { return Field(Prime::modulus()); }

    ISOFORGE_DEVICE static Element add(const Element& a, const Element& b) { return field().add(a, b); }
    ISOFORGE_DEVICE static Element sub(const Element& a, const Element& b) { return field().subtract(a, b); }
    __device__ __noinline__ static Element mul(Element a, Element b) {
        return field().tighten(field().multiply(a, b));
    }
    __device__ __noinline__ static Element sqr(Element a) { return field().tighten(field().square(a)); }

    ISOFORGE_DEVICE static Element reduce(const Wide& c) { return field().tighten(field().reduce(c)); }
    ISOFORGE_DEVICE static Element plain(const Element& a) { return mul(a, Element{1}); }
};

template <class Prime>
class BakedQuadratic {
    using Base = BakedField<Prime>;
    using Part = typename Base::Element;
    using Wide = typename Base::Wide;

public:
    using Element = Wide;  // the real part first
    static constexpr int degree = 2;

    ISOFORGE_DEVICE static Element add(const Element& a, const Element& b) {
        return join(Base::add(low_half(a), low_half(b)), Base::add(high_half(a), high_half(b)));
    }
    ISOFORGE_DEVICE static Element sub(const Element& a, const Element& b) {
        return join(Base::sub(low_half(a), low_half(b)), Base::sub(high_half(a), high_half(b)));
    }

    // Three products and two reductions, as in Quadratic.
    __device__ __noinline__ static Element mul(Element a, Element b) {
        const Wide shared = product(loose_sum(a), low_half(b));
        const Part real = reduce(Base::field().subtract_wide(shared, product(high_half(a), loose_sum(b))));
        const Part gap = Base::sub(low_half(b), high_half(b));
        return join(real, reduce(Base::field().subtract_wide(shared, product(low_half(a), gap))));
    }

    __device__ __noinline__ static Element sqr(Element a) {
        const Part real = reduce(product(loose_sum(a), Base::sub(low_half(a), high_half(a))));
        return join(real, reduce(product(loose_sum(join(low_half(a), low_half(a))), high_half(a))));
    }

    ISOFORGE_DEVICE static Element plain(const Element& a) { return mul(a, Element{1}); }

private:
    // Above this, five copies of a product would not fit the instruction cache.
    static constexpr bool is_narrow = Part::word_count <= 12;

    __device__ __noinline__ static Wide called_product(Part a, Part b) {
        return Base::field().multiply_wide(a, b);
    }
    __device__ __noinline__ static Part called_reduce(Wide c) { return Base::reduce(c); }

    ISOFORGE_DEVICE static Wide product(const Part& a, const Part& b) {
        if constexpr (is_narrow) return Base::field().multiply_wide(a, b);
        return called_product(a, b);
    }
    ISOFORGE_DEVICE static Part reduce(const Wide& c) {
        if constexpr (is_narrow) return Base::reduce(c);
        return called_reduce(c);
    }

    ISOFORGE_DEVICE static Part loose_sum(const Element& a) {
        Part sum = low_half(a);
        if constexpr (!Base::Field::has_spare_bit) return Base::add(sum, high_half(a));
        add_to(sum, high_half(a));
        return sum;
    }
};

// One job of a program that has so many cells, and so many words of scalars and of flags. A mask is all ones
// or zero.
template <class Field, int cells, int scalar_words, int flag_words>
class ProgramThread : public Field {
public:
    using Element = typename Field::Element;

    ISOFORGE_DEVICE explicit ProgramThread(const ProgramJob& job) : job_(job) {
        if constexpr (keeps_scalars) {
#pragma unroll 1
            for (int i = 0; i < scalar_words; ++i) kept_scalar(i) = job.scalars[index() * scalar_words + i];
        }
    }

    ISOFORGE_DEVICE Element input(int column) const {
        return load<Element>(in_tile(job_.inputs[column], own_tile()));
    }
    ISOFORGE_DEVICE Element constant(int number) const {
        return load<Element>(in_tile(job_.constants, number));
    }
    ISOFORGE_DEVICE void output(int column, const Element& a) const {
        store(in_tile(job_.outputs[column], own_tile()), a);
    }
    ISOFORGE_DEVICE Element cell(int number) const { return load<Element>(cell_at(number)); }
    ISOFORGE_DEVICE void set_cell(int number, const Element& a) const { store(cell_at(number), a); }
    ISOFORGE_DEVICE int look_up(int table, int position) const {
        return job_.tables[job_.tables[table] + position];
    }

    ISOFORGE_DEVICE Word get_bit(unsigned bit) const {
        const unsigned word = bit / word_bits;
        if constexpr (keeps_scalars) return mask_of(kept_scalar(word) >> bit % word_bits);
        return mask_of(job_.scalars[index() * scalar_words + word] >> bit % word_bits);
    }
    ISOFORGE_DEVICE void set_bit(unsigned bit, Word mask) const {
        job_.flags[index() * flag_words + bit / word_bits] |= (mask & 1) << bit % word_bits;
    }

    ISOFORGE_DEVICE static Element select(Element a, const Element& b, Word mask) {
#pragma unroll
        for (int i = 0; i < Element::word_count; ++i) a[i] = choose(a[i], b[i], mask);
        return a;
    }

    template <int size>
    ISOFORGE_DEVICE static Word is_zero(const Words<size>& a) {
        Word any = 0;
#pragma unroll
        for (int i = 0; i < size; ++i) any |= a[i];
        return mask_of(any == 0);
    }

    ISOFORGE_DEVICE static Word is_odd(const Element& a) {
        const Element residues = Field::plain(a);
        if constexpr (Field::degree == 1) return mask_of(residues[0]);
        return mask_of(choose(high_half(residues)[0], residues[0], is_zero(low_half(residues))));
    }

private:
    // Up to 32 KB of shared memory.
    static constexpr bool keeps_scalars = scalar_words > 0 && scalar_words <= 64;

    ISOFORGE_DEVICE static Word& kept_scalar(unsigned word) {
        __shared__ Word rows[keeps_scalars ? scalar_words : 1][block_threads];
        return rows[word][threadIdx.x];
    }

    ISOFORGE_DEVICE static Count index() { return own_tile() * warp_threads + lane(); }
    template <class Pointer>
    ISOFORGE_DEVICE static Pointer in_tile(Pointer tiles, Count tile) {
        return tiles + tile * (Element::word_count * warp_threads) + 2 * lane();
    }
    ISOFORGE_DEVICE Word* cell_at(int number) const {
        return in_tile(job_.cells, own_tile() * cells + number);
    }

    ISOFORGE_DEVICE static Word mask_of(Word lowest_bit) { return -(lowest_bit & 1); }
    // As one instruction, which the compiler cannot turn into a branch.
    ISOFORGE_DEVICE static Word choose(Word a, Word b, Word mask) {
        asm("lop3.b32 %0, %0, %1, %2, 0xe4;" : "+r"(a) : "r"(b), "r"(mask));
        return a;
    }

    const ProgramJob& job_;
};

}  // namespace isoforge::gpu
