#include "host/toolkit/schedule_io/schedule_io.hpp"
#include "tests/fuzz/target.hpp"

void isoforge::fuzz::feed(std::string_view input) {
    std::string warning;
    const strategy::Plan plan = strategy::from_json(input, warning);
    const std::string saved = strategy::to_json(plan);
    try {
        require(strategy::to_json(strategy::from_json(saved, warning)) == saved && warning.empty(),
                "a saved schedule reads back the same");
    } catch (const std::invalid_argument& refusal) {
        require(false, refusal.what());
    }
    strategy::to_svg(plan);
    strategy::to_c_array(plan);
}
