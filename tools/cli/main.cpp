#include "tools/cli/support/program.hpp"

int main(int argc, char** argv) {
    using namespace isoforge::cli;
    return run_program({"isoforge", "Isogeny-based cryptography on CPUs and GPUs.", Takes::one_command}, argc,
                       argv);
}
