"""Threads, signals, forks and exits. Each case that could hang or abort has an interpreter to itself."""

import random
from concurrent.futures import ThreadPoolExecutor

import isoforge
import pytest
from support import python

# Work of hours. The first kind stops when it is asked to, and the second is left behind.
ENDLESS = [
    "search(Space(smooth=53, bits=(374, 382)), backend='cpu', threads=2)",
    "hunt(Space(smooth=251, bits=(700, 767)), zero_words=3, seconds=1e5, backend='cpu')",
    "scan('2^2000*f-1', {'f': (1, 10**12)})",
    "moduli([3**1000] * 1000, two_power=(1, 2000))",
    "plan(leaves=200, mul=2, iso=1, cores=4, seconds=1e5)",
    "plan(leaves=16, mul=2.1, iso=1, cores=3, push=4, method='ilp', seconds=1e5)",
    "Batch(Fp(3), backend='cpu').vector(itertools.repeat(1))",
    "Fp('pegasis-4084').pow(3, (1 << 10**8) - 1)",
    "Batch(Fp('pegasis-4084'), backend='cpu').vector(range(10**4)) ** (2**65535 - 1)",
]


@pytest.mark.parametrize("call", ENDLESS)
def test_ctrl_c_ends_a_call(call):
    # Another Python thread sends the signal, which it can do only if the call has released the GIL.
    output = python(f"""
import itertools, os, signal, threading
from isoforge import *
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.15, os.kill, (os.getpid(), signal.SIGINT)).start()
    {call}
except KeyboardInterrupt:
    print(Fp(419).mul(20, 21), len(scan("2^e-1", {{"e": (2, 20)}})))
""")
    assert output == "1 7\n"


def test_python_exits_cleanly_over_work_that_was_left_behind():
    # Each m is tried at 15,000 powers of 2 with no look at the stop flag, against a static table of primes.
    output = python("""
import signal
from isoforge import *
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    moduli([3**100] * 64, two_power=(1, 15000), threads=4)
except KeyboardInterrupt:
    print("done")
""")
    assert output == "done\n"


def test_threads_share_fields_batches_and_the_solver():
    field = isoforge.Fp("sike-p434")
    batch = isoforge.Batch(field, backend="cpu")

    def work(seed):
        values = random.Random(seed).sample(range(1, 10**9), 300)
        for _ in range(10):
            assert list(batch.vector(values).invert() * 3) == [field.mul(field.invert(x), 3) for x in values]
        return isoforge.plan(leaves=5, mul=2, iso=1, cores=2, method="ilp").cost

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(work, range(6)))) == 1


def test_a_forked_child_has_threads_of_its_own():
    output = python("""
import multiprocessing
from isoforge import *
batch = Batch(Fp("sike-p434"), backend="cpu", threads=2)
vector = batch.vector(range(20000))
curve = Curve(Fp2("sike-p434"), 6)
chain, kernel = Chain(curve.field, 2**216, threads=2, strategy="quick"), curve.torsion_basis(2**216)[0]

def work(_):
    space = Space(smooth=7, bits=(1, 64), word=8)
    return (sum(vector * vector), count(space, threads=2), search(space, backend="cpu", threads=2),
            plan(leaves=20, mul=2, iso=1, cores=2, iterations=100, threads=2).cost,
            chain.isogeny(curve, kernel).codomain)

expected = work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(work, range(2)) == [expected] * 2)
""")
    assert output == "True\n"


def test_a_batch_that_was_busy_at_a_fork_is_refused_in_the_child():
    output = python("""
import os, threading, time
from isoforge import *
vector = Batch(Fp("pegasis-4084"), backend="cpu").vector(range(2000))
threading.Thread(target=pow, args=(vector, 2**65535 - 1), daemon=True).start()
while True:  # until the other thread has its turn
    time.sleep(0.02)
    if (child := os.fork()) == 0:
        try:
            vector.batch.wait()
        except RuntimeError as error:
            print(error, flush=True)
            os._exit(0)
        os._exit(1)
    if os.waitpid(child, 0)[1] == 0:
        break
""")
    assert "another thread was using this batch" in output


def test_python_exits_cleanly_under_busy_daemon_threads():
    output = python("""
import threading, time
from isoforge import *
field = Fp("sike-p751")

def roots():
    while True:
        field.sqrt(4)

class Slow:
    def __del__(self, sleep=time.sleep):
        sleep(0.1)  # the threads ask for the GIL while Python ends

slow = Slow()
threading.Thread(target=roots, daemon=True).start()
threading.Thread(target=plan, kwargs=dict(leaves=99, mul=2, iso=1, cores=4, seconds=1e5), daemon=True).start()
time.sleep(0.05)
print("done")
""")
    assert output == "done\n"
