import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from support import regular

import basalt


def test_threads_get_the_serial_results(device, rng):
    batches = [device.put(regular(rng, (300,), n)) for n in (3, 20, 40, 70) * 2]
    with ThreadPoolExecutor(4) as pool:
        for a, x in zip(batches, list(pool.map(basalt.inv, batches)), strict=True):
            np.testing.assert_array_equal(device.get(x), device.get(basalt.inv(a)))


def test_the_gil_is_released(rng):
    a = regular(rng, (), 800)
    started, finished = threading.Event(), []

    def work():
        started.set()
        finished.append(basalt.inv(a))

    # With so long an interval, this thread gets its turn only when the other gives up the GIL.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    try:
        (thread := threading.Thread(target=work)).start()
        started.wait()
        ran_meanwhile = not finished
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert ran_meanwhile


def test_a_forked_child_can_solve():
    script = """
import os, signal, sys
import basalt, numpy
a = numpy.tile(numpy.eye(8), (5000, 1, 1))
basalt.inv(a)
if os.fork() == 0:
    signal.alarm(30)
    os._exit(int((basalt.inv(a) != a).any()))
sys.exit(os.wait()[1] != 0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
