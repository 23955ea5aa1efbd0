"""The pairings are bilinear, and an isogeny raises them to its degree."""

from isoforge import GF, EllipticCurve

N, D = 2**216, 3**137
p = N * D - 1
K = GF(p**2, "i", modulus=[1, 0, 1])
E = EllipticCurve(K, [0, 6, 0, 1, 0])
P, Q = E.torsion_basis(N)
a, b = pow(5, 99, N), pow(7, 99, N)

weil, tate = P.weil_pairing(Q, N), P.tate_pairing(Q, N, 2)
print(weil ** (N // 2) == -1)
print((a * P).weil_pairing(b * Q, N) == weil ** (a * b))
print((a * P).tate_pairing(b * Q, N, 2) == tate ** (a * b))

phi = E.isogeny(E.torsion_basis(D)[0], algorithm="factored")
print(phi.degree() == D, phi(P).weil_pairing(phi(Q), N) == weil**D)
