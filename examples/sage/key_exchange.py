"""SIDH, which is broken, on SIKE's first prime."""

from typing import Any

from isoforge import GF, EllipticCurve

A, B = 2**216, 3**137
p = A * B - 1
K = GF(p**2, "i", modulus=[1, 0, 1])
E = EllipticCurve(K, [0, 6, 0, 1, 0])


def basis(order: int, prime: int) -> tuple[Any, Any]:
    """From the first values of x that will do, so that every system finds the same one."""
    xs = (K.gen() + n for n in range(100))
    points = ((p + 1) // order * E.lift_x(x) for x in xs if E.is_x_coord(x))
    P = next(P for P in points if order // prime * P != 0)
    return P, next(Q for Q in points if P.weil_pairing(Q, order) ** (order // prime) != 1)


PA, QA = basis(A, 2)
PB, QB = basis(B, 3)
a, b = pow(5, 99, A), pow(7, 99, B)

alice = E.isogeny(PA + a * QA, algorithm="factored")
bob = E.isogeny(PB + b * QB, algorithm="factored")
at_alice = bob.codomain().isogeny(bob(PA) + a * bob(QA), algorithm="factored")
at_bob = alice.codomain().isogeny(alice(PB) + b * alice(QB), algorithm="factored")

print(alice.codomain(), alice(PB), sep="\n")
print(at_alice.codomain().j_invariant())
print(at_alice.codomain().j_invariant() == at_bob.codomain().j_invariant())
