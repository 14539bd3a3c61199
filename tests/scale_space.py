"""The scale-aware measures straight from their definitions, for tests and the benchmark."""

import csv
import io

import mpmath
import numpy as np
from scipy.spatial.distance import cdist

ALPHAS = [i / 5 for i in range(6)]
BETAS = [0.0001 + 9.9999 * (2 ** (8 * i / 19) - 1) / 255 for i in range(20)]
NODE_MEASURES = ["centrality", "clustering", "shortest_path", "betweenness"]
FLOOR = 1e-280


def text_of(edges):
    return "".join("\t".join(map(str, edge)) + "\n" for edge in edges)


def names_of(*layers):
    return sorted({name for edges in layers for edge in edges for name in edge[:2]})


def adjacency(edges, names):
    """Edges are (a, b) or (a, b, weight). Weights are divided by the largest."""
    place, matrix = {name: i for i, name in enumerate(names)}, np.zeros((len(names),) * 2)
    for a, b, *weight in edges:
        if a != b:
            matrix[place[a], place[b]] = matrix[place[b], place[a]] = weight[0] if weight else 1
    return matrix / matrix.max()


def exact_kernels(matrix, betas, digits=60):
    """exp(-beta L) from eigenvectors of so many digits, summed in integers. An entry is right if
    it is well above 10^-digits, and anything smaller is 0."""
    with mpmath.workdps(digits + 10):
        laplacian = -mpmath.matrix(matrix.tolist())
        for i, row in enumerate(matrix):
            laplacian[i, i] = mpmath.fsum(row)
        values, vectors = mpmath.eigsy(laplacian)
        one = 10 ** (digits + 10)
        whole = np.array([[int(x * one) for x in row] for row in vectors.tolist()], dtype=object)
        for beta in betas:
            decay = np.array([int(mpmath.exp(-beta * x) * one) for x in values], dtype=object)
            kernel = ((whole * decay).dot(whole.T) / one**3).astype(float)
            yield np.where(kernel > 10.0**-digits, kernel, 0)


def series_kernel(matrix, beta):
    """The same for larger graphs, by a non-negative series and squaring in NumPy."""
    strength = matrix.sum(1)
    halvings = max(0, int(np.ceil(np.log2(beta * strength.max()))))
    step = beta / 2**halvings
    shifted = step * (matrix + np.diag(strength.max() - strength))
    kernel, term = np.zeros_like(matrix), np.eye(len(matrix)) * np.exp(-step * strength.max())
    for k in range(1, 1000):
        kernel += term
        term = term @ shifted / k
        if (term <= 1e-15 * kernel).all():
            break
    return np.linalg.matrix_power(kernel, 2**halvings)


def jaccard(rows, others):
    """By SciPy, for rows that sum to 1. It is right to about 1e-16, absolutely."""
    distance = cdist(rows, others, "cityblock")
    return (2 - distance) / (2 + distance)


def measures(kernel, connected=None):
    """The node measures by name, and the matrices of s and J."""
    n = len(kernel)
    connected = kernel > 0 if connected is None else connected
    kernel = np.where(kernel >= FLOOR, kernel, 0)
    s = np.where(connected, -np.log(np.maximum(kernel, FLOOR)), np.inf)
    j = np.array([np.minimum(x, kernel).sum(1) / np.maximum(x, kernel).sum(1) for x in kernel])
    off, finite = kernel - np.diag(np.diag(kernel)), np.where(connected, s, 0)
    c = off.sum(1)
    inverse = np.divide(1, off, out=np.zeros_like(off), where=off > 0)
    inside = connected.astype(float)
    nodes = {
        "centrality": c,
        "clustering": (off * j).sum(1) / np.where(c > 0, c, 1),
        "shortest_path": (off * finite).sum(1) / np.where(c > 0, c, 1),
        "betweenness": ((off @ inverse) * off).sum(1) / n**2,
        "betweenness_linear": (inside @ finite.sum(1) - 2 * inside.sum(1) * finite.sum(1)) / n**2,
    }
    return nodes, s, j


def read_table(text):
    """TSV as {column: array}. Names stay text, and NA, which stands for infinity, becomes that."""
    header, *rows = csv.reader(io.StringIO(text), delimiter="\t")
    return {
        name: np.array(cells)
        if name.startswith(("node", "id"))
        else np.array([np.inf if cell == "NA" else float(cell) for cell in cells])
        for name, cells in zip(header, zip(*rows))
    }
