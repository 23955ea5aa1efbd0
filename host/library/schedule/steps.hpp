// All that the executor knows of a chain. Step i maps domain i to domain i + 1, and its kernel is generated
// by the root, pushed through the steps before it and multiplied by the degrees of those after it. The
// executor keeps the values, such as points, and the chain keeps its domains and the constants of its steps.
#pragma once

#include <span>
#include <vector>

#include "host/library/integer/scratch.hpp"

namespace isoforge::core {

struct StepTraits {
    bool needs_domain = true;  // for set_kernel(). Domains that nothing needs are never computed.
    unsigned shape = 0;        // only steps of one shape evaluate together
    int normal_saving = 0;     // what multiplying by its degree saves on a normalised domain
};

// How a walk comes by its root. By default the caller gives it.
struct SetUp {
    int slices = 0;               // calls of make_root()
    bool is_prepared = false;     // whether another core may run prepare_root() ahead of each
    bool has_head_start = false;  // whether there is a make_head()
};

struct ChainOutline {
    std::size_t value_limbs = 0;
    std::size_t scratch_limbs = 0;
    std::vector<StepTraits> steps;
    int normalising_cost = 0;  // in the unit of normal_saving
    SetUp set_up = {};
};

struct Domain {
    int index;
    bool is_normalised;
};

struct Evaluation {
    Limb* image;
    const Limb* value;
    int step;
};

// A call follows those whose results it reads, and any others may run at the same time. None may throw. An
// output may be the input.
class Steps {
public:
    [[nodiscard]] virtual ChainOutline outline() const = 0;

    // r = the degree of `step` times a value on that domain.
    virtual void multiply(Limb* r, const Limb* value, int step, Domain domain, Scratch scratch) const = 0;
    virtual void set_kernel(int step, const Limb* generator, Scratch scratch) = 0;
    virtual void find_codomain(int step, Scratch scratch) = 0;
    // Independent evaluations, of steps of one shape.
    virtual void evaluate(std::span<const Evaluation> evaluations, Scratch scratch) const = 0;

    // The rest is called only as the outline asks.
    virtual void normalise(int /*domain*/) {}
    // Each takes its slices in order, and the last slice writes the root.
    virtual void prepare_root(int /*slice*/) {}
    virtual void make_root(Limb* /*root*/, int /*slice*/) {}
    // The root times the degrees of the last Schedule::ladder_row steps, without waiting for the root.
    virtual void make_head(Limb* /*head*/) {}

protected:
    ~Steps() = default;
};

}  // namespace isoforge::core
