#include "tools/cli/support/gpu_pusher.hpp"

#include <fmt/core.h>

#include "host/library/push/point_map.hpp"
#include "tools/cli/support/open_gpu.hpp"

namespace isoforge::cli {
namespace {

// By projection, fewer points than this are through a core before CUDA has started, so `auto` does not start
// it.
constexpr std::size_t least_points_for_a_gpu = 1024;

}  // namespace

GpuPusher::GpuPusher(Backend backend, unsigned threads) : backend_(backend), threads_(threads) {
    if (backend == Backend::cuda) open();
}

void GpuPusher::open() {
    const auto gpus = choose_gpus(backend_, 1);
    if (gpus.empty()) {
        backend_ = Backend::cpu;
        return;
    }
    fmt::print(stderr, "isoforge: pushing points on {}\n", gpus.front().name);
    device_ = open_gpu(gpus.front());
}

bool GpuPusher::takes(std::size_t points) {
    if (backend_ == Backend::automatic && points < least_points_for_a_gpu) return false;
    if (!device_) open();
    return device_ && points > 0;
}

void GpuPusher::push(const std::shared_ptr<const core::Field>& field, core::Chain& chain,
                     std::span<core::Limb> points) {
    const std::size_t count = points.size() / core::point_limbs(*field);
    const auto is_too_large = [](const core::Link& link) { return link.degree() > ISOFORGE_MAX_VELU_DEGREE; };
    if (backend_ == Backend::automatic && std::ranges::any_of(chain.links(), is_too_large)) {
        return chain.evaluate(points.data(), points.data(), count);
    }
    if (!batch_ || field != field_) {
        batch_.reset();
        field_ = field;
        batch_.emplace(*field, device_.get(), isoforge_batch_options{0, threads_, 0, 0, nullptr});
    }
    core::PointMap(chain).push(*batch_, points.data(), points.data(), count);
}

}  // namespace isoforge::cli
