// The calls of <isoforge/program.h> that take down statements.
#include "host/library/batch/boundary.hpp"
#include "host/library/builder/handle.hpp"
#include "host/library/bulk/roots.hpp"

using namespace isoforge::core;
using isoforge::Error;

namespace {

using OpenLoop = ProgramHandle::OpenLoop;
using Record = ProgramHandle::Record;

constexpr std::size_t max_exponent_bytes = 1 << 16;

// One call on a program that is being built.
class BuildingCall {
public:
    explicit BuildingCall(ProgramHandle& own) : handle(own), f(own.f), builder(own.builder) {}

    [[nodiscard]] Record& read(isoforge_value value) const {
        if (value.program == nullptr) throw Error(ISOFORGE_UNSET_VALUE);
        if (value.program != &handle || value.number >= handle.records.size()) {
            throw Error(ISOFORGE_MIXED_FIELDS,
                        "a value belongs to another program, and perhaps to another field");
        }
        return handle.records[value.number];
    }

    [[nodiscard]] Record& read(isoforge_value value, Record::Kind wanted) const {
        constexpr std::array names{"an element", "a mask", "a scalar", "a loop's counter"};
        Record& record = read(value);
        if (record.kind == wanted) return record;
        throw Error(ISOFORGE_INVALID_PROGRAM,
                    std::string(names[record.kind]) + " stands where " + names[wanted] + " belongs");
    }

    [[nodiscard]] Place* element(isoforge_value value) const { return &read(value, Record::element).place; }
    [[nodiscard]] Place mask(isoforge_value value) const { return read(value, Record::mask).place; }
    [[nodiscard]] Place element_or_mask(isoforge_value value) const {
        return read(value).kind == Record::mask ? mask(value) : *element(value);
    }

    void copy(Place r, Place a) const {
        r.kind == Place::mask ? builder.emit(Opcode::both, r, a, a) : builder.emit(Opcode::copy, r, a);
    }

    void give_up(isoforge_value value) const {
        if (!handle.open_loops.empty() && value.number < handle.open_loops.back().counter)
            handle.open_loops.back().moved.push_back(value.number);
    }

    isoforge_value keep(const Record& record) const {
        handle.records.push_back(record);
        return {&handle, handle.records.size() - 1};
    }
    isoforge_value keep(Place place) const {
        return keep({place.kind == Place::mask ? Record::mask : Record::element, place});
    }
    isoforge_value compute(Place::Kind kind, Opcode opcode, Place a, Place b = {}, Place c = {}) const {
        const Place r = *builder.variable(kind);
        builder.emit(opcode, r, a, b, c);
        return keep(r);
    }

    ProgramHandle& handle;
    const ProgramArithmetic& f;
    ProgramBuilder& builder;
};

// Returns what the body does, or an unset value after any mistake.
template <class Body>
auto building(isoforge_program* program, const Body& body) noexcept {
    using Result = std::invoke_result_t<Body, BuildingCall>;
    auto* const handle = static_cast<ProgramHandle*>(program);
    std::conditional_t<std::is_void_v<Result>, int, Result> result{};
    if (handle != nullptr && handle->status == ISOFORGE_OK) {
        handle->status = guard([&] {
            try {
                if (handle->finished)
                    throw Error(ISOFORGE_INVALID_PROGRAM, "a finished program takes no more statements");
                if constexpr (std::is_void_v<Result>) {
                    body(BuildingCall(*handle));
                } else {
                    result = body(BuildingCall(*handle));
                }
            } catch (const Error& error) {
                handle->cause = error.what();
                throw;
            }
        });
    }
    return static_cast<Result>(result);
}

[[noreturn]] void refuse_operator(std::uint32_t operation, const char* operands) {
    throw Error(ISOFORGE_INVALID_PROGRAM, std::to_string(operation) + " is not an operator of " + operands);
}

}  // namespace

isoforge_status isoforge_program_finish(isoforge_program* program) {
    if (program != nullptr && !static_cast<ProgramHandle*>(program)->finished) {
        building(program, [](BuildingCall call) { call.handle.finish(); });
    }
    return isoforge_program_error(program, nullptr);
}

isoforge_status isoforge_program_error(const isoforge_program* program, const char** cause) {
    const auto* const handle = static_cast<const ProgramHandle*>(program);
    const isoforge_status status = handle != nullptr ? handle->status : ISOFORGE_NULL_POINTER;
    const bool has_details = handle != nullptr && !handle->cause.empty();
    if (cause != nullptr) *cause = has_details ? handle->cause.c_str() : isoforge_status_message(status);
    return status;
}

