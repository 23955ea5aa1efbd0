// Jobs stream through the batches in chunks. Each batch has a thread, which takes the next chunk when it is
// free. An engine only queues a chunk, so that thread prepares the next one meanwhile, and waits once for a
// wave of many.
#include "host/library/bulk/runner.hpp"

#include <cstring>
#include <deque>

#include "host/library/batch/boundary.hpp"
#include "host/library/integer/scratch.hpp"

namespace isoforge::core {
namespace {

static_assert(std::endian::native == std::endian::little, "rows of bytes are read as words");

// A wave ends when its flags and statuses have grown to this.
constexpr std::size_t wave_bytes = 32 << 20;

std::size_t bytes_of(const Port& port, const Field& field) {
    return port.kind == Port::bits ? (port.bit_count + 7) / 8 : field.encoded_size();
}

template <class Column>
void check_columns(const std::string& side, std::span<const Column> columns, std::span<const Port> ports,
                   std::span<Batch* const> batches, std::size_t jobs) {
    using std::to_string;
    if (columns.size() != ports.size()) {
        throw Error(ISOFORGE_WRONG_LENGTH, "the program has " + to_string(ports.size()) + " " + side +
                                               "s, not " + to_string(columns.size()));
    }
    for (std::size_t i = 0; i < ports.size(); ++i) {
        const std::string name = side + " " + to_string(i);
        if (columns[i].vector == nullptr) {
            const std::size_t size = bytes_of(ports[i], batches.front()->field());
            const std::size_t length = buffer(columns[i].bytes, columns[i].length).size();
            if (DoubleLimb{jobs} * size == length) continue;
            throw Error(ISOFORGE_WRONG_LENGTH, name + " has " + to_string(length) + " bytes, for " +
                                                   to_string(jobs) + " jobs of " + to_string(size) + " each");
        }
        if (ports[i].kind == Port::bits) {
            throw Error(ISOFORGE_INVALID_OPTION, name + " is a scalar or a mask, which a vector cannot hold");
        }
        const Vector& vector = unwrap(columns[i].vector);
        for (const Batch* batch : batches) vector.check_belongs_to(*batch);
        if (vector.length() == jobs) continue;
        throw Error(ISOFORGE_UNEQUAL_LENGTHS, name + " has " + to_string(vector.length()) +
                                                  " elements, for " + to_string(jobs) + " jobs");
    }
}

// Jobs that one batch takes at once.
struct JobChunk {
    std::size_t first;
    std::vector<isoforge_status> statuses;
    std::vector<Bytecode::Word> flags = {};

    [[nodiscard]] std::size_t size() const { return statuses.size(); }
};

// One batch's room for a chunk.
class ChunkRunner {
public:
    ChunkRunner(const Program& program, const ProgramJobs& jobs, Batch& batch, std::size_t share)
        : program_(program),
          jobs_(jobs),
          batch_(batch),
          engine_(batch.engine()),
          size_(batch.field().encoded_size()),
          tiles_(std::min(engine_.prepare(program.code, share, columns()), batch.layout().tiles_for(share))),
          room_(engine_, columns() * tiles_),
          constants_(engine_, program.constants.size() / size_),
          writes_(engine_) {
        std::vector<std::uint8_t> repeated;
        for (auto constant = program.constants.begin(); constant != program.constants.end();
             std::advance(constant, size_)) {
            for (std::size_t i = 0; i < width(); ++i)
                std::copy_n(constant, size_, std::back_inserter(repeated));
        }
        if (!repeated.empty())
            engine_.read(constants_.data(), repeated.data(), batch.canonical(repeated.size() / size_));
    }

    [[nodiscard]] std::size_t capacity() const { return tiles_ * width(); }
    void finish() const { writes_.finish(); }

