#include "host/toolkit/plugin/plugin.hpp"

#include <dlfcn.h>

namespace isoforge {

void* plugin_symbol(const std::string& plugin, const char* symbol) {
    // Global, because Open MPI's own components look for its symbols there.
    void* const library = dlopen(("libisoforge-" + plugin + ".so").c_str(), RTLD_NOW | RTLD_GLOBAL);
    void* const address = library != nullptr ? dlsym(library, symbol) : nullptr;
    if (address == nullptr) throw MissingPlugin(dlerror());
    return address;
}

}  // namespace isoforge
