#include "host/finder/emit/emit.hpp"

#include "tools/cli/support/command.hpp"
#include "tools/cli/support/output_file.hpp"

namespace isoforge::cli {
namespace {

using emit::Target;

class EmitCommand : public Command {
public:
    void declare(Options& options) override {
        options.text("P", "PRIME", request_.prime, "An expression or a preset", Options::required);
        options.choice(
            "--target", target_,
            {{"armv7", Target::armv7}, {"c", Target::c}, {"cuda", Target::cuda}, {"x86-64", Target::x86_64}},
            "ARMv7 assembly in C, portable C99, CUDA device code, or the library's own x86-64 kernels "
            "(required)");
        options.choice("--word", request_.word_bits, {{"32", 32}, {"64", 64}},
                       "Bits in a word: for c, 64 by default; x86-64 has 64, and the others 32");
        options.text("--prefix", "NAME", request_.prefix, "What every name starts with: fp by default");
        options.text("--assembly", "FILE", assembly_,
                     "For x86-64: write the kernels here, and not into the header");
    }

    int run(Format format) override {
        if (!target_) throw InputError("say what to write: --target armv7, c or cuda, or x86-64");
        request_.target = *target_;
        const std::string source = assembly_.empty() ? emit::write_header(request_) : save_assembly();
        if (format == Format::text) {
            fmt::print("{}", source);
        } else {
            Table table("", {{"p", "p"}, {"source", "source"}});
            table.add({request_.prime, source});
            table.print(format);
        }
        return done;
    }

private:
    // Returns the header that goes with it.
    std::string save_assembly() const {
        check_writable(assembly_);
        const emit::EmittedFiles files = emit::write_header_and_assembly(request_);
        write_output(assembly_, files.assembly);
        return files.header;
    }

    emit::HeaderRequest request_;
    std::optional<Target> target_;
    std::string assembly_;
};

const Registration<EmitCommand> emit_command("emit",
                                             "Write a header of constant-time arithmetic modulo a prime",
                                             "isoforge emit zero-word-765 --target armv7 > fp.h");

}  // namespace
}  // namespace isoforge::cli
