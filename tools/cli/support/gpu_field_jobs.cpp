#include "tools/cli/support/gpu_field_jobs.hpp"

#include <list>
#include <tuple>

#include "host/library/batch/batch.hpp"
#include "tools/cli/support/open_gpu.hpp"

namespace isoforge::cli {
namespace {

using Bytes = std::vector<std::uint8_t>;
using FieldPointer = std::shared_ptr<const core::Field>;

// Enough to hide the cost of a call many times over, with the text of the jobs still small beside memory.
constexpr std::size_t max_waiting_jobs = 1 << 14;

// Jobs of one kind share a batch.
struct JobKind {
    FieldPointer field;
    isoforge_operation operation;
    Bytes exponent = {};
    bool then_invert = false;

    auto operator<=>(const JobKind&) const = default;
};

struct Operands {
    JobKind kind;
    Bytes a;
    Bytes b = {};
};

struct JobGroup {
    std::vector<std::size_t> jobs;
    Bytes a;
    Bytes b;
};

Bytes encode(const core::Field& field, const core::Limb* element) {
    Bytes bytes(field.encoded_size());
    field.encode(bytes.data(), element);
    return bytes;
}

// Nothing, for a job that the host must answer.
std::optional<Operands> operands_of(const Job& job, FieldCache& fields) try {
    const FieldPointer field = fields.field_of(job);
    const auto operand = [&](const char* key) {
        return encode(*field, read_element(*field, job.at(key), key).data());
    };
    const std::string name = job.word("op");
    const Bytes a = operand("a");
    const Bytes zero(a.size());
    // Read before the result is begun: g++ 12 destroys a nested aggregate twice if a later initialiser
    // throws.
    const Bytes b = name == "add" || name == "sub" || name == "mul" ? operand("b") : Bytes{};
    if (name == "add") return Operands{{field, ISOFORGE_OPERATION_ADD}, a, b};
    if (name == "sub") return Operands{{field, ISOFORGE_OPERATION_SUB}, a, b};
    if (name == "mul") return Operands{{field, ISOFORGE_OPERATION_MUL}, a, b};
    if (name == "neg") return Operands{{field, ISOFORGE_OPERATION_SUB}, zero, a};
    if (name == "sqr") return Operands{{field, ISOFORGE_OPERATION_SQR}, a};
    if (name == "inv" && a != zero) return Operands{{field, ISOFORGE_OPERATION_INVERT}, a};
    if (name != "pow") return std::nullopt;

    const Integer exponent = job.integer("b");
    if (exponent < 0 && a == zero) return std::nullopt;
    Bytes magnitude((bit_length(exponent) + 7) / 8);
    core::limbs_to_bytes(magnitude, limbs_of(exponent).data());
    return Operands{{field, ISOFORGE_OPERATION_POW_VARTIME, magnitude, exponent < 0}, a};
} catch (const std::exception&) {
    return std::nullopt;
}

class Gpus {
public:
    explicit Gpus(const std::vector<gpu::DeviceInfo>& gpus) {
        for (const gpu::DeviceInfo& gpu : gpus) devices_.push_back(open_gpu(gpu));
    }

    // Leaves the results in group.a.
    void compute(const JobKind& kind, JobGroup& group) {
        if (kind.field != field_) open_batches(kind.field);
        std::vector<core::Batch*> batches;
        for (core::Batch& batch : batches_) batches.push_back(&batch);
        core::apply(batches, kind.operation, group.a.data(), group.a,
                    group.b.empty() ? kind.exponent : group.b);
        if (kind.then_invert) core::apply(batches, ISOFORGE_OPERATION_INVERT, group.a.data(), group.a, {});
    }

private:
    // One field at a time, since a batch holds pinned memory and the jobs may name any number of primes.
    void open_batches(const FieldPointer& field) {
        batches_.clear();
        field_.reset();
        std::list<core::Batch> opened;
        for (const auto& device : devices_)
            opened.emplace_back(*field, device.get(), isoforge_batch_options{});
        batches_ = std::move(opened);
        field_ = field;
    }

    std::vector<std::shared_ptr<core::Device>> devices_;
    FieldPointer field_;
    std::list<core::Batch> batches_;
};

// A job that has neither is for the host to answer.
struct BatchResult {
    JsonValue value;
    std::exception_ptr failure;
};

void compute_group(std::vector<BatchResult>& results, const JobKind& kind, JobGroup& group, Gpus& gpus) try {
    gpus.compute(kind, group);
    const core::Field& field = *kind.field;
    std::vector<core::Limb> element(field.limbs());
    for (std::size_t i = 0; i < group.jobs.size(); ++i) {
        if (field.decode(element.data(), &group.a[i * field.encoded_size()]) == 0) {
            throw std::runtime_error("a GPU gave a result that is not below p");
        }
        results[group.jobs[i]].value = write_element(field, element.data());
    }
} catch (const std::exception&) {
    for (const std::size_t job : group.jobs) results[job].failure = std::current_exception();
}

std::vector<BatchResult> results_of(const std::vector<Job>& jobs, FieldCache& fields, Gpus& gpus) {
    std::map<JobKind, JobGroup> groups;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        const std::optional<Operands> operands = operands_of(jobs[i], fields);
        if (!operands) continue;
        JobGroup& group = groups[operands->kind];
        group.jobs.push_back(i);
        group.a.insert(group.a.end(), operands->a.begin(), operands->a.end());
        group.b.insert(group.b.end(), operands->b.begin(), operands->b.end());
    }
    std::vector<BatchResult> results(jobs.size());
    for (auto& [kind, group] : groups) compute_group(results, kind, group, gpus);
    return results;
}

}  // namespace

int run_field_jobs_on_gpus(JobRunner& jobs, FieldCache& fields, const std::vector<gpu::DeviceInfo>& gpus,
                           const JobRunner::Solver& on_host) {
    for (const gpu::DeviceInfo& gpu : gpus) fmt::print(stderr, "isoforge: computing on {}\n", gpu.name);
    Gpus open(gpus);
    std::vector<Job> waiting;
    const auto answer_waiting = [&] {
        const std::vector<Job> batch = std::exchange(waiting, {});
        const std::vector<BatchResult> results = results_of(batch, fields, open);
        for (std::size_t i = 0; i < batch.size(); ++i) {
            jobs.answer(batch[i], [&](const Job& job) {
                if (results[i].failure) std::rethrow_exception(results[i].failure);
                return results[i].value.is_null() ? on_host(job) : JsonObject{{"result", results[i].value}};
            });
        }
    };
    try {
        while (std::optional<Job> job = jobs.next()) {
            waiting.push_back(std::move(*job));
            // A program that sends one job and waits for its answer must get it.
            if (waiting.size() == max_waiting_jobs || !jobs.has_input_ready()) answer_waiting();
        }
    } catch (const InputError&) {
        answer_waiting();
        throw;
    }
    answer_waiting();
    return jobs.status();
}

}  // namespace isoforge::cli
