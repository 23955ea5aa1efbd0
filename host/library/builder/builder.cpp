#include "host/library/builder/builder.hpp"

#include <isoforge/program.h>

#include <string>
#include <utility>

#include "host/library/batch/recoding.hpp"

namespace isoforge::core {
namespace {

static_assert(Bytecode::max_columns == ISOFORGE_MAX_PROGRAM_COLUMNS);

constexpr std::size_t max_depth = 16;
constexpr std::size_t max_row_bytes = 1 << 16;
constexpr double max_operations = 1ULL << 32;

void limit(std::size_t amount, std::size_t most, const char* what) {
    if (amount <= most) return;
    throw Error(ISOFORGE_PROGRAM_TOO_LARGE, "the program has more than " + std::to_string(most) + " " + what);
}

std::size_t words_for_bytes(std::size_t bytes) {
    return (bytes + sizeof(Bytecode::Word) - 1) / sizeof(Bytecode::Word);
}

Place number_place(Linear value) { return {Place::number, value}; }

}  // namespace

ProgramBuilder::ProgramBuilder(const Field& field)
    : field_(field), program_{{field.modulus().begin(), field.modulus().end()}, field.degree()} {}

Place* ProgramBuilder::variable(Place::Kind kind) {
    is_set_.push_back(false);
    return &places_.emplace_back(Place{kind, is_set_.size() - 1});
}

std::size_t ProgramBuilder::add_cells(std::size_t count) {
    return std::exchange(program_.code.cells, program_.code.cells + count);
}

std::size_t ProgramBuilder::cells_for_powers() {
    if (!cells_for_powers_) cells_for_powers_ = add_cells(1 << (max_window - 1));
    return *cells_for_powers_;
}

void ProgramBuilder::emit(Opcode opcode, Place r, Place a, Place b, Place c) {
    for (const Place& read : {opcode == Opcode::swap ? r : a, a, b, c}) {
        if (!read.is_variable() || is_set_[read.at.base]) continue;
        throw Error(ISOFORGE_UNSET_VALUE,
                    "statement " + std::to_string(drafts_.size() + 1) +
                        " reads a value that is unset, or is set only in a loop of no turns");
    }
    append({opcode, {r, a, b, c}});
    if (!r.is_variable() || is_set_[r.at.base]) return;
    is_set_[r.at.base] = true;
    set_variables_.push_back(r.at.base);
}

void ProgramBuilder::append(const Draft& draft) {
    limit(drafts_.size() + 1, ISOFORGE_MAX_PROGRAM_STATEMENTS, "statements; write what repeats as a loop");
    operations_ += blocks_.empty() ? 1 : blocks_.back().repeats;
    if (operations_ > max_operations) {
        throw Error(ISOFORGE_PROGRAM_TOO_LARGE,
                    "the program's loops take more than 2^32 operations for a job");
    }
    drafts_.push_back(draft);
}

void ProgramBuilder::set_constant(Place r, std::span<const std::uint8_t> canonical) {
    const auto [known, is_new] =
        constants_.try_emplace({canonical.begin(), canonical.end()}, constants_.size());
    limit(constants_.size(), ISOFORGE_MAX_PROGRAM_VALUES, "different constants");
    if (is_new) program_.constants.insert(program_.constants.end(), canonical.begin(), canonical.end());
    emit(Opcode::constant, r, number_place(known->second));
}

void ProgramBuilder::require_top_level() const {
    if (blocks_.empty()) return;
    throw Error(ISOFORGE_INVALID_PROGRAM, "inputs, outputs and requirements belong outside every loop");
}

void ProgramBuilder::input(Place r) {
    require_top_level();
    limit(input_columns_ + 1, Bytecode::max_columns, "inputs");
    program_.inputs.push_back({Port::element, input_columns_});
    emit(Opcode::input, r, number_place(input_columns_++));
}

std::size_t ProgramBuilder::input_scalar(std::size_t bits) {
    require_top_level();
    limit(bits / 8, max_row_bytes, "bytes of scalars");
    const std::size_t first = 8 * (scalar_bytes_ + 1);
    scalar_bytes_ += 1 + (bits + 7) / 8;
    limit(scalar_bytes_, max_row_bytes, "bytes of scalars");
    program_.inputs.push_back({Port::bits, first, bits});
    return first;
}

std::size_t ProgramBuilder::output_column(Place a) {
    require_top_level();
    limit(output_columns_ + 1, Bytecode::max_columns, "outputs, where a quotient counts twice");
    emit(Opcode::output, number_place(output_columns_), a);
    return output_columns_++;
}

void ProgramBuilder::output(Place a) {
    if (a.kind == Place::mask) return emit(Opcode::set_bit, number_place(output_flags(1)), a);
    program_.outputs.push_back({Port::element, output_column(a)});
}

void ProgramBuilder::output_quotient(Place numerator, Place denominator) {
    program_.outputs.push_back({Port::quotient, output_column(numerator)});
    static_cast<void>(output_column(denominator));
}

std::size_t ProgramBuilder::take_flags(std::size_t bits) {
    require_top_level();
    limit(flag_bytes_ + (bits + 7) / 8, max_row_bytes, "bytes of masks for outputs and requirements");
    return 8 * std::exchange(flag_bytes_, flag_bytes_ + (bits + 7) / 8);
}

std::size_t ProgramBuilder::output_flags(std::size_t bits) {
    return program_.outputs.emplace_back(Port{Port::bits, take_flags(bits), bits}).first;
}

void ProgramBuilder::fail_if(Place mask, isoforge_status status) {
    emit(Opcode::set_bit, number_place(program_.failures.emplace_back(Failure{take_flags(1), status}).bit),
         mask);
}

Linear ProgramBuilder::new_counter() {
    program_.code.counters = std::max(program_.code.counters, counters_ + 1);
    return {0, 1, static_cast<std::int32_t>(counters_++)};
}

void ProgramBuilder::begin_block(const Draft& draft, bool may_be_skipped, double count) {
    limit(blocks_.size() + 1, max_depth, "loops inside each other");
    append(draft);
    const double repeats = count * (blocks_.empty() ? 1 : blocks_.back().repeats);
    blocks_.push_back({may_be_skipped, set_variables_.size(), counters_, repeats});
}

Linear ProgramBuilder::begin_loop(Linear count) {
    const bool is_fixed = count.stride == 0;
    begin_block({Opcode::loop, {Place{}, number_place(count)}}, !is_fixed || count.base == 0,
                is_fixed ? count.base : 1);
    return drafts_.back().operands[0].at = new_counter();
}

void ProgramBuilder::begin_when(Linear value, std::size_t wanted) {
    begin_block({Opcode::when, {Place{}, number_place(value), number_place(wanted)}}, true, 1);
}

void ProgramBuilder::end_block() {
    if (blocks_.empty()) throw Error(ISOFORGE_INVALID_PROGRAM, "a loop ends that has not begun");
    append({Opcode::end, {}});
    const OpenBlock& block = blocks_.back();
    for (; block.may_be_skipped && set_variables_.size() > block.set_before; set_variables_.pop_back()) {
        is_set_[set_variables_.back()] = false;
    }
    counters_ = block.counters_before;
    blocks_.pop_back();
}

std::size_t ProgramBuilder::add_table(std::vector<std::int32_t> entries) {
    tables_.push_back(std::move(entries));
    return tables_.size() - 1;
}

Linear ProgramBuilder::look_up(std::size_t table, Linear position) {
    const Linear entry = new_counter();
    append({Opcode::look_up, {number_place(entry), number_place(position), number_place(table)}});
    return entry;
}

Program ProgramBuilder::finish() {
    if (!blocks_.empty()) throw Error(ISOFORGE_INVALID_PROGRAM, "a loop has not ended");
    if (program_.outputs.empty() && program_.failures.empty()) {
        throw Error(ISOFORGE_INVALID_PROGRAM, "the program has no output");
    }
    Bytecode& code = program_.code;
    allocate(code, std::move(drafts_), is_set_.size());
    limit(std::max(code.slots, code.masks), ISOFORGE_MAX_PROGRAM_VALUES, "values in use at one time");
    code.scalar_words = scalar_bytes_ == 0 ? 0 : words_for_bytes(scalar_bytes_ + 1);
    code.flag_words = words_for_bytes(flag_bytes_);
    code.tables.resize(tables_.size());
    for (std::size_t i = 0; i < tables_.size(); ++i) {
        code.tables[i] = static_cast<std::int32_t>(code.tables.size());
        code.tables.insert(code.tables.end(), tables_[i].begin(), tables_[i].end());
    }
    return std::move(program_);
}

}  // namespace isoforge::core
