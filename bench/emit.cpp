#include <dlfcn.h>

#include <array>
#include <fstream>

#include "bench/field/chains.hpp"
#include "bench/support/scratch_shell.hpp"
#include "host/finder/emit/emit.hpp"
#include "host/library/field/generator.hpp"
#include "host/toolkit/number/presets.hpp"
#include "tools/cli/support/command.hpp"

namespace isoforge::bench {
namespace {

struct EmittedOperation {
    const char* function;
    unsigned degree;
    FieldOperation operation;
    const char* arguments;
};

constexpr std::array emitted_operations{
    EmittedOperation{"fp_add", 1, FieldOperation::add, "&a, &a, &b"},
    EmittedOperation{"fp_mul", 1, FieldOperation::mul, "&a, &a, &b"},
    EmittedOperation{"fp_sqr", 1, FieldOperation::sqr, "&a, &a"},
    EmittedOperation{"fp2_mul", 2, FieldOperation::mul, "&a, &a, &b"},
    EmittedOperation{"fp2_sqr", 2, FieldOperation::sqr, "&a, &a"},
    EmittedOperation{"fp_inv", 1, FieldOperation::invert, "&a, &a"},
};

// A header, compiled as a user would and loaded. Its code takes one time on all values, so the chains start
// from zeros.
class LoadedHeader {
public:
    LoadedHeader(const std::string& prime, emit::Target target) {
        const ScratchShell shell;
        std::ofstream source(shell / "chains.c");
        source << emit::write_header({prime, target});
        for (const auto& [function, degree, operation, arguments] : emitted_operations) {
            source << fmt::format(
                "#if {0} == 1 || FP_HAS_FP2\n{1}_element {2}_operands[2];\n"
                "void {2}_chain(long count) {{\n"
                "    {1}_element a = {2}_operands[0], b = {2}_operands[1];\n"
                "    while (count-- > 0) {2}({3});\n"
                "    {2}_operands[0] = a;\n}}\n#endif\n",
                degree, degree == 1 ? "fp" : "fp2", function, arguments);
        }
        source.close();
        shell.run("cc -O2 -shared -fPIC chains.c -o chains.so");
        library_.reset(dlopen((shell / "chains.so").c_str(), RTLD_NOW));
        if (!library_) throw std::runtime_error(dlerror());
    }

    OperationChain chain(const std::string& function) const {
        return reinterpret_cast<void (*)(long)>(dlsym(library_.get(), (function + "_chain").c_str()));
    }

private:
    std::unique_ptr<void, int (*)(void*)> library_{nullptr, dlclose};
};

class EmitSuite : public cli::Command {
public:
    void declare(cli::Options& options) override {
        options.texts("--prime", "P", primes_,
                      "A preset or an expression; may be repeated (default: four of them)");
    }

    int run(cli::Format format) override {
        if (!core::processor_runs_generated_kernels())
            throw InputError("this suite needs an x86-64 processor with BMI2 and ADX");
        if (primes_.empty()) primes_ = {"sqisign-248", "csidh-512", "sike-p751", "dctidh-194"};
        cli::Table table("Emitted code, compiled by cc -O2, over the library's time",
                         {{"prime", "prime"},
                          {"function", "function"},
                          {"library_ns", "library, ns"},
                          {"x86_64_ratio", "x86-64"},
                          {"c_ratio", "c"}});
        for (const std::string& prime : primes_) {
            const LoadedHeader assembly(prime, emit::Target::x86_64);
            const LoadedHeader portable(prime, emit::Target::c);
            for (const auto& [function, degree, operation, arguments] : emitted_operations) {
                if (!assembly.chain(function)) continue;
                const auto ns =
                    least_ns(std::array{field_chain(parse_prime(prime), operation, {.degree = degree}),
                                        assembly.chain(function), portable.chain(function)});
                table.add({prime, function, cli::Cell(ns[0], "{:.1f}"), cli::Cell(ns[1] / ns[0], "{:.2f}"),
                           cli::Cell(ns[2] / ns[0], "{:.2f}")});
            }
        }
        table.print(format);
        return cli::done;
    }

private:
    std::vector<std::string> primes_;
};

const cli::Registration<EmitSuite> emit_suite("emit", "Emitted C and x86-64, beside the library",
                                              "isoforge-bench emit --prime sike-p751");

}  // namespace
}  // namespace isoforge::bench
