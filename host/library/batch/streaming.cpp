// Operations on host memory of any size. An engine's transfers only queue work, so while the host copies one
// chunk, the devices move and compute those before it.
#include "host/library/batch/batch.hpp"

namespace isoforge::core {
namespace {

bool is_binary(isoforge_operation operation) { return operation <= ISOFORGE_OPERATION_MUL; }

void check_operands(const Batch& batch, isoforge_operation operation, Bytes a, Bytes b) {
    if (is_binary(operation) && a.size() != b.size()) {
        throw Error(ISOFORGE_UNEQUAL_LENGTHS, "a and b have unequal lengths: " + std::to_string(a.size()) +
                                                  " and " + std::to_string(b.size()) + " bytes");
    }
    const std::size_t elements = a.size() / batch.field().encoded_size();
    batch.check_canonical(a, elements, " of a");
    if (operation == ISOFORGE_OPERATION_POW_VARTIME) return;
    const std::size_t factors = operation == ISOFORGE_OPERATION_SCALE ? 1 : 0;
    batch.check_canonical(b, is_binary(operation) ? elements : factors, " of b");
}

// One batch's room for a chunk.
struct Station {
    Station(Batch& owner, std::size_t share, bool binary)
        : batch(&owner),
          a(owner.engine(), std::min(owner.layout().chunk_tiles, owner.layout().tiles_for(share))),
          b(owner.engine(), binary ? a.count() : 0),
          writes(owner.engine()) {}

    Batch* batch;
    Tiles a;
    Tiles b;
    PendingWrites writes;
};

}  // namespace

void apply(std::span<Batch* const> batches, isoforge_operation operation, std::uint8_t* r, Bytes a, Bytes b) {
    for (const Batch* batch : batches) batches.front()->check_same_field(*batch);
    check_operands(*batches.front(), operation, a, b);
    const std::size_t size = batches.front()->field().encoded_size();
    const std::size_t elements = a.size() / size;

    // r may be b, and every chunk needs the whole of a factor or an exponent.
    const Bytes shared = is_binary(operation) ? Bytes{} : b;
    const std::vector<std::uint8_t> constant(shared.begin(), shared.end());

    std::vector<Station> stations;
    stations.reserve(batches.size());
    for (Batch* batch : batches)
        stations.emplace_back(*batch, elements / batches.size() + 1, is_binary(operation));

    for (std::size_t first = 0, turn = 0; first < elements; ++turn) {
        const Station& station = stations[turn % stations.size()];
        Batch& batch = *station.batch;
        const std::size_t count =
            std::min(elements - first, station.a.count() * batch.layout().tile_elements);
        const Plain chunk = batch.canonical(count);
        batch.engine().read(station.a.data(), a.data() + first * size, chunk);
        if (is_binary(operation)) batch.engine().read(station.b.data(), b.data() + first * size, chunk);
        batch.compute(operation, station.a.data(), station.a.data(), {station.b.data(), constant},
                      batch.layout().tiles_for(count));
        batch.engine().write(r + first * size, chunk, station.a.data());
        first += count;
    }
    for (const Station& station : stations) station.writes.finish();
}

}  // namespace isoforge::core
