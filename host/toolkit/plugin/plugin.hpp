// Code that needs an optional library (a solver, MPI) lives in a plug-in, so that a program starts without
// it.
#pragma once

#include <stdexcept>
#include <string>

// Marks a function that a plug-in offers. Its name starts with isoforge_. Plug-ins are built with the
// program, so C++ types and exceptions may cross.
#define ISOFORGE_PLUGIN_ENTRY extern "C" __attribute__((visibility("default")))

namespace isoforge {

struct MissingPlugin : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Loads libisoforge-PLUGIN.so from the run path, for good. Throws MissingPlugin, with the loader's reason, if
// it was not built or its library is not installed.
void* plugin_symbol(const std::string& plugin, const char* symbol);

template <class Signature>
Signature* plugin_function(const std::string& plugin, const char* symbol) {
    return reinterpret_cast<Signature*>(plugin_symbol(plugin, symbol));
}

}  // namespace isoforge
