// State that the api_*.cpp files share. Work in a stream is put off until something waits for it,
// so that a missing synchronisation gives stale data.
#pragma once
#include <cuda_runtime_api.h>

#include <deque>
#include <functional>

#include "machine.h"

namespace sim {

// A point in a stream: reached when the stream has completed this many tasks.
struct Mark {
    CUstream_st* stream = nullptr;
    u64 tasks = 0;
    bool reached() const;
    void wait() const;
    void await(bool asleep) const;  // a wait by a host thread, which the statistics count
};

}  // namespace sim

struct CUstream_st {
    struct Task {
        std::function<void()> run;
        std::vector<sim::Mark> after;
    };
    int device;
    unsigned flags;
    int priority = 0;
    std::deque<Task> queue = {};
    sim::u64 completed = 0;
    sim::Mark end() { return {this, completed + queue.size()}; }
};

namespace sim {

extern thread_local int currentDevice;
extern thread_local cudaError_t lastError;
extern cudaError_t stickyError;  // set by a failed kernel; every later call returns it
extern bool exiting;
extern thread_local bool inHostFunction;

CUstream_st& streamOf(cudaStream_t handle);
void enqueue(cudaStream_t handle, std::function<void()> run, Mark after = {});
void synchronise(int device);
void resetStreams(int device);
void resetSymbols(int device);
void checkDevice(int device);
Allocation& symbolAllocation(const void* symbol);
int attribute(cudaDeviceAttr which, int device = currentDevice);

inline void require(bool ok, cudaError_t code, const std::string& bug = {}) {
    if (!ok) throw Fault{code, bug};
}

// Runs the body of an API function under the global lock and turns a Fault into an error code.
cudaError_t guarded(const char* name, const std::function<void()>& body);
#define API(...)                                             \
    {                                                        \
        return sim::guarded(__func__, [&] { __VA_ARGS__; }); \
    }

}  // namespace sim
