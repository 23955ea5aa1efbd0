#include "bench/bulk/columns.hpp"

#include "tools/cli/support/job_bytes.hpp"

namespace isoforge::bench {
namespace {

struct ProgramColumns {
    std::vector<ByteRow> inputs;
    std::vector<ByteRow> outputs;
};

BulkLoad::Run prepare_program(const Program& program, const JobRows& rows, const BulkTarget& target,
                              std::size_t jobs) {
    const auto columns = std::make_shared<ProgramColumns>();
    for (std::size_t i = 0; i < rows.front().size(); ++i) columns->inputs.push_back(column_of(rows, i, jobs));
    while (const isoforge_column_kind kind = isoforge_program_output_kind(program, columns->outputs.size())) {
        columns->outputs.emplace_back(
            jobs * (kind == ISOFORGE_COLUMN_MASK ? 1 : target.batches.front().field().encoded_size()));
    }
    const auto run = [=] {
        auto& [in, out] = *columns;
        program.run(target.batches, {out.begin(), out.end()}, {in.begin(), in.end()}, jobs);
    };
    const auto answer = [=](std::size_t job) {
        ByteRow row;
        for (const ByteRow& column : columns->outputs)
            std::copy_n(&column[job * (column.size() / jobs)], column.size() / jobs, std::back_inserter(row));
        return row;
    };
    return {run, answer};
}

}  // namespace

ByteRow random_element_bytes(const Field& field, gmp_randclass& random) {
    const ByteRow modulus = field.modulus();
    ByteRow bytes(field.encoded_size());
    for (std::size_t at = 0; at < bytes.size(); at += modulus.size())
        std::ranges::copy(cli::little_endian_bytes(random.get_z_range(cli::integer_of_bytes(modulus))),
                          &bytes[at]);
    return bytes;
}

ByteRow joined(const std::vector<ByteRow>& parts) {
    ByteRow all;
    for (const ByteRow& part : parts) std::ranges::copy(part, std::back_inserter(all));
    return all;
}

ByteRow column_of(const JobRows& rows, std::size_t operand, std::size_t jobs) {
    ByteRow column;
    for (std::size_t job = 0; job < jobs; ++job)
        std::ranges::copy(rows[job % rows.size()][operand], std::back_inserter(column));
    return column;
}

BulkLoad program_load(std::string work, std::string detail, const Field& field, const Program& program,
                      const JobRows& rows, std::function<ByteRow(const std::vector<ByteRow>&)> alone) {
    program.finish();
    return {std::move(work),
            std::move(detail),
            field,
            rows.size(),
            1024,
            [rows, alone = std::move(alone)](std::size_t job) { return alone(rows[job]); },
            [=](const BulkTarget& target, std::size_t jobs) {
                return prepare_program(program, rows, target, jobs);
            },
            program};
}

}  // namespace isoforge::bench