isoforge_value isoforge_program_input(isoforge_program* program) {
    return building(program, [](BuildingCall call) { return call.keep(*call.f.input()); });
}

isoforge_value isoforge_program_input_scalar(isoforge_program* program, size_t bits) {
    return building(program, [&](BuildingCall call) {
        return call.keep({Record::scalar, {Place::number, call.builder.input_scalar(bits)}, bits});
    });
}

void isoforge_program_output(isoforge_program* program, isoforge_value a) {
    building(program, [&](BuildingCall call) { call.builder.output(call.element_or_mask(a)); });
}

void isoforge_program_output_quotient(isoforge_program* program, isoforge_value a, isoforge_value b) {
    building(program,
             [&](BuildingCall call) { call.builder.output_quotient(*call.element(a), *call.element(b)); });
}

void isoforge_program_require(isoforge_program* program, isoforge_value mask, isoforge_status failure) {
    building(program, [&](BuildingCall call) {
        if (failure == ISOFORGE_OK)
            throw Error(ISOFORGE_INVALID_PROGRAM, "a requirement cannot fail with ISOFORGE_OK");
        call.builder.fail_if(ProgramMask(call.builder, Opcode::negate, call.mask(mask)).place(), failure);
    });
}

isoforge_value isoforge_program_constant(isoforge_program* program, const uint8_t* bytes, size_t length) {
    return building(program, [&](BuildingCall call) {
        const Field& field = call.builder.field();
        if (buffer(bytes, length).size() != field.encoded_size()) {
            throw Error(ISOFORGE_MIXED_FIELDS, "a constant has " + std::to_string(length) +
                                                   " bytes, and an element of the program's field has " +
                                                   std::to_string(field.encoded_size()));
        }
        std::vector<Limb> value(field.limbs());
        if (field.decode(value.data(), bytes) == 0)
            throw Error(ISOFORGE_VALUE_OUT_OF_RANGE, "a constant is not below p");
        return call.keep(*write_constant(call.f, value.data()));
    });
}

isoforge_value isoforge_program_integer(isoforge_program* program, int64_t value) {
    return building(program, [&](BuildingCall call) {
        const Field& field = call.builder.field();
        const std::uint64_t size = value < 0 ? -static_cast<std::uint64_t>(value) : value;
        std::vector<Limb> r(field.limbs());
        for (int bit = 63; bit >= 0; --bit) {
            field.add(r.data(), r.data(), r.data());
            if ((size >> bit & 1) != 0) field.add(r.data(), r.data(), field.one());
        }
        if (value < 0) field.negate(r.data(), r.data());
        return call.keep(*write_constant(call.f, r.data()));
    });
}

isoforge_value isoforge_program_unary(isoforge_program* program, uint32_t operation, isoforge_value a) {
    return building(program, [&](BuildingCall call) {
        if (operation == ISOFORGE_OPERATOR_IS_ZERO)
            return call.compute(Place::mask, Opcode::is_zero, *call.element(a));
        if (operation == ISOFORGE_OPERATOR_NOT)
            return call.compute(Place::mask, Opcode::negate, call.mask(a));
        Place* const r = call.builder.variable(call.element_or_mask(a).kind);
        switch (operation) {
            case ISOFORGE_OPERATOR_MOVE: call.give_up(a); [[fallthrough]];
            case ISOFORGE_OPERATOR_COPY: call.copy(*r, call.element_or_mask(a)); break;
            case ISOFORGE_OPERATOR_SQR: call.f.sqr(r, call.element(a)); break;
            case ISOFORGE_OPERATOR_INVERT: RootArithmetic(call.f).invert(r, call.element(a)); break;
            case ISOFORGE_OPERATOR_SQRT: RootArithmetic(call.f).sqrt(r, call.element(a)); break;
            default: refuse_operator(operation, "one operand");
        }
        return call.keep(*r);
    });
}

