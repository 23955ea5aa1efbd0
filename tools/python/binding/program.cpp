// Programs, over the plain builder of <isoforge/program.h>. A value is its number: the package keeps its kind
// and its scope, and takes down nothing once a program is finished.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <isoforge/program.hpp>
#include <variant>

#include "host/toolkit/timing/clock.hpp"
#include "tools/python/binding/batch.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

struct ProgramObject {
    FieldObject field;
    Program program;

    [[nodiscard]] isoforge_value value(std::size_t number) const { return {program, number}; }

    template <class... Parameters>
    void state(void (*statement)(isoforge_program*, Parameters...),
               std::type_identity_t<Parameters>... arguments) const {
        statement(program, arguments...);
        throw_mistake();
    }

    template <class... Parameters>
    std::size_t make(isoforge_value (*statement)(isoforge_program*, Parameters...),
                     std::type_identity_t<Parameters>... arguments) const {
        const isoforge_value made = statement(program, arguments...);
        throw_mistake();
        return made.number;
    }

    void throw_mistake() const {
        const char* cause = nullptr;
        if (const isoforge_status status = isoforge_program_error(program, &cause))
            throw Error(status, cause);
    }
};

// A vector, or else bytes.
struct ProgramColumn {
    std::shared_ptr<Vector> vector;
    Bytes bytes;
};

struct ProgramResults {
    std::vector<ProgramColumn> outputs;
    std::vector<isoforge_status> statuses;
    double seconds = 0;
    std::string kernels = {};
};

// Finishes the program. For each input, the bits of a scalar or None; and whether each output is a mask.
nb::tuple columns_of(const ProgramObject& self) {
    self.program.finish();
    nb::list inputs;
    nb::list outputs;
    std::size_t bits = 0;
    while (const isoforge_column_kind kind = isoforge_program_input_kind(self.program, inputs.size(), &bits))
        inputs.append(kind == ISOFORGE_COLUMN_SCALAR ? nb::cast(bits) : nb::none());
    while (const isoforge_column_kind kind = isoforge_program_output_kind(self.program, outputs.size()))
        outputs.append(kind == ISOFORGE_COLUMN_MASK);
    return nb::make_tuple(inputs, outputs);
}

ProgramResults run_on(std::span<const Batch> batches, const Program& program,
                      const std::vector<Program::Input>& inputs, std::size_t jobs, bool gives_vectors) {
    ProgramResults results{{}, std::vector<isoforge_status>(jobs)};
    const Batch& first = batches.front();
    while (const isoforge_column_kind kind = isoforge_program_output_kind(program, results.outputs.size())) {
        ProgramColumn& column = results.outputs.emplace_back();
        if (kind == ISOFORGE_COLUMN_ELEMENT && gives_vectors) {
            column.vector = std::make_shared<Vector>(first, jobs);
        } else {
            column.bytes.resize(jobs * (kind == ISOFORGE_COLUMN_MASK ? 1 : first.field().encoded_size()));
        }
    }
    std::vector<Program::Output> outputs;
    outputs.reserve(results.outputs.size());
    for (auto& [vector, bytes] : results.outputs)
        outputs.push_back(vector ? Program::Output(*vector) : bytes);
    results.seconds = seconds_of([&] { program.run(batches, outputs, inputs, jobs, results.statuses); });
    results.kernels = isoforge_program_kernels(first);
    return results;
}

// Each column is a vector or bytes. Gives the outputs likewise, the failures, the seconds and the kernels.
nb::tuple run_columns(const ProgramObject& self, const std::vector<BatchObject>& batches,
                      const nb::list& columns, std::size_t jobs) {
    std::vector<std::variant<VectorObject, Bytes>> given;
    bool has_vectors = false;
    for (const nb::handle column : columns) {
        if (nb::isinstance<nb::bytes>(column)) {
            const auto bytes = nb::borrow<nb::bytes>(column);
            given.emplace_back(Bytes(bytes.c_str(), bytes.c_str() + bytes.size()));
        } else {
            given.emplace_back(nb::cast<VectorObject>(column));
            has_vectors = true;
        }
    }
    const ProgramResults results =
        watched([=, given = std::move(given), set = BatchSet(batches)](StopFlag& /*stop*/) {
            std::vector<Program::Input> inputs;
            for (const auto& column : given) {
                const VectorObject* const held = std::get_if<VectorObject>(&column);
                inputs.push_back(held != nullptr ? Program::Input(*held->vector) : std::get<Bytes>(column));
            }
            return set.in_turn([&](std::span<const Batch> all) {
                return run_on(all, self.program, inputs, jobs, has_vectors);
            });
        });
    nb::list outputs;
    for (const auto& [vector, bytes] : results.outputs) {
        outputs.append(vector ? nb::cast(VectorObject{batches.front(), vector})
                              : nb::bytes(bytes.data(), bytes.size()));
    }
    return nb::make_tuple(outputs, failures_among(results.statuses), results.seconds, results.kernels);
}

}  // namespace

