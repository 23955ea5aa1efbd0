#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "host/library/field/x86_64/listing.hpp"
#include "host/library/field/x86_64/routine.hpp"

namespace isoforge::core::x86_64 {

// Turns routines into machine code, and at last into executable pages.
class Assembler {
public:
    using Body = std::function<void(Routine&)>;

    explicit Assembler(InstructionListing* listing = nullptr);
    ~Assembler();

    // A routine for other routines to call. It saves no register.
    Callee add_callee(const Body& body);

    // A routine for C++ to call. seal() sets `kernel` to its address.
    template <class Kernel>
    void add_kernel(Kernel& kernel, const Body& body) {
        entries_.emplace_back([&kernel, offset = add_entry(body)](std::uint8_t* pages) {
            kernel = reinterpret_cast<Kernel>(pages + offset);
        });
    }

    // Copies the code to pages that are then made executable and read-only. If the system refuses, returns
    // null and sets no kernel.
    std::shared_ptr<const void> seal();

    class Code;

private:
    std::size_t add_entry(const Body& body);

    std::unique_ptr<Code> code_;
    std::vector<std::function<void(std::uint8_t*)>> entries_;
};

}  // namespace isoforge::core::x86_64