isoforge_value isoforge_program_binary(isoforge_program* program, uint32_t operation, isoforge_value a,
                                       isoforge_value b) {
    return building(program, [&](BuildingCall call) {
        const auto on_elements = [&](Opcode opcode) {
            return call.compute(Place::element, opcode, *call.element(a), *call.element(b));
        };
        const auto on_masks = [&](Opcode opcode) {
            return call.compute(Place::mask, opcode, call.mask(a), call.mask(b));
        };
        switch (operation) {
            case ISOFORGE_OPERATOR_ADD: return on_elements(Opcode::add);
            case ISOFORGE_OPERATOR_SUB: return on_elements(Opcode::sub);
            case ISOFORGE_OPERATOR_MUL:
                if (call.element(a) == call.element(b))
                    return call.compute(Place::element, Opcode::sqr, *call.element(a));
                return on_elements(Opcode::mul);
            case ISOFORGE_OPERATOR_AND: return on_masks(Opcode::both);
            case ISOFORGE_OPERATOR_OR: return on_masks(Opcode::either);
            case ISOFORGE_OPERATOR_XOR: return on_masks(Opcode::differ);
            default: refuse_operator(operation, "two operands");
        }
    });
}

isoforge_value isoforge_program_power(isoforge_program* program, isoforge_value a, const uint8_t* exponent,
                                      size_t length) {
    return building(program, [&](BuildingCall call) {
        if (length > max_exponent_bytes)
            throw Error(ISOFORGE_PROGRAM_TOO_LARGE, "an exponent has more than 65536 bytes");
        Place* const r = call.f.element();
        call.f.pow_vartime(r, call.element(a), buffer(exponent, length));
        return call.keep(*r);
    });
}

isoforge_value isoforge_program_select(isoforge_program* program, isoforge_value a, isoforge_value b,
                                       isoforge_value mask) {
    return building(program, [&](BuildingCall call) {
        return call.compute(Place::element, Opcode::select, *call.element(a), *call.element(b),
                            call.mask(mask));
    });
}

isoforge_value isoforge_program_bit(isoforge_program* program, isoforge_value scalar, int64_t first,
                                    int64_t stride, isoforge_value counter) {
    return building(program, [&](BuildingCall call) {
        const Record& k = call.read(scalar, Record::scalar);
        const Record once{Record::counter, {}, 1};
        const Record& loop = stride != 0 ? call.read(counter, Record::counter) : once;
        if (stride != 0 &&
            std::ranges::count(call.handle.open_loops, counter.number, &OpenLoop::counter) == 0) {
            throw Error(ISOFORGE_UNSET_VALUE, "a counter is read after its loop has ended");
        }
        const auto is_inside = [&](__int128 bit) { return bit >= 0 && bit < k.extent; };
        if (loop.extent > 0 &&
            !(is_inside(first) && is_inside(first + __int128{stride} * (loop.extent - 1)))) {
            throw Error(ISOFORGE_INVALID_PROGRAM,
                        "a bit lies outside a scalar of " + std::to_string(k.extent) + " bits");
        }
        const Linear bit =
            loop.extent == 0 ? Linear() : loop.place.at * (loop.extent > 1 ? stride : 0) + first;
        return call.compute(Place::mask, Opcode::get_bit, {Place::number, bit + k.place.at.base});
    });
}

void isoforge_program_assign(isoforge_program* program, isoforge_value r, isoforge_value a) {
    building(program, [&](BuildingCall call) {
        call.copy(call.element_or_mask(r), call.read(a, call.read(r).kind).place);
        for (OpenLoop& loop : call.handle.open_loops) std::erase(loop.moved, r.number);
    });
}

void isoforge_program_swap_if(isoforge_program* program, isoforge_value a, isoforge_value b,
                              isoforge_value mask) {
    building(program, [&](BuildingCall call) {
        call.builder.emit(Opcode::swap, *call.element(a), *call.element(b), {}, call.mask(mask));
    });
}

isoforge_value isoforge_program_begin_loop(isoforge_program* program, size_t count) {
    return building(program, [&](BuildingCall call) {
        if (count > INT32_MAX) throw Error(ISOFORGE_PROGRAM_TOO_LARGE, "a loop has 2^31 turns or more");
        const isoforge_value counter =
            call.keep({Record::counter, {Place::number, call.builder.begin_loop(count)}, count});
        call.handle.open_loops.push_back({counter.number});
        return counter;
    });
}

void isoforge_program_end_loop(isoforge_program* program) {
    building(program, [](BuildingCall call) {
        call.builder.end_block();
        if (!call.handle.open_loops.back().moved.empty()) {
            throw Error(ISOFORGE_UNSET_VALUE,
                        "a value from before a loop is moved away inside it; if a container grows there, "
                        "reserve its room before the loop");
        }
        call.handle.open_loops.pop_back();
    });
}
