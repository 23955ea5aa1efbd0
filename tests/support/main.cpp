#define CATCH_CONFIG_RUNNER
#include <iostream>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace {
bool has_skipped = false;
}

void isoforge::test::skip(const std::string& reason) {
    std::cout << "skipped: " << reason << '\n';
    has_skipped = true;
    throw Catch::TestFailureException();  // ends the case, and is itself no failure
}

int main(int argc, char** argv) {
    Catch::Session session;
#if ISOFORGE_CATCH_VERSION < 3
    session.configData().warnings = Catch::WarnAbout::NoTests;  // or a mistyped tag would pass
#endif
    // Catch2 v2 returns the number of failures, which could pass for the status of a skip.
    if (session.run(argc, argv) != 0) return 1;
    return has_skipped ? isoforge::test::skipped : 0;
}
