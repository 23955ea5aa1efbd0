// Takes down a program, a statement at a time, and throws Error at the one that is wrong. This layer calls
// nothing outside itself, so that the protocols can link it too.
#pragma once

#include <deque>
#include <isoforge/error.hpp>
#include <map>
#include <optional>

#include "host/library/builder/allocation.hpp"
#include "host/library/builder/program.hpp"
#include "host/library/field/field.hpp"

namespace isoforge::core {

class ProgramBuilder {
public:
    explicit ProgramBuilder(const Field& field);

    [[nodiscard]] const Field& field() const { return field_; }

    // Unset at first. A place lasts as long as the builder.
    [[nodiscard]] Place* variable(Place::Kind kind = Place::element);
    // Returns the first of so many cells, which a counter may choose among. Nothing checks that they are set.
    [[nodiscard]] std::size_t add_cells(std::size_t count);
    // Those that all powers share, one for each odd digit of a window.
    [[nodiscard]] std::size_t cells_for_powers();
    [[nodiscard]] Place* cell(Linear index) { return &places_.emplace_back(Place{Place::cell, index}); }

    // A statement that computes, as Opcode describes it.
    void emit(Opcode opcode, Place r, Place a, Place b = {}, Place c = {});
    void set_constant(Place r, std::span<const std::uint8_t> canonical);

    // Ports are declared outside all blocks, in the order of the caller's columns.
    void input(Place r);
    // Returns the position of its lowest bit. The bits just below and above it are zero.
    [[nodiscard]] std::size_t input_scalar(std::size_t bits);
    void output(Place a);
    void output_quotient(Place numerator, Place denominator);
    // Returns the position of the lowest of so many flags, for Opcode::set_bit.
    [[nodiscard]] std::size_t output_flags(std::size_t bits);
    void fail_if(Place mask, isoforge_status status);

    // A counter lasts to the end of the block that it was made in or for.
    [[nodiscard]] Linear begin_loop(Linear count);
    void begin_when(Linear value, std::size_t wanted);
    void end_block();
    [[nodiscard]] std::size_t add_table(std::vector<std::int32_t> entries);
    [[nodiscard]] Linear look_up(std::size_t table, Linear position);

    [[nodiscard]] Program finish();

private:
    struct OpenBlock {
        bool may_be_skipped;
        std::size_t set_before;  // of set_variables_
        std::size_t counters_before;
        double repeats;  // of a statement inside, as far as that is known
    };

    void append(const Draft& draft);
    void begin_block(const Draft& draft, bool may_be_skipped, double count);
    [[nodiscard]] Linear new_counter();
    [[nodiscard]] std::size_t output_column(Place a);
    [[nodiscard]] std::size_t take_flags(std::size_t bits);
    void require_top_level() const;

    const Field& field_;
    Program program_;
    std::vector<Draft> drafts_;
    std::deque<Place> places_;
    std::vector<bool> is_set_;
    std::vector<std::size_t> set_variables_;  // in the order in which they became so
    std::vector<OpenBlock> blocks_;
    std::map<std::string, std::size_t> constants_;  // by their bytes
    std::vector<std::vector<std::int32_t>> tables_;
    std::optional<std::size_t> cells_for_powers_;
    std::size_t counters_ = 1;
    std::size_t input_columns_ = 0;
    std::size_t output_columns_ = 0;
    std::size_t scalar_bytes_ = 0;
    std::size_t flag_bytes_ = 0;
    double operations_ = 0;
};

}  // namespace isoforge::core