    void queue(JobChunk& chunk) {
        const std::size_t tiles = batch_.layout().tiles_for(chunk.size());
        std::size_t taken = 0;
        const auto place_of = [&](const isoforge_vector* vector) {
            if (vector != nullptr) return unwrap(vector).tiles().data() + offset(chunk.first / width());
            return room_.data() + offset(tiles_ * taken++);
        };

        const std::size_t scalar_words = tiles * width() * program_.code.scalar_words;
        SecretLimbs rows((scalar_words + 1) / 2);
        std::vector<const std::byte*> inputs;
        for (std::size_t i = 0; i < program_.inputs.size(); ++i) {
            const isoforge_input& column = jobs_.inputs[i];
            if (program_.inputs[i].kind == Port::bits) {
                spread_scalars(reinterpret_cast<std::uint8_t*>(rows.data()), program_.inputs[i], column.bytes,
                               chunk);
                continue;
            }
            std::byte* const place = place_of(column.vector);
            if (column.vector == nullptr) read_checked(place, column.bytes + chunk.first * size_, chunk);
            inputs.push_back(place);
        }

        std::vector<std::byte*> outputs;
        for (std::size_t i = 0; i < program_.outputs.size(); ++i) {
            if (program_.outputs[i].kind != Port::bits) outputs.push_back(place_of(jobs_.outputs[i].vector));
            if (program_.outputs[i].kind == Port::quotient) outputs.push_back(place_of(nullptr));
        }
        chunk.flags.resize(tiles * width() * program_.code.flag_words);
        engine_.execute({program_.code,
                         tiles,
                         inputs,
                         outputs,
                         constants_.data(),
                         {reinterpret_cast<const Bytecode::Word*>(rows.data()), scalar_words},
                         chunk.flags});

        for (std::size_t i = 0; i < program_.outputs.size(); ++i) {
            const Port& port = program_.outputs[i];
            if (port.kind == Port::bits) continue;
            std::byte* const result = outputs[port.first];
            if (port.kind == Port::quotient) {
                std::byte* const denominator = outputs[port.first + 1];
                batch_.compute(ISOFORGE_OPERATION_INVERT, denominator, denominator, {}, tiles);
                batch_.compute(ISOFORGE_OPERATION_MUL, result, result, {denominator}, tiles);
            }
            if (jobs_.outputs[i].vector != nullptr) continue;
            engine_.write(jobs_.outputs[i].bytes + chunk.first * size_, batch_.canonical(chunk.size()),
                          result);
        }
    }

private:
    [[nodiscard]] std::size_t width() const { return batch_.layout().tile_elements; }
    [[nodiscard]] std::size_t offset(std::size_t tiles) const { return tiles * batch_.layout().tile_bytes; }

    // Those that no vector holds.
    [[nodiscard]] std::size_t columns() const {
        std::size_t count = 0;
        const auto add = [&](const std::vector<Port>& ports, auto given) {
            for (std::size_t i = 0; i < ports.size(); ++i) {
                count += ports[i].kind != Port::bits && given[i].vector == nullptr ? 1 : 0;
                count += ports[i].kind == Port::quotient ? 1 : 0;
            }
        };
        add(program_.inputs, jobs_.inputs);
        add(program_.outputs, jobs_.outputs);
        return count;
    }

    void spread_scalars(std::uint8_t* rows, const Port& port, const std::uint8_t* scalars,
                        const JobChunk& chunk) const {
        const std::size_t size = bytes_of(port, batch_.field());
        const std::size_t row_bytes = program_.code.scalar_words * sizeof(Bytecode::Word);
        for (std::size_t job = 0; job < chunk.size() && size > 0; ++job) {
            std::uint8_t* const end = std::copy_n(scalars + (chunk.first + job) * size, size,
                                                  rows + job * row_bytes + port.first / 8);
            end[-1] &= 0xff >> (8 * size - port.bit_count);
        }
    }

    // An element that is not below p fails its job, which then runs on a zero. Only that verdict steers a
    // branch.
    void read_checked(std::byte* tiles, const std::uint8_t* bytes, JobChunk& chunk) const {
        const Plain plain = batch_.canonical(chunk.size());
        const std::span<const Limb> p = batch_.field().modulus();
        SecretLimbs value(p.size());
        std::vector<std::uint8_t> mended;
        for (std::size_t at = 0; at < chunk.size() * size_; at += plain.value_bytes) {
            value.data()[p.size() - 1] = 0;
            std::memcpy(value.data(), bytes + at, plain.value_bytes);
            if (sub_limbs(value.data(), value.data(), p.data(), p.size()) != 0) continue;
            if (mended.empty()) mended.assign(bytes, bytes + chunk.size() * size_);
            std::fill_n(&mended[at], plain.value_bytes, 0);
            chunk.statuses[at / size_] = ISOFORGE_VALUE_OUT_OF_RANGE;
        }
        engine_.read(tiles, mended.empty() ? bytes : mended.data(), plain);
    }

