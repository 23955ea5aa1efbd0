"""PARI/GP as an oracle for curves and isogenies."""

import json

from support import run

# A point is given by x, so it goes on whichever twist By^2 = x^3 + Ax^2 + cx holds it, scaled by B.
# Two models of a curve differ by x -> ux + r. `invariant` does not change under that, nor under twisting.
PRELUDE = """
parts(a) = if (type(a) == "t_FFELT", [lift(polcoef(a.pol, k)) | k <- [0, 1]], [lift(a), 0]);
twist(Ac, x) = {
    my([A, c] = Ac, B = x^3 + A*x^2 + c*x, y = B^2);
    if (!B, B = 1);
    [ellinit([0, A*B, 0, c*B^2, 0]), [B*x, y], B]
};
order(A, x) = my([E, P] = twist(A, x)); ellorder(E, P);
invariant(E, x) = my(X = x + E.b2/12); parts(if (!E.c6, X^2/E.c4, !E.c4, X^3/E.c6, X*E.c4/E.c6));

\\\\ Velu's formulas, one prime at a time. None is the empty vector.
walk(A, x, n, xs) = {
    my([E, K, B] = twist(A, x));
    xs = [if (type(t) == "t_VEC", t, B*t) | t <- xs];
    while (n > 1,
        my(l = factor(n)[1, 1], [F, map] = ellisogeny(E, ellmul(E, K, n/l)), h = map[3]);
        xs = [if (type(t) == "t_VEC" || !subst(h, 'x, t), [],
                  subst(map[1], 'x, t)/subst(h, 'x, t)^2) | t <- xs];
        K = ellisogenyapply(map, K); E = ellinit(F); n /= l);
    describe(E, xs)
};
describe(E, xs) = [parts(E.j), [if (type(t) == "t_VEC", [], invariant(E, t)) | t <- xs]];
model(a, c, xs) = describe(ellinit([0, a, 0, c, 0]), xs);
multiple(A, k, x) = my([E, P, B] = twist(A, x), R = ellmul(E, P, k)); if (#R == 1, [], parts(R[1]/B));
"""


def written(field, value):
    if value is None:
        return "[]"
    if isinstance(value, list):
        return "[" + ",".join(written(field, x) for x in value) + "]"
    return f"Mod({value},p)" if field.degree == 1 else f"({value[0]}+{value[1]}*i)"


def evaluate(field, expressions):
    """The value of each, as nested lists of integers."""
    setting = f"p = {field.p};\n" + "i = ffgen(Mod(1, p)*('t^2 + 1), 't);\n" * (field.degree == 2)
    script = setting + PRELUDE + "".join(f"print({expression})\n" for expression in expressions)
    lines = run("gp", "--quiet", "--fast", "--stacksize", "200M", input=script).splitlines()
    assert len(lines) == len(expressions)
    return list(map(json.loads, lines))


def order(curve, x):
    return f"order({written(curve.field, list(curve.coefficients))}, {written(curve.field, x)})"


def multiple(curve, k, x):
    return f"multiple({written(curve.field, list(curve.coefficients))}, {k}, {written(curve.field, x)})"


def isogeny(curve, kernel, degree, points):
    """The j-invariant of the codomain, and an invariant of each image."""
    a, x, xs = (written(curve.field, value) for value in (list(curve.coefficients), kernel, points))
    return f"walk({a}, {x}, {degree}, {xs})"


def model(field, coefficients, points):
    """The same for points that are already on y^2 = x^3 + ax^2 + cx."""
    return f"model({','.join(written(field, value) for value in (*coefficients, list(points)))})"
