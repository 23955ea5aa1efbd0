#include "host/finder/emit/emit.hpp"

#include "tools/cli/support/command.hpp"

namespace isoforge::cli {
namespace {

using emit::Target;

class EmitCommand : public Command {
public:
    void declare(Options& options) override {
        options.text("P", "PRIME", request_.prime, "An expression or a preset", Options::required);
        options.choice("--target", target_,
                       {{"armv7", Target::armv7}, {"c", Target::c}, {"cuda", Target::cuda}},
                       "ARMv7 assembly in C, portable C99, or CUDA device code (required)");
        options.choice("--word", request_.word_bits, {{"32", 32}, {"64", 64}},
                       "Bits in a word: for c, 64 by default; the other targets have 32");
        options.text("--prefix", "NAME", request_.prefix, "What every name starts with: fp by default");
    }

    int run(Format format) override {
        if (!target_) throw InputError("say what to write: --target armv7, c or cuda");
        request_.target = *target_;
        const std::string source = emit::write_header(request_);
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
    emit::HeaderRequest request_;
    std::optional<Target> target_;
};

const Registration<EmitCommand> emit_command("emit",
                                             "Write a header of constant-time arithmetic modulo a prime",
                                             "isoforge emit zero-word-765 --target armv7 > fp.h");

}  // namespace
}  // namespace isoforge::cli
