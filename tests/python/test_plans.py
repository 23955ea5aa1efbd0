import pickle
from fractions import Fraction

import isoforge
import pytest
from isoforge import Plan
from support import ROOT, Index, command_line


@pytest.mark.parametrize(
    "options",
    [{"method": name} for name in ("optimal", "pcp", "ccp", "pcs", "ilp", "ga", "rl", "quick", "best")]
    + [
        {"method": "ga", "encoding": "ternary", "population": 8},
        {"method": "rl", "update": "online"},
        {"push": 2, "sync": 0.5, "ladder": 9},
    ],
    ids=str,
)
def test_every_method_plans_as_the_command_does(options):
    options = {"leaves": 5, "mul": 2.5, "iso": 1, "cores": 2, "iterations": 30, "seed": 7, **options}
    (line,) = command_line("strategy", *(f"--{name}={value}" for name, value in options.items()))
    plan = isoforge.plan(**options)
    assert (plan.cost, plan.lower_bound, plan.cores) == pytest.approx((line["cost"], line["lower_bound"], 2))
    assert [[list(operation[:3]) for operation in step] for step in plan.steps()] == line["steps"]


def test_the_planner_has_one_name_and_an_older_one():
    problem = {"leaves": 9, "mul": 2, "iso": 1, "cores": 2}
    (line,) = command_line("strategy", "--planner=pcp", *(f"--{key}={n}" for key, n in problem.items()))
    assert line["method"] == "pcp"
    assert (
        isoforge.plan(planner="pcp", **problem).cost
        == isoforge.plan(method="pcp", **problem).cost
        == line["cost"]
    )
    with pytest.raises(TypeError, match="not both"):
        isoforge.plan(planner="pcp", method="pcs", **problem)


def test_the_published_optimum():
    plan = isoforge.plan(leaves=Index(186), mul=Fraction(258, 10), iso=22.8, method="optimal")
    assert plan.cost == pytest.approx(34256.4)
    assert "{" in plan.to_c_array() and "<svg" in plan.to_svg()


def test_several_degrees():
    runs = [(5, 3, 45, 26), (3, 4, 27.8, 17)]
    kept = isoforge.plan(chain=runs, cores=2, method="quick", keep_order=True, lanes=[10, 12])
    free = isoforge.plan(chain=runs, cores=2, method="quick", lanes=[10, 12])
    assert kept.degrees() == [5] * 3 + [3] * 4 == sorted(free.degrees(), reverse=True)
    assert free.cost <= kept.cost


def test_the_stored_format():
    plan = Plan.from_json((ROOT / "tests/library/strategy/schedule-v1.json").read_text())
    assert pickle.loads(pickle.dumps(plan)).steps() == plan.steps() != []
    with pytest.warns(UserWarning, match="'author'"):
        Plan.from_json(plan.to_json().replace("{", '{"author":1,', 1))
    with pytest.raises(ValueError, match="step"):
        Plan.from_json(plan.to_json().replace('["mul",0,3]', '["mul",0,4]'))


def test_the_default_population_shrinks_to_fit():
    problem = {"leaves": 3400, "mul": 2, "iso": 1, "cores": 64, "planner": "ga", "seconds": 0.01}
    assert len(isoforge.plan(**problem).degrees()) == 3400
    with pytest.raises(ValueError, match="from 2 to 46, not 50"):
        isoforge.plan(**problem, population=50)
