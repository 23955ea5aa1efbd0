"""The matrix that takes one basis of the 2^248-torsion to another, as SQIsign needs it."""

from isoforge import GF, EllipticCurve

N = 2**248
p = 5 * N - 1
K = GF(p**2, "i", modulus=[1, 0, 1])
E = EllipticCurve(K, [0, 6, 0, 1, 0])
P, Q = E.torsion_basis(N)
R = pow(3, 201, N) * P + 2 * pow(5, 201, N) % N * Q
S = pow(7, 201, N) * P + pow(11, 201, N) * Q

(a, b), (c, d) = P.log([R, S]), Q.log([R, S])
print(a, b, c, d, sep="\n")
print(a * R + b * S == P, c * R + d * S == Q, R.order() == N)
print((P - b * S).log(R) == a)
