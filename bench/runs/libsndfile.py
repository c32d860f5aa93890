"""Decodes every file in a folder with libsndfile, and prints the CPU seconds that this alone took."""
import pathlib
import sys
import time

import soundfile

paths = sorted(pathlib.Path(sys.argv[1]).iterdir())
start = time.process_time()
seconds = sum(len(samples) / rate for samples, rate in (soundfile.read(path, dtype="float32") for path in paths))
print(time.process_time() - start, seconds, file=sys.stderr)
