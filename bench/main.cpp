#include "tools/cli/support/program.hpp"

int main(int argc, char** argv) {
    using namespace isoforge::cli;
    return run_program({"isoforge-bench", "Runs the benchmark suites named, or all of them.", Takes::suites},
                       argc, argv);
}
