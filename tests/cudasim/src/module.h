// Device code as the host program registered it: linking, variables and kernel handles.
#pragma once
#include "fatbin.h"
#include "ptx.h"

namespace sim {

struct Program;

// The machine code for some PTX. Throws a Fault if ptxas rejects it.
std::string assemble(const std::string& ptx, int arch);

class Module {
public:
    static Module* ofPtx(std::string ptx, int arch);
    static Module* ofCubin(const char* elf);
    // With separate compilation the PTX is in the parts, and the machine code in the linked image.
    Module(const void* image, std::vector<const void*> parts) : image(image), parts(std::move(parts)) {}

    // A name is looked up in `from` first, then among what other units export. A null `from` sees everything.
    Function* function(Text name, Unit* from = nullptr);
    Variable* variable(Text name, Unit* from = nullptr);
    u64 address(Variable& v, int device);  // of a .global or .const variable
    int registers(const std::string& kernel);
    void requireRunnable(int device);  // throws the driver's error
    void reinitialise(int device);
    const std::vector<std::unique_ptr<Unit>>& units();

private:
    Module(std::string ptx, const char* elf, bool isPtx);
    std::vector<Target> targets;
    const void* image = nullptr;
    std::vector<const void*> parts;
    std::vector<std::unique_ptr<Unit>> loaded;
    std::map<std::string, int> registerCounts;
    void initialise(Variable& v, int device);
};

struct Kernel {
    Module* module;
    std::string name;
    Program* programs[kMaxDevices] = {};
    u64 dynamicSharedLimit[kMaxDevices] = {};  // zero until the program opts in
    Program& program(int device);
};

}  // namespace sim
