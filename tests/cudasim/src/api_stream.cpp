// Runtime API: streams and events.
#include <chrono>
#include <set>

#include "runtime.h"

struct CUevent_st {
    unsigned flags;
    int device;
    sim::Mark mark = {};
    std::shared_ptr<std::chrono::steady_clock::time_point> time = {};
};

namespace sim {
namespace {

constexpr size_t kQueueLimit = 1024;

// Streams are never deleted: marks may outlive them.
auto& streams = *new std::set<CUstream_st*>;  // live, or destroyed with work left
auto& handles = *new std::set<CUstream_st*>;
auto& events = *new std::set<CUevent_st*>;
CUstream_st* defaultStreams[kMaxDevices];

CUstream_st* createStream(unsigned flags, int priority = 0) {
    auto* stream = new CUstream_st{currentDevice, flags, priority};
    streams.insert(stream), handles.insert(stream);
    return stream;
}

CUevent_st& eventOf(cudaEvent_t handle) {
    require(events.count(handle), cudaErrorInvalidResourceHandle, "not an event, or already destroyed");
    return *handle;
}

// The first query of unfinished work says "not ready"; the second one does the work.
void poll(Mark mark) {
    static auto& asked = *new std::set<CUstream_st*>;
    if (!mark.reached()) require(!asked.insert(mark.stream).second, cudaErrorNotReady);
    asked.erase(mark.stream);
    mark.wait();
}

void enqueueHostFunction(cudaStream_t stream, std::function<void()> call) {
    enqueue(stream, [=] {
        if (!exiting) inHostFunction = true, call(), inHostFunction = false;
    });
}

}  // namespace

bool Mark::reached() const { return !stream || stream->completed >= tasks; }

void Mark::wait() const {
    while (!reached()) {
        for (Mark earlier : std::vector(stream->queue.front().after)) earlier.wait();
        auto run = std::move(stream->queue.front().run);
        stream->queue.pop_front(), ++stream->completed;
        try {
            if (run && !stickyError) run();
        } catch (const Fault& fault) {
            report(fault.text);
            stickyError = fault.code;
        }
    }
}

void Mark::await(bool asleep) const {
    if (!reached()) recordWait(asleep);
    wait();
}

CUstream_st& streamOf(cudaStream_t handle) {
    if (handle == nullptr || handle == cudaStreamLegacy || handle == cudaStreamPerThread) {
        CUstream_st*& stream = defaultStreams[currentDevice];
        return *(stream ? stream : stream = createStream(0));
    }
    require(handles.count(handle), cudaErrorInvalidResourceHandle, "not a stream, or already destroyed");
    return *handle;
}

void enqueue(cudaStream_t handle, std::function<void()> run, Mark after) {
    CUstream_st &stream = streamOf(handle), *standard = defaultStreams[stream.device];
    CUstream_st::Task task{std::move(run), {after}};
    // The default stream and the blocking streams wait for each other.
    for (CUstream_st* other : streams)
        if (other != &stream && other->device == stream.device &&
            (other == standard || &stream == standard) &&
            !((other->flags | stream.flags) & cudaStreamNonBlocking))
            task.after.push_back(other->end());
    stream.queue.push_back(std::move(task));
    if (options().eager || stream.queue.size() > kQueueLimit) stream.end().wait();
}

void synchronise(int device) {
    for (CUstream_st* stream : std::set(streams))
        if (stream->device == device) stream->end().wait();
    std::erase_if(streams, [](CUstream_st* s) { return s->queue.empty() && !handles.count(s); });
}

void resetStreams(int device) {
    std::erase_if(handles,
                  [&](CUstream_st* s) { return s->device == device && s != defaultStreams[device]; });
    std::erase_if(events, [&](CUevent_st* e) { return e->device == device; });
}

}  // namespace sim

using namespace sim;

