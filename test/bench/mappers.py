"""Run radixrank map, Scotch and SharedMap on the same matrices, each on one thread.

Usage: mappers.py RADIXRANK HIERARCHY DISTANCES MATRIX...

Needs scotch_gmap (Debian: scotch), and scipy and chszlablib from PyPI. Every map is judged here, by
the sum of bytes times distance. Only SharedMap's times leave out reading the file.
"""

import os
import subprocess
import sys
import tempfile
import time

import chszlablib
import numpy as np
import scipy.io
import scipy.sparse


def read_matrix(path):
    if path.endswith(".mtx"):
        return scipy.io.mmread(path).tocoo()
    return scipy.sparse.coo_matrix(
        np.loadtxt(path, delimiter="," if path.endswith(".csv") else None)
    )


def cost(matrix, slots, counts, distances):
    if sorted(slots) != list(range(matrix.shape[0])):
        return float("nan")
    spans = [int(np.prod(counts[level + 1 :])) for level in range(len(counts))]
    apart = [slots[matrix.row] // span != slots[matrix.col] // span for span in spans]
    return float(np.dot(matrix.data.astype(float), np.select(apart, distances)))


def undirected(matrix):
    """With weights that the others' 32-bit sums can hold."""
    graph = (matrix + matrix.T).tolil()
    graph.setdiag(0)
    graph = graph.tocsr()
    graph.eliminate_zeros()
    graph.data = np.ceil(graph.data / max(1, graph.sum() / 1e7)).astype(np.int64)
    return graph


def timed(work):
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def ours(path, effort, output):
    options = ["--hierarchy", sys.argv[2], "--distances", sys.argv[3], "--effort", effort]
    command = [sys.argv[1], "map", *options, "--matrix", path, "--output", output]
    _, seconds = timed(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))
    with open(output) as file:
        return np.argsort([int(rank) for rank in file.read().replace(",", " ").split()]), seconds


def scotch(graph, counts, distances, stem):
    with open(stem + ".grf", "w") as file:
        print(0, graph.shape[0], graph.nnz, "0 010", file=file)
        for row in graph:
            print(row.nnz, *np.column_stack([row.data, row.indices]).ravel(), file=file)
    steps = [outer - inner for outer, inner in zip(distances, [*distances[1:], 0])]
    with open(stem + ".tgt", "w") as file:
        print("tleaf", len(counts), *np.column_stack([counts, steps]).ravel(), file=file)
    command = ["scotch_gmap", "-Cd", "-b0", "-cq", stem + ".grf", stem + ".tgt", stem + ".out"]
    one_thread = dict(os.environ, SCOTCH_PTHREAD_NUMBER="1")
    _, seconds = timed(lambda: subprocess.run(command, check=True, env=one_thread))
    pairs = np.loadtxt(stem + ".out", skiprows=1, dtype=int)
    return pairs[np.argsort(pairs[:, 0]), 1], seconds


def shared_map(graph, counts, distances, mode):
    loaded = chszlablib.Graph.from_scipy_sparse(graph)
    options = {
        "hierarchy": counts[::-1],
        "distance": distances[::-1],
        "imbalance": 0.0,
        "threads": 1,
    }
    result, seconds = timed(
        lambda: chszlablib.Decomposition.process_map(loaded, mode=mode, **options)
    )
    return np.array(result.assignment), seconds


def main():
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    counts, distances = ([int(item) for item in text.split(",")] for text in sys.argv[2:4])
    print("| matrix | launcher | Scotch | low | eco | default | strong | high |")
    for path in sys.argv[4:]:
        matrix = read_matrix(path)
        graph = undirected(matrix)
        with tempfile.TemporaryDirectory() as folder:
            runs = [
                scotch(graph, counts, distances, folder + "/s"),
                ours(path, "low", folder + "/m"),
            ]
            for mode, effort in (("eco", "default"), ("strong", "high")):
                runs += [
                    shared_map(graph, counts, distances, mode),
                    ours(path, effort, folder + "/m"),
                ]
        cells = [f"{cost(matrix, slots, counts, distances):,.0f} ({s:.2f})" for slots, s in runs]
        unmapped = f"{cost(matrix, np.arange(matrix.shape[0]), counts, distances):,.0f}"
        print("|", " | ".join([os.path.basename(path), unmapped, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
