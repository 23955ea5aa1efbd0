#include <fmt/format.h>

#include "host/library/strategy/strategy.hpp"
#include "host/toolkit/number/input_error.hpp"
#include "host/toolkit/schedule_io/schedule_io.hpp"

namespace isoforge::strategy {

std::string describe_order(const std::vector<LinkCost>& chain) {
    std::vector<std::string> powers;
    for (const auto& [link, count] : runs_of(chain)) {
        powers.push_back(count == 1 ? fmt::format("{}", link.degree)
                                    : fmt::format("{}^{}", link.degree, count));
    }
    return fmt::format("{}", fmt::join(powers, " "));
}

std::string to_c_array(const Plan& plan) {
    const auto splits = splits_of(strategy_of(plan.problem, plan.schedule));
    if (!splits) {
        throw InputError("only a canonical strategy has a C array; optimal, pcp, ccp and pcs give one");
    }
    if (splits->empty()) throw InputError("a single isogeny needs no strategy, and C has no empty array");

    std::string text = fmt::format("/* A strategy for {} isogenies", plan.problem.leaves());
    if (!plan.problem.uniform()) text += fmt::format(", in the order {}", describe_order(plan.problem.chain));
    text += fmt::format(". */\nconst unsigned int strategy[{}] = {{\n", splits->size());
    constexpr std::size_t per_line = 20;
    for (std::span rest(*splits); !rest.empty();) {
        const auto line = rest.first(std::min(per_line, rest.size()));
        text += fmt::format("    {},\n", fmt::join(line, ", "));
        rest = rest.subspan(line.size());
    }
    return text + "};\n";
}

}  // namespace isoforge::strategy
