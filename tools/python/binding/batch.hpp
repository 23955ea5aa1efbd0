#pragma once

#include <cmath>
#include <isoforge/batch.hpp>

#include "tools/python/binding/field.hpp"

namespace isoforge::python {

using Bytes = std::vector<std::uint8_t>;

struct Queue {
    FieldObject field;
    Batch batch;
    bool on_gpu;
    pid_t process = getpid();
    Turns turns{};
};

struct BatchObject {
    std::shared_ptr<Queue> queue;

    void check_usable() const {
        if (queue->on_gpu && queue->process != getpid()) {
            throw std::runtime_error("CUDA does not survive a fork; start processes with the spawn method");
        }
        queue->turns.check_usable("this batch");
    }

    // Runs work(batch), of about so many field products, in its turn.
    template <class Work>
    auto in_turn(double products, Work work) const {
        check_usable();
        auto locked = [shared = queue, work = std::move(work)](const core::Field& /*field*/) mutable {
            const std::scoped_lock lock(shared->turns);
            return work(shared->batch);
        };
        // Any call on a GPU may wait for all that is queued, or for a compiler.
        return queue->field.compute(queue->on_gpu ? HUGE_VAL : products, std::move(locked));
    }
};

// It never changes. Freeing its memory needs no turn.
struct VectorObject {
    BatchObject owner;
    std::shared_ptr<const Vector> vector;

    const FieldObject& field() const { return owner.queue->field; }

    // The new vector that set(r, this one) makes, for about so many products an element.
    template <class Set>
    VectorObject map(double products, Set set) const {
        return owner.in_turn(products * vector->size(),
                             [self = *this, set = std::move(set)](const Batch& batch) {
                                 const auto r = std::make_shared<Vector>(batch, self.vector->size());
                                 set(*r, *self.vector);
                                 return VectorObject{self.owner, r};
                             });
    }
};

// Batches that one call shares its jobs among. Make it with the GIL.
class BatchSet {
public:
    explicit BatchSet(const std::vector<BatchObject>& batches);

    // Runs work(batches) in the turn of them all. Call it without the GIL.
    template <class Work>
    auto in_turn(const Work& work) const {
        std::vector<std::unique_lock<std::mutex>> locks;
        std::vector<Batch> batches;
        for (const auto& queue : queues_) {
            locks.emplace_back(queue->turns);
            batches.push_back(queue->batch);
        }
        return work(std::span<const Batch>(batches));
    }

private:
    std::vector<std::shared_ptr<Queue>> queues_;
};

// Between canonical bytes and the values of an iterable.
Bytes encode(const FieldObject& field, nb::handle values);
nb::list decode(const FieldObject& field, std::span<const std::uint8_t> bytes);

// From the index of each job that has failed to the cause.
nb::dict failures_among(std::span<const isoforge_status> statuses);

}  // namespace isoforge::python
