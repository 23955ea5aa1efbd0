"""Each argument of each call is replaced in turn by values that it may not expect."""

import operator

import isoforge
import pytest
from isoforge import Batch, Certificate, Chain, Curve, Fp, Fp2, Plan, Space
from support import Index


class Failing:
    def __index__(self):
        raise ArithmeticError


FIELD = Fp2(419)
CURVE = Curve(FIELD, 0)
BASIS = CURVE.torsion_basis(15)
CHAIN = Chain(FIELD, 15)
BATCH = Batch(FIELD, backend="cpu")
VECTOR = BATCH.vector([1, 2])
SPACE = Space(smooth=7, bits=(1, 40), word=8)
ON_CPU = {"backend": "cpu", "threads": 1}
RANKING = {"spare_bits": 0, "word": 32, "top": 2, "threads": 1}
EFFORT = {"method": "quick", "seconds": 1, "iterations": 1, "seed": 1, "threads": 1, "population": 2}
SURPRISES = [
    *(
        None,
        0,
        1,
        2,
        -1,
        2**32,
        2**64,
        -(2**64),
        2**70000,
        1.5,
        float("nan"),
        Failing(),
        Index("1"),
        object(),
    ),
    *(
        "",
        "x",
        "\0",
        "\udc80",
        "1/0",
        b"\xff",
        (),
        (1,),
        (0, 0),
        (2, 1),
        (None,) * 3,
        [[1]],
        [None],
        [0],
        [2**70],
    ),
    *({}, {"f": None}, {1: 1}, range(0), Fp(3), Curve(Fp(5), 0), Batch(Fp(3), backend="cpu").vector([])),
]

CALLS = [
    (Fp, [419], {"representation": "montgomery"}),
    (isoforge.integer, [1], {}),
    *(
        (getattr(f, name), [4], {})
        for f in (Fp(419), FIELD)
        for name in ("__call__", "invert", "sqrt", "is_square")
    ),
    *((getattr(f, name), [4, 3], {}) for f in (Fp(419), FIELD) for name in ("mul", "pow")),
    (Batch, [FIELD], {"device": 0, **ON_CPU}),
    (BATCH.vector, [[1]], {}),
    (BATCH.from_bytes, [b""], {}),
    (lambda v: operator.sub(VECTOR, v), [VECTOR], {}),
    (lambda v: operator.mul(VECTOR, v), [VECTOR], {}),
    (lambda e: operator.pow(VECTOR, e), [2], {}),
    (Curve, [FIELD, 0, 4], {}),
    (Curve.through, [FIELD, BASIS], {}),
    (CURVE.__contains__, [1], {}),
    (CURVE.y, [1], {}),
    (CURVE.multiply, [2, 3], {}),
    (CURVE.difference, list(BASIS[:2]), {}),
    (CURVE.combine, [1, 2, BASIS], {}),
    (CURVE.order, [1], {}),
    (CURVE.has_order, [1, 4], {}),
    (CURVE.random_point, [], {"twist": False, "seed": 1}),
    (CURVE.torsion_basis, [15], {"cofactor": 28, "twist": False, "seed": 1}),
    (CURVE.map_to, [CURVE, [1]], {}),
    (CURVE.isogeny, [BASIS[0], 15], {"push": [1]}),
    (Chain, [FIELD, 15], {"threads": 1, "points": 1, "method": "auto", "planner": "auto"}),
    (CHAIN.isogeny, [CURVE, BASIS[0]], {}),
    (CHAIN.isogeny(CURVE, BASIS[0]).push, [[1]], {}),
    (
        isoforge.plan,
        [],
        {"leaves": 4, "mul": 2, "iso": 1, "cores": 2, "push": 0, "sync": 0, "ladder": 0, **EFFORT},
    ),
    (isoforge.plan, [], {"chain": [(3, 2, 1, 1)], "lanes": [1], "encoding": "binary", "update": "online"}),
    (Plan.from_json, [isoforge.plan(leaves=2, mul=1, iso=1).to_json()], {}),
    (Space, [], {"smooth": 7, "bits": 40, "word": 8, "multiple_of": 3}),
    (Space, [], {"primes": [3], "bits": 40}),
    (isoforge.count, [SPACE], {"threads": 1}),
    (isoforge.estimate, [SPACE], {"method": "sieve", **ON_CPU}),
    (isoforge.search, [SPACE], {"method": "sieve", "on_hit": None, **ON_CPU}),
    (
        isoforge.hunt,
        [SPACE],
        {"zero_words": 1, "two_power": 3, "count": 1, "seconds": 0.01, "seed": 1, **ON_CPU},
    ),
    (isoforge.moduli, [[105]], {"two_power": (1, 9), "aligned": False, **RANKING}),
    (
        isoforge.scan,
        ["4*f-1", {"f": (1, 9)}],
        {"bits": (1, 9), "where": "f>1", "order": "f", "smooth": 9, **RANKING},
    ),
    (isoforge.inspect, [419], {"word": 8}),
    (isoforge.prove, [419], {}),
    (lambda *members: Certificate(*members).verify(), list(vars(isoforge.prove(419)).values()), {}),
    (Certificate.from_json, [isoforge.prove(419).to_json()], {}),
    (isoforge.emit, [419, "c"], {"word": 32, "prefix": "f"}),
]


@pytest.mark.filterwarnings("ignore:the tuple")
@pytest.mark.parametrize(("function", "positional", "named"), CALLS, ids=[call[0].__name__ for call in CALLS])
def test_a_surprise_gives_a_result_or_an_ordinary_exception(function, positional, named):
    function(*positional, **named)
    refused = 0
    for place in [*range(len(positional)), *named]:
        for surprise in SURPRISES:
            arguments = [surprise if i == place else value for i, value in enumerate(positional)]
            try:
                function(*arguments, **{name: surprise if name == place else named[name] for name in named})
            except (TypeError, ValueError, ArithmeticError):
                refused += 1
    assert refused > 0


@pytest.mark.parametrize("text", ["357", b"357", bytearray(b"357")], ids=["str", "bytes", "bytearray"])
def test_characters_are_no_entries_of_a_list(text):
    for call in (
        CHAIN.isogeny(CURVE, BASIS[0]).push,
        lambda points: CURVE.isogeny(BASIS[0], 15, push=points),
        lambda points: CURVE.map_to(CURVE, points),
        lambda basis: CURVE.combine(1, 2, basis),
        lambda basis: Curve.through(FIELD, basis),
        lambda chain: isoforge.plan(chain=chain),
        lambda run: isoforge.plan(chain=[run + run[:1]]),
        lambda primes: Certificate(419, primes, 5).verify(),
        isoforge.moduli,
        BATCH.vector,
    ):
        with pytest.raises(TypeError, match="list"):
            call(text)


def test_text_is_a_list_as_on_the_command_line():
    assert Space(primes="37", bits=(3, 9)).primes == (37,)
    assert Space(primes="3,5,7", bits=9) == Space(primes="[3 5; 7]", bits=9) == Space(smooth=7, bits=9)
    with pytest.raises(TypeError, match="list of primes"):
        Space(primes=b"\3\5", bits=9)
    for text, lanes in (("12", [12]), ("1,1.5", [1, 1.5])):
        plans = [isoforge.plan(leaves=9, mul=2, iso=1, lanes=form, planner="quick") for form in (text, lanes)]
        assert plans[0].to_json() == plans[1].to_json()


@pytest.mark.filterwarnings("ignore:nanobind")
def test_a_field_that_was_never_built_is_refused():
    with pytest.raises(TypeError):
        Fp.__new__(Fp).mul(1, 2)
