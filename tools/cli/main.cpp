#include "tools/cli/support/program.hpp"

int main(int argc, char** argv) {
    using namespace isoforge::cli;
    const ProgramInfo program{"isoforge",
                              "Isogeny-based cryptography on CPUs and GPUs.",
                              Takes::one_command,
                              {{"Choose a prime", {"scan", "inspect", "compare", "verify", "emit"}},
                               {"Find primes with zero words",
                                {"cheapest", "count", "search", "hunt", "moduli", "status", "merge"}},
                               {"Compute", {"field", "ladder", "isogeny", "pairing", "surface"}},
                               {"Run a protocol", {"csidh", "sqisign", "sike", "exchange"}},
                               {"Plan and look", {"strategy", "base-cases", "info"}}}};
    return run_program(program, argc, argv);
}
