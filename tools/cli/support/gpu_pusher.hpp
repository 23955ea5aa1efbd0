// The GPU's part of `isogeny`: the host walks a chain without its points, and the device pushes them.
#pragma once

#include "host/library/batch/batch.hpp"
#include "host/library/chain/chain.hpp"
#include "tools/cli/support/backend.hpp"

namespace isoforge::cli {

class GpuPusher {
public:
    // Throws for Backend::cuda without a GPU.
    GpuPusher(Backend backend, unsigned threads);

    // Whether a job with so many points should leave them to push().
    [[nodiscard]] bool takes(std::size_t points);

    // Replaces the points by their images under the chain's last walk.
    void push(const std::shared_ptr<const core::Field>& field, core::Chain& chain,
              std::span<core::Limb> points);

private:
    void open();

    Backend backend_;
    unsigned threads_;
    std::shared_ptr<core::Device> device_;
    std::shared_ptr<const core::Field> field_;
    std::optional<core::Batch> batch_;  // for one field at a time, since it holds pinned memory
};

}  // namespace isoforge::cli