cudaError_t cudaStreamCreate(cudaStream_t* s) API(*s = createStream(0)) cudaError_t
    cudaStreamCreateWithFlags(cudaStream_t* s, unsigned flags) API(*s = createStream(flags)) cudaError_t
    cudaStreamCreateWithPriority(cudaStream_t* s, unsigned flags, int priority)
        API(*s = createStream(flags, priority)) cudaError_t
    cudaDeviceGetStreamPriorityRange(int* least, int* most)
        API(if (least) * least = 0; if (most) * most = -5) cudaError_t
    cudaStreamGetFlags(cudaStream_t s, unsigned* flags) API(*flags = streamOf(s).flags) cudaError_t
    cudaStreamGetPriority(cudaStream_t s, int* priority) API(*priority = streamOf(s).priority) cudaError_t
    cudaStreamGetDevice(cudaStream_t s, int* device) API(*device = streamOf(s).device) cudaError_t
    cudaStreamGetId(cudaStream_t s, unsigned long long* id) API(*id = u64(&streamOf(s))) cudaError_t
    cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus* status)
        API(*status = cudaStreamCaptureStatusNone) cudaError_t cudaStreamSynchronize(cudaStream_t s)
            API(enqueue(s, {}), streamOf(s).end().await(false)) cudaError_t cudaStreamQuery(cudaStream_t s)
                API(poll(streamOf(s).end())) cudaError_t
    cudaStreamWaitEvent(cudaStream_t s, cudaEvent_t e, unsigned) API(enqueue(s, {}, eventOf(e).mark))

        cudaError_t
    cudaStreamDestroy(cudaStream_t s)
        API(require(handles.erase(s), cudaErrorInvalidResourceHandle, "not a stream, or already destroyed"))

            cudaError_t cudaLaunchHostFunc(cudaStream_t s, cudaHostFn_t f, void* data)
                API(enqueueHostFunction(s, [=] { f(data); }))

                    cudaError_t
    cudaStreamAddCallback(cudaStream_t s, cudaStreamCallback_t f, void* data, unsigned)
        API(enqueueHostFunction(s, [=] { f(s, cudaSuccess, data); }))

            cudaError_t cudaEventCreateWithFlags(cudaEvent_t* e, unsigned flags)
                API(events.insert(*e = new CUevent_st{flags, currentDevice})) cudaError_t
    cudaEventCreate(cudaEvent_t* e) {
    return cudaEventCreateWithFlags(e, 0);
}
cudaError_t cudaEventDestroy(cudaEvent_t e) API(eventOf(e).time.reset(), events.erase(e)) cudaError_t
    cudaEventSynchronize(cudaEvent_t e)
        API(eventOf(e).mark.await(e->flags& cudaEventBlockingSync)) cudaError_t cudaEventQuery(cudaEvent_t e)
            API(poll(eventOf(e).mark)) cudaError_t
    cudaEventRecordWithFlags(cudaEvent_t e, cudaStream_t s, unsigned) {
    return cudaEventRecord(e, s);
}

cudaError_t cudaEventRecord(cudaEvent_t e, cudaStream_t s)
    API(CUevent_st& event = eventOf(e);
        require(event.device == streamOf(s).device, cudaErrorInvalidResourceHandle,
                "the event and the stream belong to different devices");
        event.time = std::make_shared<std::chrono::steady_clock::time_point>();
        enqueue(s, [time = event.time] { *time = std::chrono::steady_clock::now(); });
        event.mark = streamOf(s).end())

        cudaError_t
    cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end)
        API(for (cudaEvent_t e : {start, end}) {
            require(eventOf(e).time && !(e->flags & cudaEventDisableTiming), cudaErrorInvalidResourceHandle,
                    "the event was never recorded, or has timing disabled");
            require(e->mark.reached(), cudaErrorNotReady, "nothing has waited for the event");
        } require(start->device == end->device, cudaErrorInvalidResourceHandle,
                  "the events belong to different devices");
            *ms = std::chrono::duration<float, std::milli>(*end->time - *start->time).count())
