// What the system may refuse any command: a stream, memory or a thread.
#pragma once

#include <exception>

namespace isoforge::cli {

// Call this first. From then on:
//  - no file takes the place of a closed standard stream, whose use still fails;
//  - what cannot be written to standard error is dropped, so that a message never costs a result;
//  - a limit on the size of files reads as a full disk does;
//  - where a failure cannot be thrown, as in GMP, the program reports it and ends with status 1.
void guard_against_failures(const char* program_name);

// One line on standard error. It needs no memory.
void report_failure(const std::exception& error);

}  // namespace isoforge::cli
