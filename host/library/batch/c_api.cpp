#include "host/library/batch/boundary.hpp"

using namespace isoforge::core;
using isoforge::Error;

namespace {

isoforge_status compute(isoforge_operation operation, isoforge_vector* r, const isoforge_vector* a,
                        const isoforge_vector* b) {
    return guard_on(r, [&] { unwrap(r).compute(operation, unwrap(a), unwrap(b)); });
}

isoforge_status compute(isoforge_operation operation, isoforge_vector* r, const isoforge_vector* a,
                        const uint8_t* b, size_t length) {
    return guard_on(r, [&] { unwrap(r).compute(operation, unwrap(a), buffer(b, length)); });
}

}  // namespace

isoforge_status isoforge_batch_create(isoforge_batch** batch, const isoforge_field* field,
                                      isoforge_device* device, const isoforge_batch_options* options) {
    return guard([&] {
        require_pointers(batch);
        *batch = nullptr;
        require_pointers(field);
        *batch =
            new Batch(isoforge::core::unwrap(field), static_cast<Device*>(device), read_options(options));
    });
}

void isoforge_batch_destroy(isoforge_batch* batch) { delete static_cast<Batch*>(batch); }

isoforge_status isoforge_batch_wait(isoforge_batch* batch) {
    return guard_on(batch, [&] { unwrap(batch).engine().wait(); });
}

void* isoforge_batch_stream(const isoforge_batch* batch) { return unwrap(batch).engine().stream(); }
const char* isoforge_batch_kernels(const isoforge_batch* batch) { return unwrap(batch).engine().kernels(); }

const char* isoforge_batch_error(const isoforge_batch* batch, size_t* index) {
    if (batch == nullptr) return isoforge_status_message(ISOFORGE_NULL_POINTER);
    if (index != nullptr) *index = unwrap(batch).error_index;
    return unwrap(batch).error_message.c_str();
}

isoforge_status isoforge_vector_create(isoforge_vector** vector, isoforge_batch* batch, size_t length) {
    if (vector != nullptr) *vector = nullptr;
    return guard_on(batch, [&] {
        require_pointers(vector);
        *vector = new Vector(unwrap(batch), length);
    });
}

void isoforge_vector_destroy(isoforge_vector* vector) { delete static_cast<Vector*>(vector); }
size_t isoforge_vector_length(const isoforge_vector* vector) { return vector ? unwrap(vector).length() : 0; }

isoforge_status isoforge_vector_load(isoforge_vector* r, const uint8_t* bytes, size_t length) {
    return guard_on(r, [&] { unwrap(r).load(buffer(bytes, length)); });
}

isoforge_status isoforge_vector_store(uint8_t* bytes, size_t length, const isoforge_vector* a) {
    return guard_on(a, [&] { unwrap(a).store(buffer(bytes, length)); });
}

isoforge_status isoforge_vector_import(isoforge_vector* r, const uint32_t* words, size_t width) {
    return guard_on(r, [&] { unwrap(r).import_words(buffer(words, unwrap(r).length()).data(), width); });
}

isoforge_status isoforge_vector_export(uint32_t* words, size_t width, const isoforge_vector* a) {
    return guard_on(a, [&] { unwrap(a).export_words(buffer(words, unwrap(a).length()).data(), width); });
}

isoforge_status isoforge_vector_add(isoforge_vector* r, const isoforge_vector* a, const isoforge_vector* b) {
    return compute(ISOFORGE_OPERATION_ADD, r, a, b);
}

isoforge_status isoforge_vector_sub(isoforge_vector* r, const isoforge_vector* a, const isoforge_vector* b) {
    return compute(ISOFORGE_OPERATION_SUB, r, a, b);
}

isoforge_status isoforge_vector_mul(isoforge_vector* r, const isoforge_vector* a, const isoforge_vector* b) {
    return compute(ISOFORGE_OPERATION_MUL, r, a, b);
}

isoforge_status isoforge_vector_sqr(isoforge_vector* r, const isoforge_vector* a) {
    return compute(ISOFORGE_OPERATION_SQR, r, a, nullptr, 0);
}

isoforge_status isoforge_vector_scale(isoforge_vector* r, const isoforge_vector* a, const uint8_t* factor,
                                      size_t length) {
    return compute(ISOFORGE_OPERATION_SCALE, r, a, factor, length);
}

isoforge_status isoforge_vector_pow_vartime(isoforge_vector* r, const isoforge_vector* a,
                                            const uint8_t* exponent, size_t length) {
    return compute(ISOFORGE_OPERATION_POW_VARTIME, r, a, exponent, length);
}

isoforge_status isoforge_vector_invert(isoforge_vector* r, const isoforge_vector* a) {
    return compute(ISOFORGE_OPERATION_INVERT, r, a, nullptr, 0);
}

isoforge_status isoforge_vector_add_constant(isoforge_vector* r, const isoforge_vector* a,
                                             const uint8_t* value, size_t length) {
    return guard_on(r, [&] { unwrap(r).add_constant(unwrap(a), buffer(value, length)); });
}

isoforge_status isoforge_vector_fill(isoforge_vector* r, const uint8_t* value, size_t length) {
    return guard_on(r, [&] { unwrap(r).fill(buffer(value, length)); });
}

isoforge_status isoforge_vector_copy(isoforge_vector* r, size_t to, const isoforge_vector* a, size_t from,
                                     size_t count) {
    return guard_on(r, [&] { unwrap(r).copy(to, unwrap(a), from, count); });
}

isoforge_status isoforge_batch_apply(isoforge_batch* const* batches, size_t batch_count, uint32_t operation,
                                     uint8_t* r, const uint8_t* a, size_t length, const uint8_t* b,
                                     size_t b_length) {
    if (batch_count == 0) return ISOFORGE_WRONG_LENGTH;
    return guard_on(batches != nullptr ? batches[0] : nullptr, [&] {
        if (operation > ISOFORGE_OPERATION_INVERT) throw Error(ISOFORGE_INVALID_OPTION, "unknown operation");
        apply(unwrap(batches, batch_count), static_cast<isoforge_operation>(operation),
              buffer(r, length).data(), buffer(a, length), buffer(b, b_length));
    });
}
