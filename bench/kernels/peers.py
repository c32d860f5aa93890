"""Times one peer's job in CPU seconds and prints the cost as JSON. Usage: peers.py NAME SIZE..."""
import json
import resource
import statistics
import sys
import time


def seconds(job, repeats):
    def once():
        start = time.process_time()
        job()
        return time.process_time() - start

    return statistics.median(once() for _ in range(repeats))


def noise(*shape):
    import numpy

    return numpy.random.default_rng(0).standard_normal(shape, dtype="float32")


def openblas(rows, depth, cols):
    a, b, out = noise(rows, depth), noise(depth, cols), noise(rows, cols)
    return {"seconds": seconds(lambda: a.dot(b, out), 101)}


def librosa(samples):
    from librosa.feature import mfcc

    y = noise(samples)
    settings = dict(sr=16000, n_mfcc=25, n_mels=40, n_fft=512, win_length=320, hop_length=160, window="hamming")
    return {"seconds": seconds(lambda: mfcc(y=y, **settings), 51)}


def fastcluster(rows, cols):
    from fastcluster import linkage
    from numpy.linalg import norm
    from scipy.spatial.distance import squareform

    x = noise(rows, cols)

    def job():
        unit = x / norm(x, axis=1, keepdims=True)
        linkage(squareform(1 - unit @ unit.T, checks=False), "complete", preserve_input=False)

    return {"seconds": seconds(job, 1), "peakBytes": 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}


JOBS = {"OpenBLAS": openblas, "librosa": librosa, "fastcluster": fastcluster}
try:
    print(json.dumps(JOBS[sys.argv[1]](*map(int, sys.argv[2:]))))
except ModuleNotFoundError:
    sys.exit(3)
