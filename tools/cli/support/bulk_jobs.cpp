#include "tools/cli/support/bulk_jobs.hpp"

#include "tools/cli/support/open_gpu.hpp"

namespace isoforge::cli {
namespace {

// Jobs wait until there are so many, which hides the cost of a call and fills a GPU.
constexpr std::size_t waiting_jobs_for_a_thread = 1 << 10;
constexpr std::size_t waiting_jobs_for_a_gpu = 1 << 16;
// Or until their text and operands have so many bytes. Parsed, text takes up to twenty times as much.
constexpr std::size_t waiting_bytes_for_the_cpu = 1 << 22;
constexpr std::size_t waiting_bytes_for_gpus = 1 << 25;
// Or until there are so many groups, since each may hold a field of its own.
constexpr std::size_t most_waiting_groups = 256;

// Fewer jobs leave most lanes empty, and are done sooner one by one.
constexpr std::size_t least_group_that_pays = 4;

class Gatherer {
public:
    Gatherer(JobRunner& jobs, const BulkMachine& machine, const BulkReader& read,
             const JobRunner::Solver& alone)
        : jobs_(jobs), machine_(machine), read_(read), alone_(alone) {
        for (const gpu::DeviceInfo& gpu : machine.gpus) {
            fmt::print(stderr, "isoforge: computing on {}\n", gpu.name);
            devices_.emplace_back(open_gpu(gpu));
        }
        if (devices_.empty()) devices_.emplace_back();
    }

    BulkOutcome run() {
        outcome_.status =
            jobs_.gather([this](Job job) { take(std::move(job)); }, [this] { answer_waiting(); });
        return outcome_;
    }

private:
    using FieldPointer = std::shared_ptr<const core::Field>;

    struct WaitingJob {
        Job job;
        JsonObject answer = {};
        std::exception_ptr failure = {};
    };

    struct WaitingGroup {
        JobGroup operands;
        decltype(BulkJob::solve) solve;
        std::vector<std::size_t> members;
    };

    std::optional<BulkJob> read(const Job& job) const try {
        return read_(job);
    } catch (const std::exception&) {
        return std::nullopt;
    }

    void take(Job job) {
        bytes_ += job.text_length();
        if (std::optional<BulkJob> given = read(job)) join(std::move(*given));
        waiting_.push_back({std::move(job)});
        if (is_full()) answer_waiting();
    }

    void join(BulkJob given) {
        WaitingGroup& group = groups_[{given.field, given.kind}];
        if (group.members.empty()) {
            group.operands = {given.field, 0, std::vector<ByteColumn>(given.operands.size())};
            group.solve = std::move(given.solve);
        }
        for (std::size_t i = 0; i < given.operands.size(); ++i) {
            ByteColumn& column = group.operands.columns[i];
            column.insert(column.end(), given.operands[i].begin(), given.operands[i].end());
            bytes_ += given.operands[i].size();
        }
        ++group.operands.size;
        group.members.push_back(waiting_.size());
    }

    [[nodiscard]] bool is_full() const {
        const std::size_t gpus = machine_.gpus.size();
        return groups_.size() == most_waiting_groups ||
               bytes_ >= (gpus > 0 ? waiting_bytes_for_gpus : waiting_bytes_for_the_cpu) ||
               waiting_.size() >=
                   (gpus > 0 ? waiting_jobs_for_a_gpu * gpus : waiting_jobs_for_a_thread * machine_.threads);
    }

    // For one field at a time, since a batch holds pinned memory and the jobs may name any number of primes.
    std::span<const Batch> batches_for(const FieldPointer& field) {
        if (field == field_) return batches_;
        batches_.clear();
        field_.reset();
        const auto threads =
            static_cast<std::uint32_t>(std::max<std::size_t>(machine_.threads / devices_.size(), 1));
        std::vector<Batch> opened;
        opened.reserve(devices_.size());
        for (const Device& device : devices_)
            opened.emplace_back(Field::borrow(field.get()), device, BatchOptions{.threads = threads});
        field_ = field;
        return batches_ = std::move(opened);
    }

    // The failure of a device is that of every job in the group, and is not hidden by solving them alone.
    void solve(WaitingGroup& group, std::vector<WaitingJob>& all) try {
        GroupAnswers answers = group.solve(group.operands, batches_for(group.operands.field));
        for (std::size_t i = 0; i < answers.size(); ++i) all[group.members[i]].answer = std::move(answers[i]);
    } catch (const std::exception&) {
        for (const std::size_t member : group.members) all[member].failure = std::current_exception();
    }

    void answer_waiting() {
        std::vector<WaitingJob> all = std::exchange(waiting_, {});
        bytes_ = 0;
        for (auto& [kind, group] : std::exchange(groups_, {})) {
            if (group.members.size() >= machine_.least_group) solve(group, all);
        }
        for (WaitingJob& one : all) {
            ++outcome_.jobs;
            outcome_.in_bulk += one.answer.empty() ? 0 : 1;
            jobs_.answer(one.job, [&](const Job& job) {
                if (one.failure) std::rethrow_exception(one.failure);
                return one.answer.empty() ? alone_(job) : std::move(one.answer);
            });
        }
    }

    JobRunner& jobs_;
    const BulkMachine& machine_;
    const BulkReader& read_;
    const JobRunner::Solver& alone_;
    std::vector<Device> devices_;
    FieldPointer field_;
    std::vector<Batch> batches_;
    std::vector<WaitingJob> waiting_;
    std::map<std::pair<FieldPointer, std::string>, WaitingGroup> groups_;
    std::size_t bytes_ = 0;
    BulkOutcome outcome_{};
};

}  // namespace

JsonValue JobGroup::write_element(const ByteColumn& elements, std::size_t job) const {
    std::vector<core::Limb> element(field->limbs());
    if (field->decode(element.data(), &elements[job * field->encoded_size()]) == 0)
        throw std::runtime_error("a batch gave a result that is not below p");
    return cli::write_element(*field, element.data());
}

ByteColumn operand_of(const core::Field& field, const core::Limb* element) {
    ByteColumn bytes(field.encoded_size());
    field.encode(bytes.data(), element);
    return bytes;
}

BulkOutcome answer_in_bulk(JobRunner& jobs, const BulkMachine& machine, const BulkReader& read,
                           const JobRunner::Solver& alone) {
    return Gatherer(jobs, machine, read, alone).run();
}

void BulkOptions::declare(Options& options) {
    options.flag("--bulk", is_flagged,
                 "Run like jobs together in vector lanes, on threads or on GPUs, for throughput");
    declare_backend(options, backend);
}

int BulkOptions::run(JobRunner& jobs, unsigned threads, const BulkReader& read,
                     const JobRunner::Solver& alone) const {
    const BulkMachine machine{choose_gpus(backend), threads,
                              backend == Backend::cuda ? 1 : least_group_that_pays};
    const BulkOutcome outcome = answer_in_bulk(jobs, machine, read, alone);
    fmt::print(stderr, "isoforge: {} of {} jobs ran in bulk\n", outcome.in_bulk, outcome.jobs);
    return outcome.status;
}

}  // namespace isoforge::cli
