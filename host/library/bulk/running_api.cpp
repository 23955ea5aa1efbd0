// The calls of <isoforge/program.h> on whole programs.
#include <isoforge/chain.h>

#include "host/library/batch/boundary.hpp"
#include "host/library/builder/handle.hpp"
#include "host/library/bulk/ready_made.hpp"
#include "host/library/bulk/roots.hpp"
#include "host/library/bulk/runner.hpp"
#include "host/library/curve/boundary.hpp"

using namespace isoforge::core;
using isoforge::Error;

namespace {

template <class Write>
isoforge_status create_program(isoforge_program** program, const isoforge_field* field, const Write& write) {
    return guard([&] {
        require_pointers(program);
        *program = nullptr;
        require_pointers(field);
        auto handle = std::make_unique<ProgramHandle>(unwrap(field));
        write(*handle);
        *program = handle.release();
    });
}

isoforge_status create_ladder(isoforge_program** program, const isoforge_field* field, std::size_t bits,
                              void (*write)(const ProgramArithmetic&, std::size_t)) {
    return create_program(program, field, [&](ProgramHandle& handle) {
        if (bits > ISOFORGE_MAX_SCALAR_BITS) throw Error(ISOFORGE_PROGRAM_TOO_LARGE);
        write(handle.f, bits);
        handle.finish();
    });
}

const Port* port_of(const isoforge_program* program, std::vector<Port> Program::* side, std::size_t column) {
    if (program == nullptr) return nullptr;
    const std::optional<Program>& finished = static_cast<const ProgramHandle*>(program)->finished;
    return finished && column < ((*finished).*side).size() ? &((*finished).*side)[column] : nullptr;
}

}  // namespace

isoforge_status isoforge_program_create(isoforge_program** program, const isoforge_field* field) {
    return create_program(program, field, [](const ProgramHandle&) {});
}

isoforge_status isoforge_program_create_ladder(isoforge_program** program, const isoforge_field* field,
                                               size_t bits) {
    return create_ladder(program, field, bits, write_ladder);
}

isoforge_status isoforge_program_create_ladder3(isoforge_program** program, const isoforge_field* field,
                                                size_t bits) {
    return create_ladder(program, field, bits, write_ladder3);
}

isoforge_status isoforge_program_create_chain(isoforge_program** program, const isoforge_field* field,
                                              const isoforge_prime_power* degree, size_t count,
                                              size_t points) {
    return create_program(program, field, [&](ProgramHandle& handle) {
        if (points > ISOFORGE_MAX_PROGRAM_POINTS) throw Error(ISOFORGE_PROGRAM_TOO_LARGE);
        write_chain(handle.f, read_factors(degree, count), points);
        handle.finish();
    });
}

void isoforge_program_destroy(isoforge_program* program) { delete static_cast<ProgramHandle*>(program); }

isoforge_column_kind isoforge_program_input_kind(const isoforge_program* program, size_t column,
                                                 size_t* bits) {
    const Port* const port = port_of(program, &Program::inputs, column);
    if (bits != nullptr) *bits = port != nullptr ? port->bit_count : 0;
    if (port == nullptr) return ISOFORGE_COLUMN_NONE;
    return port->kind == Port::bits ? ISOFORGE_COLUMN_SCALAR : ISOFORGE_COLUMN_ELEMENT;
}

isoforge_column_kind isoforge_program_output_kind(const isoforge_program* program, size_t column) {
    const Port* const port = port_of(program, &Program::outputs, column);
    if (port == nullptr) return ISOFORGE_COLUMN_NONE;
    return port->kind == Port::bits ? ISOFORGE_COLUMN_MASK : ISOFORGE_COLUMN_ELEMENT;
}

isoforge_status isoforge_program_run(const isoforge_program* program, isoforge_batch* const* batches,
                                     size_t batch_count, const isoforge_output* outputs, size_t output_count,
                                     const isoforge_input* inputs, size_t input_count,
                                     isoforge_status* statuses, size_t jobs) {
    if (batch_count == 0) return ISOFORGE_WRONG_LENGTH;
    return guard_on(batches != nullptr ? batches[0] : nullptr, [&] {
        require_pointers(program);
        const auto& handle = *static_cast<const ProgramHandle*>(program);
        const char* cause = nullptr;
        if (!handle.finished && isoforge_program_error(program, &cause) != ISOFORGE_OK)
            throw Error(handle.status, cause);
        if (!handle.finished) throw Error(ISOFORGE_INVALID_PROGRAM, "the program has not been finished");
        run_program(*handle.finished, unwrap(batches, batch_count),
                    {buffer(outputs, output_count), buffer(inputs, input_count), statuses, jobs});
    });
}

const char* isoforge_program_kernels(const isoforge_batch* batch) {
    return static_cast<const Batch*>(batch)->engine().program_kernels();
}

isoforge_status isoforge_vector_sqrt(isoforge_vector* r, const isoforge_vector* a) {
    return guard_on(r, [&] {
        unwrap(r).check_matches(unwrap(a));
        Batch* const batch = &unwrap(r).batch();
        ProgramBuilder builder(batch->field());
        const ProgramArithmetic f(builder);
        Place* const x = f.input();
        RootArithmetic(f).sqrt(x, x);
        builder.output(*x);
        const isoforge_output output{r, nullptr, 0};
        const isoforge_input input{a, nullptr, 0};
        run_program(builder.finish(), {&batch, 1}, {{&output, 1}, {&input, 1}, nullptr, unwrap(r).length()});
    });
}
