// Routines that are written down once, and a list of calls that is only data. So ordinary C++ steers a long
// walk, and its code stays short enough to compile: programs that differ in their calls alone share a kernel.
#pragma once

#include <functional>

#include "host/library/builder/program_arithmetic.hpp"

namespace isoforge::core {

class Tape {
public:
    static constexpr std::size_t max_arguments = 4;

    class Routine {
    public:
        Routine() = default;
        Routine(Tape& tape, std::size_t number) : tape_(&tape), number_(number) {}

        // Adds a call to the tape.
        void operator()(std::size_t a = 0, std::size_t b = 0, std::size_t c = 0, std::size_t d = 0) const {
            for (const std::size_t entry : {number_, a, b, c, d})
                tape_->calls_.push_back(static_cast<std::int32_t>(entry));
        }

    private:
        Tape* tape_ = nullptr;
        std::size_t number_ = 0;
    };

    explicit Tape(ProgramBuilder& builder) : builder_(builder) {}

    // The body takes its arguments as Linear. What it keeps from call to call must be set before write().
    template <class Body>
    [[nodiscard]] Routine define(Body body) {
        bodies_.emplace_back(
            [body = std::function(body)](const Arguments& arguments) { call(body, arguments); });
        return {*this, bodies_.size() - 1};
    }

    // Writes the routines into the program, in a loop over the calls.
    void write();

private:
    using Arguments = std::array<Linear, max_arguments>;

    template <class... Parameters>
    static void call(const std::function<void(Parameters...)>& body, const Arguments& arguments) {
        [&]<std::size_t... i>(std::index_sequence<i...>) {
            body(arguments[i]...);
        }(std::index_sequence_for<Parameters...>());
    }

    ProgramBuilder& builder_;
    std::vector<std::function<void(const Arguments&)>> bodies_;
    std::vector<std::int32_t> calls_;
};

}  // namespace isoforge::core
