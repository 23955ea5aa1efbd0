#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

int main(int argc, char** argv) {
    // Catch2 v2 returns the number of failures, which could pass for the status of a skip.
    return Catch::Session().run(argc, argv) == 0 ? 0 : 1;
}
