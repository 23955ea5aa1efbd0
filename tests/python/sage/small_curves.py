"""Prints what every call gives on small curves of each kind. It runs under Sage too."""

from isoforge import GF, EllipticCurve


def some_points(E, count):
    K = E.base_field()
    xs = [K.gen() * n + n * n for n in range(40)]
    return [E.lift_x(x) for x in xs if E.is_x_coord(x)][:count]


def show_isogeny(phi, P):
    print(" ", phi.degree(), phi.codomain().a_invariants(), phi(P), phi.dual()(phi(P)) == phi.degree() * P)


F, K = GF(419), GF(431**2, "i", modulus=[1, 0, 1])
i = K.gen()
z = 3 * i + 5
print(F, K, F(4).sqrt(), F(3) / 7, F(-1).is_square(), F(2).multiplicative_order(), F(32).log(F(2)), sep="; ")
print(
    z, -i, 1 / z, z**-2, z**431, 2 - z, z.norm(), z.trace(), list(z), z.to_integer(), K([5, 3]) == z, sep="; "
)
print(
    sorted([K(3), 2 * i + 1, i + 2, i, K(0)]),
    K(7) == 438,
    hash(K(7)),
    GF(431)(2) * z,
    z.multiplicative_order(),
)

curves = [
    EllipticCurve(K, [0, 6, 0, 1, 0]),
    EllipticCurve(K, [1, 0]),
    EllipticCurve(K, [0, 1]),
    EllipticCurve(K, [2 * i, 7, 2, 1 - 2 * i, 430]),  # the first, with another y
    EllipticCurve(K, [0, 6 * (i + 3), 0, (i + 3) ** 2, 0]),
    EllipticCurve(K, [0, 6 * (i + 4), 0, (i + 4) ** 2, 0]),
    EllipticCurve(F, [1, 0]),
    EllipticCurve(F, [-1, 0]),  # its Montgomery models lie over the extension
    EllipticCurve(F, [0, 5, 0, 1, 0]),
    EllipticCurve(GF(1009), [0, 7, 0, 4, 0]),
]
for E in curves:
    print(E, E.j_invariant(), E.discriminant(), E.is_supersingular(), E.order(), sep="; ")
    P, Q, R = some_points(E, 4)[1:]
    print(
        " ", P, P + Q, P - P, -Q, 2 * R, -77 * R, P.order(), Q.order(), (29 * R).log(R), sum([P, Q, R]) in E
    )
    for phi in E.isogenies_prime_degree(2) + (
        E.isogenies_prime_degree(3) if E.is_supersingular() and E.order() % 3 == 0 else []
    ):
        show_isogeny(phi, R)
    for kernel in (P, 4 * Q, 3 * R, 5 * R):
        phi = E.isogeny(kernel, algorithm="factored")
        print(" ", phi.degree(), phi.codomain().a_invariants(), phi(P), phi(Q), phi(R), (-phi)(Q))

E = curves[3]
P, Q, R = some_points(E, 4)[1:]
print(
    P.weil_pairing(Q, 432),
    P.tate_pairing(Q, 432, 2),
    (27 * P).weil_pairing(27 * R, 16),
    (16 * P).tate_pairing(R, 27, 2),
)
phi = E.isogeny(6 * P, algorithm="factored")
psi = phi.codomain().isogenies_prime_degree(2)[0]
show_isogeny(psi * phi, Q)
print(phi, psi, E.isogeny([54 * P, 54 * Q], algorithm="factored").codomain(), E(0), E(*P.xy()) == P, sep="\n")
for E, prime in (curves[0], 5), (curves[6], 7):
    print(sorted(phi.codomain().j_invariant() for phi in E.isogenies_prime_degree(prime)))

for E in curves[4:6]:  # one of them is a twist
    n = 43 if E.order() % 43 == 0 else 27
    P, Q = (E.order() // n**2 * P for P in some_points(E, 3)[1:])
    print(P.weil_pairing(Q, n), P.weil_pairing(2 * P, n), P.tate_pairing(Q, n, 2), P.tate_pairing(P, n, 2))
    P, Q = E.torsion_basis(n)
    print(tuple((3 * P + 5 * Q).log([P, Q])))
E = EllipticCurve(GF(1009), [2, 30])
for P in some_points(E, 12):
    R = next(
        Q
        for Q in (E.order() // n * P for n in (14, 12, 9, 7, 4, 3, 2, 1) if E.order() % n == 0)
        if 1008 * Q == 0
    )
    print(R.tate_pairing(P, 1008, 1), R.tate_pairing(R, 1008, 1), end=" ")
print(E.order())

print(z.list()[1] / 2, z.list()[1] - 5, z.frobenius(2), F(4).log(F(2), 836), len(F))
P, Q = some_points(EllipticCurve(K, [1, 0]), 2)
print(0 - P, min(P, -P), sorted([Q, P, 0 * P, -Q]))
L = GF((2**33 * 3**19 - 1) ** 2, "i", modulus=[1, 0, 1])
print(sorted([L(1), L(-1), L.gen(), -L.gen(), L.gen() - 1]), EllipticCurve(L, [0, 1]).lift_x(L(0)))
