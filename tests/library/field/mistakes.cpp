// Makes the mistake that it is given, for the checking build to catch. Usage: mistakes NAME
#include <functional>
#include <map>
#include <string_view>

#include "host/library/field/make_field.hpp"
#include "host/library/integer/slots.hpp"

using namespace isoforge::core;

namespace {

Limb* lend_and_return(Scratch scratch) { return scratch.take(2); }

}  // namespace

int main(int argc, char** argv) {
    const std::array<Limb, 2> p{~Limb{0}, ~Limb{0} >> 1};
    const auto field = make_field(p, {.skip_primality_test = true});
    ScratchMemory memory(16);
    Scratch scratch = memory.scratch();
    const auto elements = scratch.take<2>(field->limbs());
    Limb* const a = elements[0];
    Limb* const b = elements[1];
    field->set_one(a);
    field->set_one(b);
    const auto write = [](Limb* at) { *static_cast<volatile Limb*>(at) = 1; };

    const std::map<std::string_view, std::function<void()>> mistakes{
        {"none", [&] { field->mul(scratch.take(field->limbs()), a, b); }},
        {"overrun", [&] { write(a + field->limbs()); }},  // without the gap, this would be b
        {"stale",
         [&] {
             Limb* const loan = lend_and_return(scratch);
             write(loan);
         }},
        {"exhausted", [&] { write(scratch.take(13)); }},
        {"overlap", [&] { field->add(a + 1, a, b); }},
        {"range",
         [&] {
             std::fill_n(a, field->limbs(), ~Limb{0});
             field->add(b, a, b);
         }},
    };
    if (argc != 2 || !mistakes.contains(argv[1])) return 2;
    mistakes.at(argv[1])();
}
