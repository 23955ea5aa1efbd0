#pragma once

#include "host/finder/campaign/cluster/transport.hpp"
#include "host/finder/campaign/run_spec.hpp"
#include "host/finder/driver/work_list.hpp"

namespace isoforge::campaign {

struct RankWorkers {
    driver::Workers workers;
    std::string backend;
};

// The workers may refer to the spec.
using WorkerFactory = std::function<RankWorkers(const RunSpec& spec)>;

// All that a rank other than 0 does: it works for rank 0 until that dismisses it. Its spec must be rank 0's,
// whose seed it takes. A failure is rank 0's to report.
void work_for_rank_0(Transport& transport, RunSpec spec, const WorkerFactory& make_workers,
                     const driver::StopFlag& signalled);

}  // namespace isoforge::campaign
