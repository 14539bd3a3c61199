"""References for `topology classify` and `topology map` in NumPy, and their files."""

import csv
import io
import math

import numpy as np
import scipy.linalg

UNITS, NARROW_UNITS, SCREENED_ROWS = 100, 14, 8192


def read_table(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


def column(rows, name, kind=float):
    return np.array([kind(row[name]) for row in rows])


def write_matrix(path, rows, values, standard=0):
    """The files of `topology nodes -o` (for rows that are names) or `topology pairs -o`. The
    features are f0, f1 and so on, and the last `standard` of them are of that family."""
    np.save(path, np.asfortranarray(values, dtype=np.float32))
    of_nodes = isinstance(rows[0], str)
    lines = ["node", *rows] if of_nodes else ["node_a\tnode_b", *map("\t".join, rows)]
    path.with_suffix(".rows.tsv").write_text("\n".join(lines) + "\n")
    lines = ["name\tfamily\tmeasure\talpha\tbeta\tlayer"]
    for c in range(values.shape[1]):
        if c < values.shape[1] - standard:
            lines.append(f"f{c}\tscale_aware\tm{c}\t0\t{0.1 * (c + 1):g}\tNA")
        else:
            lines.append(f"f{c}\tstandard\tm{c}\tNA\tNA\tunion")
    path.with_suffix(".columns.tsv").write_text("\n".join(lines) + "\n")
    return f"--features={path}"


def write_gmt(path, classes):
    path.write_text("".join("\t".join([name, "", *of]) + "\n" for name, of in classes.items()))
    return f"--node-classes={path}"


def write_pair_class(folder, name, pairs):
    (folder / f"{name}.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in pairs))
    return f"--pair-class={name}={folder / name}.tsv"


def random_pairs(genes, count, rng):
    a, b = np.triu_indices(genes, 1)
    return [(f"g{a[i]}", f"g{b[i]}") for i in rng.choice(len(a), count, replace=False)]


def uniforms(state):
    """SplitMix64."""
    while True:
        z = state = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield ((z ^ z >> 31) >> 11) / 2**53


def network_weights(rng_seed, features):
    """The screening network and the classifier, each a row of biases and a row for each input."""
    draws = uniforms(rng_seed)

    def normals(rows, units):
        flat = [
            math.sqrt(-2 * math.log(1 - next(draws))) * math.cos(2 * math.pi * next(draws))
            for _ in range(rows * units)
        ]
        return np.array(flat, dtype=np.float32).reshape(rows, units)

    return normals(3, NARROW_UNITS), normals(1 + features, UNITS)


def auc(score, label):
    zeros = np.sort(score[label == 0])
    ones = np.sort(score[label == 1])
    beaten = np.searchsorted(zeros, ones, "left") + np.searchsorted(zeros, ones, "right")
    return beaten.mean() / 2 / len(zeros)


class Layer:
    """Hidden units between a constant and the label, as rows, in memory that is used again."""

    def __init__(self, units, label):
        self.lanes = np.empty((units + 2, len(label)), dtype=np.float32)
        self.lanes[0], self.lanes[-1] = 1, label - 0.5
        self.spare = np.empty_like(self.lanes[1:-1])
        self.ridge = np.diag([0.0] + [4.0] * units)  # the units are left at twice their size

    def activate(self, sums, weights, x):
        """A sigmoid less 1/2 is tanh(sum / 2) / 2, so for a wide layer `sums` holds halves."""
        units = self.lanes[1:-1]
        np.multiply(weights[:, None] / (2 if len(units) == UNITS else 1), x, out=units)
        units += sums
        if len(units) == UNITS:
            np.tanh(units, out=units)
        else:
            np.abs(units, out=self.spare)
            self.spare += 2
            units /= self.spare

    def moments(self, rows=slice(None)):
        return self.lanes[:, rows] @ self.lanes[:, rows].T

    def solve(self, moments):
        factor = scipy.linalg.cho_factor(moments[:-1, :-1] + self.ridge, check_finite=False)
        output = scipy.linalg.cho_solve(factor, moments[:-1, -1], check_finite=False)
        return output.astype(np.float32), moments[-1, -1] - output @ moments[:-1, -1]


def select_features(x, label, weights, steps, shortlist=16):
    """Seedwalk's forward selection with two inner folds, which are the halves of the rows. `x` is
    standardised, with a row for each feature. Returns the features and the AUC after each."""
    (narrow_weights, wide_weights), count = weights, len(label)
    folds = slice(0, count // 2), slice(count // 2, count)
    screened = np.arange(0, count, max(1, count / SCREENED_ROWS)).astype(int)
    screened_x = np.ascontiguousarray(x[:, screened])
    narrow, wide = Layer(NARROW_UNITS, label[screened]), Layer(UNITS, label)
    sums = np.repeat(wide_weights[0][:, None] / 2, count, axis=1)
    score, chosen, curve, tried = np.zeros(count, dtype=np.float32), [], [], set()

    def misfit(feature, base):
        narrow.activate(base, narrow_weights[2], screened_x[feature])
        return narrow.solve(narrow.moments())[1]

    def trial(feature):
        wide.activate(sums, wide_weights[1 + len(chosen)], x[feature])
        outputs = [wide.solve(wide.moments(fold))[0] for fold in reversed(folds)]
        scores = [output @ wide.lanes[:-1, fold] for output, fold in zip(outputs, folds)]
        mean = np.mean([auc(own, label[fold]) for own, fold in zip(scores, folds)])
        return mean, feature, np.concatenate(scores)

    for _ in range(steps):
        base = narrow_weights[0][:, None] + narrow_weights[1][:, None] * score[screened]
        order = sorted(set(range(len(x))) - set(chosen), key=lambda feature: misfit(feature, base))
        half = (shortlist + 1) // 2
        listed = (order[:half] + sorted(order[half:], key=tried.__contains__))[:shortlist]
        best, feature, score = max(map(trial, listed), key=lambda result: result[0])
        score = (score - score.mean()) / score.std()
        sums += wide_weights[1 + len(chosen)][:, None] / 2 * x[feature]
        tried.update(listed)
        chosen.append(feature)
        curve.append(best)
    return chosen, curve


def trustworthiness(values, embeddings, queries, neighbours=10):
    """Venna and Kaski's measure for each embedding, from the rows `queries` and their exact ranks
    among all rows."""
    count, norms = len(values), np.einsum("ij,ij->i", values, values)
    penalties = np.zeros(len(embeddings))
    for part in np.array_split(queries, max(1, len(queries) // 100)):
        for query, gaps in zip(part, norms - 2 * values[part] @ values.T):
            gaps[query] = np.inf
            for i, points in enumerate(embeddings):
                apart = (points[:, 0] - points[query, 0]) ** 2
                apart += (points[:, 1] - points[query, 1]) ** 2
                apart[query] = np.inf
                near = np.argpartition(apart, neighbours)[:neighbours]
                ranks = 1 + np.count_nonzero(gaps < gaps[near, None], axis=1)
                penalties[i] += np.maximum(0, ranks - neighbours).sum()
    return 1 - 2 * penalties / (len(queries) * neighbours * (2 * count - 3 * neighbours - 1))
