#include "host/library/builder/tape.hpp"

namespace isoforge::core {

void Tape::write() {
    constexpr std::size_t width = 1 + max_arguments;
    const std::size_t length = builder_.add_table({static_cast<std::int32_t>(calls_.size() / width)});
    const std::size_t calls = builder_.add_table(std::move(calls_));
    for (const Linear i : ProgramLoop(builder_, builder_.look_up(length, 0))) {
        const Linear routine = builder_.look_up(calls, i * width);
        Arguments arguments;
        for (std::size_t k = 0; k < max_arguments; ++k)
            arguments[k] = builder_.look_up(calls, i * width + 1 + k);
        for (std::size_t number = 0; number < bodies_.size(); ++number) {
            builder_.begin_when(routine, number);
            bodies_[number](arguments);
            builder_.end_block();
        }
    }
}

}  // namespace isoforge::core
