// Loads the plugin, unloads it, and loads it again.
#include <dlfcn.h>

#include <initializer_list>

int main(int, char** argv) {
    for (bool unload : {true, false}) {
        void* plugin = dlopen(argv[1], RTLD_NOW);
        if (!plugin) return 1;
        reinterpret_cast<void (*)()>(dlsym(plugin, "work"))();
        if (unload) dlclose(plugin);
    }
}
