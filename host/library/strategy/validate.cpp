#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>

#include "host/library/strategy/model.hpp"

namespace isoforge::strategy {
namespace {

using std::to_string;

std::string labelled(const std::string& what, int column, int row) {
    return what + " (" + to_string(column) + ", " + to_string(row) + ")";
}

class Validator {
public:
    Validator(const Problem& problem, int ladder_row)
        : problem_(problem),
          leaves_(problem.leaves()),
          made_(static_cast<std::size_t>(leaves_ + 1) * (leaves_ + problem.pushed), never) {
        made(0, 0) = made(0, ladder_row) = 0;
        for (int point = 0; point < problem.pushed; ++point) {
            made(0, leaves_ + point) = 0;
        }
    }

    void run(const TimeStep& step) {
        ++step_;
        if (step.empty()) {
            fail("it is empty");
        }
        int last_core = -1;
        for_each_core(step, [&](std::span<const Operation> share) {
            check_share(share, last_core);
            last_core = share.front().core;
        });
        for (const Operation& operation : step) {
            run(operation);
        }
    }

    void finish() {
        for (int i = 0; i < leaves_; ++i) {
            if (made(i, leaves_ - 1 - i) == never) {
                throw std::invalid_argument(labelled("leaf", i, leaves_ - 1 - i) + " is never reached");
            }
        }
        for (int point = 0; point < problem_.pushed; ++point) {
            if (made(leaves_, leaves_ + point) == never) {
                throw std::invalid_argument("pushed point " + to_string(point) +
                                            " never reaches the last curve");
            }
        }
    }

private:
    static constexpr int never = std::numeric_limits<int>::max();

    // The step that made a value. Pushed points take the rows after the triangle's.
    int& made(int column, int row) { return made_[static_cast<std::size_t>(row) * (leaves_ + 1) + column]; }

    [[noreturn]] void fail(const std::string& why) const {
        throw std::invalid_argument("step " + to_string(step_) + ": " + why);
    }

    [[noreturn]] void fail(const Operation& operation, const std::string& why) const {
        fail(labelled(name(operation.kind), operation.column, operation.row) + " " + why);
    }

    void check_share(std::span<const Operation> share, int last_core) const {
        const int core = share.front().core;
        if (core < 0 || core >= problem_.cores) {
            fail(share.front(), "needs core " + to_string(core) + ", but the cores are 0 to " +
                                    to_string(problem_.cores - 1));
        }
        if (core < last_core) {
            fail("its operations are not in order of core");
        }
        const bool multiplies =
            std::any_of(share.begin(), share.end(), [](const Operation& op) { return op.kind == Kind::mul; });
        if (std::ssize(share) > (multiplies ? 1 : problem_.width())) {
            fail("core " + to_string(core) + " cannot run these " + to_string(share.size()) +
                 " operations at once");
        }
    }

    bool exists(const Operation& operation) const {
        const auto [kind, column, row, core] = operation;
        if (column < (kind == Kind::mul ? 0 : 1) || row < (kind == Kind::mul ? 1 : 0)) {
            return false;
        }
        return kind == Kind::push ? column <= leaves_ && row < problem_.pushed : column < leaves_ - row;
    }

    void run(const Operation& operation) {
        if (!exists(operation)) {
            fail(operation, "is outside the triangle");
        }
        const int offset = operation.kind == Kind::push ? leaves_ : 0;
        const auto need = [&](const char* role, int column, int row, int row_offset) {
            if (made(column, row + row_offset) >= step_) {
                fail(operation, "needs " + labelled(role, column, row) + " from an earlier step");
            }
        };
        int& result = made(operation.column, operation.row + offset);
        if (result != never) {
            fail(operation, "repeats a point of step " + to_string(result));
        }
        if (operation.kind == Kind::mul) {
            need("operand", operation.column, operation.row - 1, 0);
        } else {
            need("operand", operation.column - 1, operation.row, offset);
            need("kernel", operation.column - 1, leaves_ - operation.column, 0);
        }
        result = step_;
    }

    const Problem& problem_;
    int leaves_;
    std::vector<int> made_;
    int step_ = 0;
};

}  // namespace

void validate(const Problem& problem, const Schedule& schedule) {
    check(problem);
    if (schedule.ladder_row < 0 || schedule.ladder_row >= problem.leaves()) {
        throw std::invalid_argument("ladder row " + to_string(schedule.ladder_row) +
                                    " is outside the triangle");
    }
    if (schedule.ladder_row > 0 && (problem.ladder == 0 || problem.cores == 1)) {
        throw std::invalid_argument("a ladder row needs a ladder cost and a second core");
    }
    Validator validator(problem, schedule.ladder_row);
    for (const TimeStep& step : schedule.steps) {
        validator.run(step);
    }
    validator.finish();
}

}  // namespace isoforge::strategy
