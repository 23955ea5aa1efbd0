#pragma once

#include "host/finder/campaign/agenda.hpp"
#include "host/finder/campaign/cluster/transport.hpp"
#include "host/finder/campaign/job.hpp"

namespace isoforge::campaign {

// One rank's workers.
struct Crew {
    Workers workers;
    std::string backend;
};

// The crew may refer to the job.
using CrewMaker = std::function<Crew(const Job& job)>;

// All that a rank other than 0 does: it works for rank 0 until that dismisses it. Its job must be rank 0's,
// whose seed it takes. A failure is rank 0's to report.
void assist(Transport& transport, Job job, const CrewMaker& make_crew, const StopFlag& signalled);

}  // namespace isoforge::campaign