    const Program& program_;
    const ProgramJobs& jobs_;
    Batch& batch_;
    Engine& engine_;
    std::size_t size_;
    std::size_t tiles_;
    Tiles room_;
    Tiles constants_;
    PendingWrites writes_;
};

// Turns the flags of a chunk that has been run into statuses and outputs.
void settle(const Program& program, const ProgramJobs& jobs, const Field& field, JobChunk& chunk) {
    for (std::size_t job = 0; job < chunk.size(); ++job) {
        const auto* flags =
            reinterpret_cast<const std::uint8_t*>(chunk.flags.data() + job * program.code.flag_words);
        isoforge_status& status = chunk.statuses[job];
        for (const Failure& failure : program.failures) {
            if (status == ISOFORGE_OK && flags[failure.bit / 8] != 0) status = failure.status;
        }
        for (std::size_t i = 0; i < program.outputs.size(); ++i) {
            if (jobs.outputs[i].vector != nullptr) continue;
            const Port& port = program.outputs[i];
            const std::size_t size = bytes_of(port, field);
            std::uint8_t* const bytes = jobs.outputs[i].bytes + (chunk.first + job) * size;
            if (port.kind == Port::bits) std::copy_n(flags + port.first / 8, size, bytes);
            if (status != ISOFORGE_OK) std::fill_n(bytes, size, 0);
        }
    }
    if (jobs.statuses != nullptr) std::ranges::copy(chunk.statuses, jobs.statuses + chunk.first);
}

struct FailedJob {
    std::size_t job = SIZE_MAX;
    isoforge_status status = ISOFORGE_OK;
};

// Runs chunks from job `next` on until none is left, and returns the first failure among them.
FailedJob run_chunks(const Program& program, const ProgramJobs& jobs, Batch& batch, std::size_t share,
                     std::atomic<std::size_t>& next) {
    std::deque<JobChunk> wave;  // the device writes to it until the runner is gone
    ChunkRunner runner(program, jobs, batch, share);
    const std::size_t chunk_bytes =
        runner.capacity() * sizeof(Bytecode::Word) * (1 + program.code.flag_words);
    FailedJob failed;
    for (; next < jobs.count; wave.clear()) {
        while (wave.size() <= wave_bytes / chunk_bytes) {
            const std::size_t first = next.fetch_add(runner.capacity());
            if (first >= jobs.count) break;
            const std::size_t count = std::min(runner.capacity(), jobs.count - first);
            runner.queue(wave.emplace_back(JobChunk{first, std::vector(count, ISOFORGE_OK)}));
        }
        runner.finish();
        for (JobChunk& chunk : wave) {
            settle(program, jobs, batch.field(), chunk);
            for (std::size_t job = 0; job < chunk.size() && failed.status == ISOFORGE_OK; ++job) {
                if (chunk.statuses[job] != ISOFORGE_OK) failed = {chunk.first + job, chunk.statuses[job]};
            }
        }
    }
    return failed;
}

}  // namespace

void run_program(const Program& program, std::span<Batch* const> batches, const ProgramJobs& jobs) {
    const Field& field = batches.front()->field();
    for (const Batch* batch : batches) batches.front()->check_same_field(*batch);
    if (field.degree() != program.degree || !std::ranges::equal(field.modulus(), program.modulus)) {
        throw Error(ISOFORGE_MIXED_FIELDS, "the program was built for another field than the batch's");
    }
    check_columns("input", jobs.inputs, program.inputs, batches, jobs.count);
    check_columns("output", jobs.outputs, program.outputs, batches, jobs.count);
    if (jobs.count == 0) return;

    std::vector<Batch*> distinct(batches.begin(), batches.end());
    std::ranges::sort(distinct);
    distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
    const std::size_t share = (jobs.count - 1) / distinct.size() + 1;
    std::vector<FailedJob> failures(distinct.size());
    std::atomic<std::size_t> next = 0;
    for_each_index(distinct.size(), distinct.size(), [&](std::size_t index, unsigned /*thread*/) {
        failures[index] = run_chunks(program, jobs, *distinct[index], share, next);
    });

    const auto [job, status] = std::ranges::min(failures, {}, &FailedJob::job);
    if (status == ISOFORGE_OK || jobs.statuses != nullptr) return;
    throw ErrorAtIndex(status, "job " + std::to_string(job) + ": " + isoforge_status_message(status), job);
}

}  // namespace isoforge::core
