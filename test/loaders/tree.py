"""Cuts a linkage tree into three with SciPy, grows one from the vectors, and prints both as JSON."""
import json
import sys

import numpy
from scipy.cluster import hierarchy

path, vectors, rule, metric = sys.argv[1:]
tree = numpy.load(path) if path.endswith(".npy") else numpy.loadtxt(path, delimiter=",")
hierarchy.is_valid_linkage(tree, throw=True)
hierarchy.dendrogram(tree, no_plot=True)
labels = hierarchy.fcluster(tree, 3, "maxclust")
print(json.dumps({"labels": labels.tolist(), "grown": hierarchy.linkage(numpy.load(vectors), rule, metric).tolist()}))
