// What formulas are written over. Field, TileArithmetic and ProgramArithmetic are the three arithmetics: one
// element, one in each vector lane, and one for each job of a program, which a device may run.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <ranges>
#include <tuple>

#ifdef __CUDACC__
#define ISOFORGE_FORMULA __host__ __device__ __forceinline__
#else
#define ISOFORGE_FORMULA inline
#endif

namespace isoforge::core {

// An element is limbs() Words, which only its arithmetic looks into. An output may be one of the inputs.
template <class A>
concept Arithmetic = requires(const A& f, typename A::Word* r, const typename A::Word* a) {
    { f.limbs() } -> std::same_as<std::size_t>;
    f.add(r, a, a);
    f.sub(r, a, a);
    f.add_sub(r, r, a, a);
    f.mul(r, a, a);
    f.sqr(r, a);
    f.copy(r, a);
};

// One that can also choose without a branch. A Condition is a mask for each of the values that it works on.
template <class A>
concept MaskedArithmetic = Arithmetic<A> && requires(const A& f, typename A::Word* r,
                                                     const typename A::Word* a, typename A::Condition mask) {
    f.set_zero(r);
    f.set_one(r);
    { f.is_zero(a) } -> std::same_as<typename A::Condition>;
    f.select(r, a, a, mask);
    f.swap_if(r, r, mask);
};

// Secret scalars of `bits` bits, one for each value. flip(i), for i up to `bits`, is whether bit i differs
// from the one below it, where bits outside the scalar are zero. That is all that a ladder asks.
template <class K, class A>
concept ScalarsFor = requires(const K& k, std::size_t i) {
    { k.bits } -> std::convertible_to<std::size_t>;
    { k.flip(i) } -> std::convertible_to<typename A::Condition>;
};

// For `for (const auto i : counted(f, count))`. An arithmetic that writes a program makes one loop of it.
template <class A>
constexpr auto counted(const A& f, std::size_t count) {
    if constexpr (requires { f.loop(count); }) {
        return f.loop(count);
    } else {
        return std::views::iota(std::size_t{0}, count);
    }
}

template <class A>
using ElementOut = typename A::Word*;
template <class A>
using ElementIn = const typename A::Word*;

// A view is a struct with a pointer for each of its `elements`, and owns nothing. Out<View, A> may be
// written, and converts to In<View, A>.
template <template <class> class View, class A>
using Out = View<typename A::Word>;
template <template <class> class View, class A>
using In = View<const typename A::Word>;

// The view whose i-th element is at place(i).
template <class View, class Place>
constexpr View make_view(const Place& place) {
    return [&]<std::size_t... i>(std::index_sequence<i...>) {
        return View{place(i)...};
    }(std::make_index_sequence<View::elements>());
}

// Views of elements that are stored in a row.
template <template <class> class View, class Word>
struct Row {
    Word* words;
    std::size_t limbs;

    constexpr View<Word> operator[](std::size_t index) const {
        return make_view<View<Word>>([&](std::size_t i) { return from(index).words + i * limbs; });
    }
    [[nodiscard]] constexpr Row from(std::size_t index) const {
        return {words + index * View<Word>::elements * limbs, limbs};
    }
    constexpr operator Row<View, const Word>() const { return {words, limbs}; }
};

template <template <class> class View, class A, class Word>
constexpr Row<View, Word> row_at(const A& f, Word* words) {
    return {words, f.limbs()};
}

template <template <class> class View, class A, class Word>
constexpr View<Word> view_at(const A& f, Word* words) {
    return row_at<View>(f, words)[0];
}

// Room for `count` elements. More will do, as from Scratch::take<count>(), and fewer do not compile.
template <class Word, std::size_t count>
struct Room : std::array<Word*, count> {
    static constexpr std::size_t elements = count;

    template <std::same_as<Word*>... Places>
        requires(sizeof...(Places) == count)
    constexpr Room(Places... places) : std::array<Word*, count>{places...} {}

    template <std::size_t more>
        requires(more >= count)
    constexpr Room(const std::array<Word*, more>& places)
        : Room(make_view<Room>([&](std::size_t i) { return places[i]; })) {}
};

template <class A, std::size_t count>
using Temporaries = Room<typename A::Word, count>;

// Names the first temporaries as views, and the rest as one: const auto [p, q, rest] = carve<P, Q>(t);
template <template <class> class... Views, class Word, std::size_t count>
constexpr auto carve(const std::array<Word*, count>& t) {
    constexpr std::size_t named = (Views<Word>::elements + ...);
    static_assert(named <= count);
    std::size_t next = 0;
    const auto take = [&](std::size_t) { return t[next++]; };
    return std::tuple{make_view<Views<Word>>(take)..., make_view<Room<Word, count - named>>(take)};
}

}  // namespace isoforge::core

// For const auto [t0, t1] = t.
template <class Word, std::size_t n>
struct std::tuple_size<isoforge::core::Room<Word, n>> : std::integral_constant<std::size_t, n> {};
template <std::size_t i, class Word, std::size_t n>
struct std::tuple_element<i, isoforge::core::Room<Word, n>> : std::type_identity<Word*> {};
