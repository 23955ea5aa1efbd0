#include "tools/python/binding/batch.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <isoforge/device.hpp>

#include "tools/python/binding/gpus.hpp"
#include "tools/python/binding/module.hpp"

namespace isoforge::python {
namespace {

Device open_gpu([[maybe_unused]] unsigned ordinal) {
#ifdef ISOFORGE_HAS_CUDA
    return open_device(ordinal);
#else
    return {};
#endif
}

BatchObject make_batch(const FieldObject& field, const std::string& backend, std::optional<unsigned> ordinal,
                       unsigned threads) {
    return watched([=](StopFlag& /*stop*/) {
        gpu::Inventory inventory = backend == "cpu" ? gpu::Inventory() : gpu_inventory();
        if (ordinal && !inventory.devices.empty()) {
            if (*ordinal >= inventory.devices.size()) throw Error(ISOFORGE_NO_SUCH_DEVICE);
            inventory.devices = {inventory.devices[*ordinal]};
        }
        const std::vector<gpu::DeviceInfo> gpus = gpus_for(backend, inventory, 1);
        const bool on_gpu = !gpus.empty();
        const Batch batch(Field::borrow(&*field), on_gpu ? open_gpu(gpus.front().ordinal) : Device(),
                          {.threads = threads});
        return BatchObject{std::shared_ptr<Queue>(new Queue{field, batch, on_gpu})};
    });
}

VectorObject load(const BatchObject& owner, Bytes bytes) {
    const double length = 1.0 * bytes.size() / owner.queue->field->encoded_size();
    return owner.in_turn(length, [owner, bytes = std::move(bytes)](const Batch& batch) {
        return VectorObject{owner, std::make_shared<Vector>(batch, bytes)};
    });
}

Bytes store(const VectorObject& a) {
    return a.owner.in_turn(a.vector->size(), [a](const Batch& /*batch*/) { return a.vector->store(); });
}

template <void (Vector::*operation)(const Vector&, const Vector&)>
VectorObject elementwise(const VectorObject& a, const VectorObject& b) {
    return a.map(1, [b](Vector& r, const Vector& first) { (r.*operation)(first, *b.vector); });
}

VectorObject scale(const VectorObject& a, nb::handle factor) {
    return a.map(1, [bytes = encode(a.field(), nb::make_tuple(factor))](Vector& r, const Vector& first) {
        r.scale(first, bytes);
    });
}

VectorObject raise_to(const VectorObject& a, const Integer& exponent) {
    return a.map(bit_length(exponent),
                 [bytes = bytes_of(exponent)](Vector& r, const Vector& base) { r.pow_vartime(base, bytes); });
}

VectorObject add_constant(const VectorObject& a, nb::handle value) {
    return a.map(1, [bytes = encode(a.field(), nb::make_tuple(value))](Vector& r, const Vector& first) {
        r.add_constant(first, bytes);
    });
}

VectorObject slice_of(const VectorObject& a, std::size_t first, std::size_t count) {
    return a.owner.in_turn(count, [=](const Batch& /*batch*/) {
        return VectorObject{a.owner, std::make_shared<Vector>(a.vector->slice(first, count))};
    });
}

VectorObject filled(const BatchObject& owner, nb::handle value, std::size_t length) {
    return owner.in_turn(length,
                         [=, bytes = encode(owner.queue->field, nb::make_tuple(value))](const Batch& batch) {
                             const auto r = std::make_shared<Vector>(batch, length);
                             r->fill(bytes);
                             return VectorObject{owner, r};
                         });
}

VectorObject concatenated(const BatchObject& owner, const std::vector<VectorObject>& parts) {
    std::size_t length = 0;
    for (const VectorObject& part : parts) length += part.vector->size();
    return owner.in_turn(length, [=](const Batch& batch) {
        const auto r = std::make_shared<Vector>(batch, length);
        for (std::size_t at = 0; const VectorObject& part : parts) {
            r->copy(at, *part.vector, 0, part.vector->size());
            at += part.vector->size();
        }
        return VectorObject{owner, r};
    });
}

std::vector<std::string> gpu_names() {
    return watched([](StopFlag& /*stop*/) {
        const std::vector<gpu::DeviceInfo> gpus = gpu_inventory().devices;
        std::vector<std::string> names(gpus.size());
        std::ranges::transform(gpus, names.begin(), &gpu::DeviceInfo::name);
        return names;
    });
}

}  // namespace

Bytes encode(const FieldObject& field, nb::handle values) {
    const std::size_t part_bytes = field->encoded_size() / field->degree();
    Limbs residues(field->residue_limbs());
    Bytes bytes;
    Breaks breaks;
    for (const nb::handle value : values) {
        breaks.offer();
        field.read_residues(residues.data(), value);
        for (std::size_t at = 0; at < residues.size(); at += field->modulus().size()) {
            bytes.resize(bytes.size() + part_bytes);
            core::limbs_to_bytes(std::span(bytes).last(part_bytes), &residues[at]);
        }
    }
    return bytes;
}

nb::list decode(const FieldObject& field, std::span<const std::uint8_t> bytes) {
    const std::size_t part_bytes = field->encoded_size() / field->degree();
    const std::size_t n = field->modulus().size();
    Limbs residues(field->residue_limbs());
    nb::list values;
    Breaks breaks;
    while (!bytes.empty()) {
        breaks.offer();
        for (std::size_t at = 0; at < residues.size(); at += n, bytes = bytes.subspan(part_bytes)) {
            core::limbs_from_bytes({&residues[at], n}, bytes.first(part_bytes));
        }
        values.append(field.write_residues(residues.data()));
    }
    return values;
}

BatchSet::BatchSet(const std::vector<BatchObject>& batches) {
    for (const BatchObject& batch : batches) {
        batch.check_usable();
        queues_.push_back(batch.queue);
    }
    // One order for all callers, so that no two wait for each other.
    std::ranges::sort(queues_);
    queues_.erase(std::ranges::unique(queues_).begin(), queues_.end());
}

void bind_batches(nb::module_& module) {
    nb::class_<VectorObject>(module, "Vector")
        .def("__len__", [](const VectorObject& a) { return a.vector->size(); })
        .def("add", elementwise<&Vector::add>)
        .def("sub", elementwise<&Vector::sub>)
        .def("mul", elementwise<&Vector::mul>)
        .def("sqr", [](const VectorObject& a) { return a.map(1, std::mem_fn(&Vector::sqr)); })
        .def("invert", [](const VectorObject& a) { return a.map(3, std::mem_fn(&Vector::invert)); })
        .def("sqrt",
             [](const VectorObject& a) {
                 return a.map(4 * a.field()->modulus_bits(), std::mem_fn(&Vector::sqrt));
             })
        .def("scale", scale)
        .def("add_constant", add_constant)
        .def("slice", slice_of)
        .def("pow", raise_to)
        .def("values", [](const VectorObject& a) { return decode(a.field(), store(a)); })
        .def("encoding", [](const VectorObject& a) {
            const Bytes bytes = store(a);
            return nb::bytes(bytes.data(), bytes.size());
        });

    nb::class_<BatchObject>(module, "Batch")
        .def("on_gpu", [](const BatchObject& self) { return self.queue->on_gpu; })
        .def("of_values", [](const BatchObject& self,
                             nb::handle values) { return load(self, encode(self.queue->field, values)); })
        .def("of_bytes",
             [](const BatchObject& self, const nb::bytes& bytes) {
                 return load(self, {bytes.c_str(), bytes.c_str() + bytes.size()});
             })
        .def("fill", filled)
        .def("join", concatenated)
        .def("wait", [](const BatchObject& self) {
            self.in_turn(0, [](const Batch& batch) {
                batch.wait();
                return true;
            });
        });
    module.def("make_batch", make_batch).def("gpu_names", gpu_names);
}

}  // namespace isoforge::python