nb::dict failures_among(std::span<const isoforge_status> statuses) {
    nb::dict failures;
    for (std::size_t job = 0; job < statuses.size(); ++job) {
        if (statuses[job] != ISOFORGE_OK) failures[nb::cast(job)] = isoforge_status_message(statuses[job]);
    }
    return failures;
}

void bind_programs(nb::module_& module) {
    using Self = const ProgramObject&;
    using Number = std::size_t;
    nb::class_<ProgramObject>(module, "Program")
        .def("input", [](Self p) { return p.make(isoforge_program_input); })
        .def("input_scalar",
             [](Self p, std::size_t bits) { return p.make(isoforge_program_input_scalar, bits); })
        .def("constant",
             [](Self p, nb::handle value) {
                 const Bytes bytes = encode(p.field, nb::make_tuple(value));
                 return p.make(isoforge_program_constant, bytes.data(), bytes.size());
             })
        .def("unary", [](Self p, unsigned operation,
                         Number a) { return p.make(isoforge_program_unary, operation, p.value(a)); })
        .def("binary",
             [](Self p, unsigned operation, Number a, Number b) {
                 return p.make(isoforge_program_binary, operation, p.value(a), p.value(b));
             })
        .def("power",
             [](Self p, Number a, const Integer& exponent) {
                 const Bytes bytes = bytes_of(exponent);
                 return p.make(isoforge_program_power, p.value(a), bytes.data(), bytes.size());
             })
        .def("select",
             [](Self p, Number a, Number b, Number mask) {
                 return p.make(isoforge_program_select, p.value(a), p.value(b), p.value(mask));
             })
        .def("bit",
             [](Self p, Number scalar, std::int64_t first, std::int64_t stride, Number counter) {
                 return p.make(isoforge_program_bit, p.value(scalar), first, stride, p.value(counter));
             })
        .def("assign",
             [](Self p, Number r, Number a) { p.state(isoforge_program_assign, p.value(r), p.value(a)); })
        .def("begin_loop",
             [](Self p, std::size_t count) { return p.make(isoforge_program_begin_loop, count); })
        .def("end_loop", [](Self p) { p.state(isoforge_program_end_loop); })
        .def("output", [](Self p, Number a) { p.state(isoforge_program_output, p.value(a)); })
        .def("output_quotient",
             [](Self p, Number a, Number b) {
                 p.state(isoforge_program_output_quotient, p.value(a), p.value(b));
             })
        .def("finish", columns_of)
        .def("run", run_columns);

    module.def("make_program", [](const FieldObject& field) {
        return ProgramObject{field, Program(Field::borrow(&*field))};
    });
    module.def("ladder_program", [](const FieldObject& field, std::size_t bits, bool adds) {
        return ProgramObject{field,
                             (adds ? Program::ladder3 : Program::ladder)(Field::borrow(&*field), bits)};
    });
    module.def("chain_program", [](const FieldObject& field, const Integer& degree, std::size_t points) {
        return watched([=, factors = prime_powers_of(degree)](StopFlag& /*stop*/) {
            return ProgramObject{field, Program::chain(Field::borrow(&*field), factors, points)};
        });
    });
    module.def("encode_elements", [](const FieldObject& field, nb::handle values) {
        const Bytes bytes = encode(field, values);
        return nb::bytes(bytes.data(), bytes.size());
    });
    module.def("decode_elements", [](const FieldObject& field, const nb::bytes& bytes) {
        return decode(field, {static_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
    });
}

}  // namespace isoforge::python
