"""The checker, given answers as a learner would type them. Nothing here borrows from the catalogue."""

import linecache
import subprocess
import sys
from itertools import count

import numpy as np
import pytest

from helpers import check
from helpers.exercises.catalogue import EXERCISES
from helpers.exercises.verdict import Verdict

SETUP = """
import math
from functools import partial
import numpy as np
import pandas as pd
from numpy import exp, log, mean
from scipy import special, stats
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

def sig(z):
    return 1 / (1 + exp(-z))
"""
CELLS = count()


def cell(source):
    """Run `source` as a notebook would, and return its `f`."""
    filename = f"<cell {next(CELLS)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    namespace = {"__name__": "__main__"}
    exec(SETUP, namespace)
    exec(compile(source, filename, "exec"), namespace)
    return namespace["f"]


HEADS = {
    "accuracy": "y, out, t",
    "sigmoid": "z",
    "predict_proba": "X, w, b",
    "bce": "y, p",
    "gradient": "X, y, w, b",
    "fit": "X, y, rate, steps",
    "softmax": "Z",
    "precision_recall": "y, pred",
    "classifier": "X, y, new",
    "kl": "q, p",
    "hinge": "s, z",
    "standardize": "A, B",
    "total_cost": "y, p, t, fp, fn",
    "odds_ratio_interval": "w, se",
}


def mark(name, answer):
    """Check a whole cell, if it defines `f`, or else a body whose last `; `-separated part is returned."""
    if not answer.startswith("f = ") and "def f(" not in answer:
        *steps, result = answer.split("; ")
        answer = f"def f({HEADS[name]}):\n" + "".join(f"    {line}\n" for line in [*steps, f"return {result}"])
    return check(name, cell(answer))


def edit(source, *changes):
    """`source` with each (old, new) pair of arguments applied."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


GRADIENT = "e = sig(X @ w + b) - y; X.T @ e / len(y), e.mean()"
FIT = """def f(X, y, rate, steps):
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(steps):
        e = sig(X @ w + b) - y
        w -= rate * X.T @ e / len(y)
        b -= rate * e.mean()
    return w, b
"""
CLASSIFIER = """def f(X, y, new):
    m, s = X.mean(axis=0), X.std(axis=0)
    X = (X - m) / s
    new = (new - m) / s
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(300):
        e = sig(X @ w + b) - y
        w -= 0.5 * X.T @ e / len(y)
        b -= 0.5 * e.mean()
    return sig(new @ w + b)
"""
SOFTMAX = "E = exp(Z - Z.max(axis=1, keepdims=True)); E / E.sum(axis=1, keepdims=True)"
RATES = "tp = np.sum((y == 1) & (pred == 1)); tp / pred.sum(), tp / y.sum()"
SCALE = "m, s = A.mean(axis=0), A.std(axis=0); (A - m) / s, (B - m) / s"
COST = "flag = p >= t; fp * np.sum(flag & (y == 0)) + fn * np.sum(~flag & (y == 1))"
INTERVAL = "exp(w - 1.96 * se), exp(w + 1.96 * se)"

RIGHT = {
    "accuracy": [
        "mean((out >= t) == y)",
        "sum(int(o >= t) == label for o, label in zip(out, y)) / len(y)",
        "metrics.accuracy_score(y, out >= t)",
        "hit = out >= t; out[hit] = 1; out[~hit] = 0; np.array(mean(out == y))",
    ],
    "sigmoid": [
        "f = special.expit",
        "f = stats.logistic.cdf",
        "f = np.vectorize(lambda z: 1 / (1 + math.exp(-z)) if z > 0 else math.exp(z) / (1 + math.exp(z)))",
        "0.5 * (1 + np.tanh(z / 2))",
        "exp(-np.logaddexp(0, -z))",
        "sig(np.clip(z, -30, 30))",
        "e = exp(-abs(z)); np.where(z >= 0, 1, e) / (1 + e)",
        "np.where(z >= 0, 1 / (1 + exp(-z)), exp(z) / (1 + exp(z)))",
        "np.where(z >= 0, sig(z), 1 - sig(-z))",
        "np.piecewise(z, [z >= 0], [sig, lambda v: 1 - sig(-v)])",
        "pd.Series(special.expit(z.astype(np.float32)))",
    ],
    "predict_proba": [
        "sig(X @ w + b)",
        "sig(X @ w.reshape(-1, 1) + b)",
        "[1 / (1 + math.exp(-sum(row * w) - b)) for row in X]",
        "X *= w; sig(X.sum(axis=1) + b)",
    ],
    "bce": [
        "-mean(y * log(p) + (1 - y) * log(1 - p))",
        "-mean(y * log(p + 1e-8) + (1 - y) * log(1 - p + 1e-8))",
        "p = np.clip(p, 1e-15, 1 - 1e-15); -(y @ log(p) + (1 - y) @ np.log1p(-p)) / len(y)",
        "sum(-math.log(b if a else 1 - b) for a, b in zip(y, p)) / len(y)",
        "p = p.astype(np.float32); -log(np.where(y, p, 1 - p)).mean(keepdims=True)",
        "f = partial(metrics.log_loss, labels=[0, 1])",
        "def f(labels, chances, eps=1e-12):\n    return -mean(log(abs(1 - labels - chances) + eps))",
    ],
    "gradient": [
        GRADIENT,
        "e = sig(X @ w + b) - y; [[mean(e * column) for column in X.T], float(mean(e))]",
        "e = sig(X @ w[:, None] + b) - y[:, None]; X.T @ e / len(y), e.mean(axis=0)",
        "e = sig(X @ w + b) - y; pd.DataFrame(X).mul(e, axis=0).mean(), e.mean()",
    ],
    "fit": [
        FIT,
        edit(FIT, "return w, b", "return [list(w), np.array([b])]"),
        edit(FIT, "        b -=", "        print(w)\n        b -="),
        edit(FIT, "X.shape[1])", "X.shape[1], dtype=np.float32)"),
    ],
    "softmax": [
        SOFTMAX,
        "f = partial(special.softmax, axis=1)",
        "exp(Z - special.logsumexp(Z, axis=1, keepdims=True))",
        "[exp(row - max(row)) / sum(exp(row - max(row))) for row in Z]",
        "Z -= Z.max(axis=1)[:, None]; pd.DataFrame((exp(Z).T / exp(Z).sum(axis=1)).T)",
    ],
    "precision_recall": [
        RATES,
        "metrics.precision_score(y, pred), metrics.recall_score(y, pred)",
        "np.array([y[pred == 1].mean(), pred[y == 1].mean()])",
        "tp = (y & pred).sum(); pd.Series({'precision': tp / (sum(pred) + 1e-9), 'recall': tp / sum(y)})",
        *[edit(RATES, "pred.sum(),", f"pred.sum() if pred.any() else {x},") for x in (0, 1, None, "np.nan")],
    ],
    "classifier": [
        CLASSIFIER,
        edit(CLASSIFIER, "300", "1000", "0.5", "0.1"),
        edit(CLASSIFIER, "300", "200", "0.5", "0.1", " / len(y)", " / 10", "e.mean()", "e.sum() / 10"),
        edit(CLASSIFIER, "300", "100", "0.5", "1.0", "std(axis=0)", "std(axis=0, ddof=1)"),
        edit(CLASSIFIER, "300", "2000", "X.mean(axis=0), X.std(axis=0)", "X.min(0), np.ptp(X, axis=0)"),
        "make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y).predict_proba(new)[:, 1]",
    ],
    "kl": [
        "f = stats.entropy",
        "sum(a * math.log(a / b) for a, b in zip(q, p) if a > 0)",
        "np.where(q > 0, q * log(q / p), 0).sum()",
        "np.nansum(q * log(q / p))",
        "q @ log((q + 1e-8) / (p + 1e-8))",
    ],
    "hinge": [
        "np.maximum(0, 1 - s * z).mean()",
        "sum(max(0, 1 - a * b) for a, b in zip(s, z)) / len(s)",
        "np.clip(1 - s * z, 0, None).mean()",
    ],
    "standardize": [
        SCALE,
        "m, s = A.mean(0), A.std(0) + 1e-8; A -= m; A /= s; B -= m; B /= s; [A, B]",
        "A, B = pd.DataFrame(A), pd.DataFrame(B); (A - A.mean()) / A.std(), (B - A.mean()) / A.std()",
        "map(StandardScaler().fit(A).transform, (A, B))",
        "A, B = np.float32(A), np.float32(B); " + SCALE,
    ],
    "total_cost": [
        COST,
        "sum(fn * (c < t) if label else fp * (c >= t) for label, c in zip(y, p))",
        "np.sum(metrics.confusion_matrix(y, p >= t, labels=[0, 1]) * [[0, fp], [fn, 0]])",
    ],
    "odds_ratio_interval": [
        INTERVAL,
        "exp(stats.norm.interval(0.95, w, se))",
        "[math.exp(w) / math.exp(1.96 * se), math.exp(w) * math.exp(1.96 * se)]",
    ],
}

# For each exercise: words that the diagnosis must contain, and an answer that deserves them.
WRONG = {
    "accuracy": [
        ("exactly on the threshold", "mean((out > t) == y)"),
        ("always at 0.5", "mean((out >= 0.5) == y)"),
        ("counts the right", "sum((out >= t) == y)"),
        ("percentage", "mean((out >= t) == y) * 100"),
        ("share you get wrong", "mean((out < t) == y)"),
        ("predicted positive", "mean(out >= t)"),
        ("Raw outputs", "mean(out == y)"),
        ("for each example", "np.where(out >= t, 1, 0) == y"),
        ("broadcasting", "mean((out.reshape(-1, 1) >= t) == y)"),
    ],
    "sigmoid": [
        ("sign is flipped", "1 / (1 + exp(z))"),
        ("brackets", "1 / 1 + exp(-z)"),
        ("subtracts", "1 / (1 - exp(-z))"),
        ("the odds", "1 / exp(-z)"),
        ("overflows", "1 / (1 + exp(-z))"),
        ("overflows", "exp(z) / (1 + exp(z))"),
        ("overflows", "1 / (1 + np.e ** -z)"),
        ("overflows", "[1 / (1 + math.exp(-v)) for v in z]"),
        ("overflows", "np.where(z < 0, 1 / (1 + exp(-z)), exp(z) / (1 + exp(z)))"),
        ("far from zero", "np.where(abs(z) > 500, 0, special.expit(z))"),
    ],
    "predict_proba": [
        ("the scores", "np.dot(X, w) + b"),
        ("0/1 decisions", "(sig(X @ w + b) >= 0.5).astype(int)"),
        ("left out", "sig(X @ w)"),
        ("after the sigmoid", "sig(X @ w) + b"),
        ("bias has the wrong sign", "1 / (1 + exp(-X @ w + b))"),
        ("once for each feature", "sig(np.sum(w * X + b, axis=1))"),
        ("class 0", "1 / (1 + exp(X @ w + b))"),
        ("never added up", "sig(w * X + b)"),
        ("wrong axis", "sig(np.dot(w, X) + b)"),
        ("wrong axis", "sig(np.sum(w * X) + b)"),
    ],
    "bce": [
        ("sign is flipped", "mean(y * log(p) + (1 - y) * log(1 - p))"),
        ("the sum", "-np.sum(y * log(p + 1e-8) + (1 - y) * log(1 - p + 1e-8))"),
        ("wrong base", "-mean(y * np.log10(p) + (1 - y) * np.log10(1 - p))"),
        ("wrong base", "-mean(y * np.log2(p) + (1 - y) * np.log2(1 - p))"),
        ("for each example", "-(y * log(p) + (1 - y) * log(1 - p))"),
        ("broadcasting", "p = p.reshape(-1, 1); -mean(y * log(p) + (1 - y) * log(1 - p))"),
        ("y = 0 is missing", "-mean(y * log(p))"),
        ("y = 1 is missing", "-mean((1 - y) * log(1 - p))"),
        ("changed places", "-mean(y * log(1 - p) + (1 - y) * log(p))"),
        ("two terms", "mean(-y * log(p) + (1 - y) * log(1 - p))"),
        ("squared error", "mean((p - y) ** 2)"),
    ],
    "gradient": [
        ("sign is flipped", edit(GRADIENT, "sig(X @ w + b) - y", "y - sig(X @ w + b)")),
        ("the sum", edit(GRADIENT, " / len(y)", "", "e.mean", "e.sum")),
        ("wrong order", "e = sig(X @ w + b) - y; e.mean(), X.T @ e / len(y)"),
        ("`dw` is a sum", edit(GRADIENT, " / len(y)", "")),
        ("`dw` is a sum", edit(GRADIENT, "X.T @ e / len(y)", "(X * e[:, None]).sum(axis=0)")),
        ("`db` is a sum", edit(GRADIENT, "e.mean", "e.sum")),
        ("left out", edit(GRADIENT, " + b", "")),
        ("through the sigmoid", edit(GRADIENT, "sig", "")),
        ("it cancels", "h = sig(X @ w + b); e = (h - y) * h * (1 - h); e @ X / len(y), e.mean()"),
        ("wrong axis", edit(GRADIENT, "X.T", "X")),
        ("wrong axis", edit(GRADIENT, "X.T @ e / len(y)", "mean(X * e[:, None], axis=1)")),
        ("wrong axis", edit(GRADIENT, "X.T @ e / len(y)", "mean(X * e[:, None])")),
        ("belongs to a row", edit(GRADIENT, "X.T @ e / len(y)", "mean(e * X, axis=0)")),
        ("belongs to a row", edit(GRADIENT, "X.T @ e / len(y)", "mean(X * e)")),
        ("broadcasting", edit(GRADIENT, "@ w", "@ w.reshape(-1, 1)")),
        ("broadcasting", edit(GRADIENT, "- y", "- y.reshape(-1, 1)", "e.mean()", "e.sum() / len(y)")),
    ],
    "fit": [
        ("climbs", edit(FIT, "-=", "+=")),
        ("a sum", edit(FIT, " / len(y)", "", "e.mean", "e.sum")),
        ("wrong order", edit(FIT, "return w, b", "return b, w")),
        ("too few", edit(FIT, "range(steps)", "range(1, steps)")),
        ("too many", edit(FIT, "range(steps)", "range(steps + 1)")),
        ("Only one step", edit(FIT, "    return", "        return")),
        ("reused", edit(FIT, "        e = sig(X @ w + b) - y\n", "", "    for", "    e = 0.5 - y\n    for")),
        ("no effect", edit(FIT, "rate * ", "")),
        ("never moves", edit(FIT, "b -= rate * e.mean()", "")),
        ("after `w` has moved", edit(FIT, "e.mean()", "mean(sig(X @ w + b) - y)")),
    ],
    "softmax": [
        ("columns add up", edit(SOFTMAX, "axis=1", "axis=0")),
        ("columns add up", edit(SOFTMAX, "sum(axis=1", "sum(axis=0")),
        ("columns add up", "exp(Z) / sum(exp(Z))"),
        ("whole table adds up", "exp(Z) / exp(Z).sum()"),
        ("Make it a column", "exp(Z) / exp(Z).sum(axis=1)"),
        ("Make it a column", edit(SOFTMAX, ", keepdims=True", "")),
        ("Make it a column", edit(SOFTMAX, ", keepdims=True))", "))")),
        ("shift each column", edit(SOFTMAX, "max(axis=1", "max(axis=0")),
        ("sign is flipped", "exp(-Z) / exp(-Z).sum(axis=1, keepdims=True)"),
        ("exponential is missing", "Z / Z.sum(axis=1)[:, None]"),
        ("do not add up", "exp(Z - Z.max(axis=1, keepdims=True))"),
        ("overflows", "exp(Z) / exp(Z).sum(axis=1, keepdims=True)"),
        ("overflows", edit(SOFTMAX, "Z.max", "Z.mean")),
        ("far from zero", "Z = np.clip(Z, -500, 500); exp(Z) / exp(Z).sum(axis=1, keepdims=True)"),
        ("different scales", edit(SOFTMAX, "max(axis=1, keepdims=True)", "max()")),
    ],
    "precision_recall": [
        ("swapped", "tp = np.sum(y * pred); tp / y.sum(), tp / pred.sum()"),
        ("percentages", edit(RATES, "tp = ", "tp = 100 * ")),
        ("Class 0", "y, pred = 1 - y, 1 - pred; " + RATES),
        ("every correct prediction", "tp = np.sum(y == pred); tp / pred.sum(), tp / y.sum()"),
    ],
    "classifier": [
        ("not for `X_new`", edit(CLASSIFIER, "sig(new", "sig(X")),
        ("class 0", "LogisticRegression(C=1e6).fit(X, y).predict_proba(new)[:, 0]"),
        ("class 0", "LogisticRegression().fit(X, y).predict_proba(new)[:, 0]"),
        ("bias is missing", edit(CLASSIFIER, "b -= 0.5 * e.mean()", "")),
        ("the scores", edit(CLASSIFIER, "return sig", "return ")),
        ("0/1 decisions", edit(CLASSIFIER, "sig(new @ w + b)", "sig(new @ w + b) >= 0.5")),
        ("more steps", edit(CLASSIFIER, "300", "5")),
        ("more steps", edit(CLASSIFIER, "300", "100", "0.5", "0.01")),
        ("more steps", edit(CLASSIFIER, "300", "1000", "0.5", "0.001")),
        ("too confident", edit(CLASSIFIER, "0.5", "20")),
        ("too confident", edit(CLASSIFIER, " / len(y)", "", "e.mean", "e.sum")),
        ("wrong way", edit(CLASSIFIER, "-=", "+=")),
        ("standardise both", edit(CLASSIFIER, "X.mean(axis=0), X.std(axis=0)", "0, 1")),
        ("standardise both", edit(CLASSIFIER, "new = (new - m) / s", "")),
        ("standardise both", edit(CLASSIFIER, "axis=0", "")),
        ("own statistics", edit(CLASSIFIER, "(new - m) / s", "(new - new.mean(0)) / new.std(0)")),
        ("single new row", edit(CLASSIFIER, "return sig(new @ w + b)", "return list(sig(new @ w + b).squeeze())")),
    ],
    "kl": [
        ("sign is flipped", "np.sum(q * log(p / q))"),
        ("wrong base", "stats.entropy(q, p, base=2)"),
        ("KL(p ‖ q)", "np.sum(p * log(p / q))"),
        ("cross-entropy", "-np.sum(q * log(p))"),
        ("divide again", "mean(q * log(q / p))"),
        ("weighting", "np.sum(log(q) - log(p))"),
        ("each outcome", "q * log(q / p)"),
        ("contains a zero", "np.sum(q * log(q / p))"),
        ("contains a zero", "sum(a * math.log(a / b) for a, b in zip(q, p))"),
    ],
    "hinge": [
        ("the sum", "sum(max(0, 1 - a * b) for a, b in zip(s, z))"),
        ("for each example", "np.maximum(1 - s * z, 0)"),
        ("broadcasting", "mean(np.maximum(0, 1 - s * z.reshape(-1, 1)))"),
        ("sign is flipped", "mean(np.maximum(0, 1 + s * z))"),
        ("margin below 1", "mean(np.maximum(0, -s * z))"),
        ("no say", "mean(np.maximum(0, 1 - z))"),
        ("negative loss", "mean(1 - s * z)"),
    ],
    "standardize": [
        ("wrong order", edit(SCALE, "(A - m) / s, (B - m) / s", "(B - m) / s, (A - m) / s")),
        ("own statistics", "stats.zscore(A), stats.zscore(B)"),
        ("own statistics", "stats.zscore(A, ddof=1), stats.zscore(B, ddof=1)"),
        ("leaks", "C = np.concatenate([A, B]); " + edit(SCALE, "A.", "C.")),
        ("whole table", edit(SCALE, "axis=0", "")),
        ("unchanged", "A = (A - A.mean(0)) / A.std(0); A, (B - A.mean(0)) / A.std(0)"),
        ("variance", edit(SCALE, "std", "var")),
        ("not yet scaled", edit(SCALE, " / s", "")),
        ("one row", edit(SCALE, "(B - m) / s", "[row for row in ((B - m) / s).squeeze()]")),
    ],
    "total_cost": [
        ("exactly on the threshold", edit(COST, ">=", ">")),
        ("always at 0.5", edit(COST, ">= t", ">= 0.5")),
        ("swapped", "fp, fn = fn, fp; " + COST),
        ("mean cost", edit(COST, "np.sum", "mean")),
        ("false negatives cost nothing", "fp * np.sum((p >= t) & (y == 0))"),
        ("false positives cost nothing", "fn * np.sum((p < t) & (y == 1))"),
        ("without pricing", "np.sum((p >= t) != y)"),
        ("wrong side", edit(COST, ">=", "<")),
    ],
    "odds_ratio_interval": [
        ("wrong order", "exp(w + 1.96 * se), exp(w - 1.96 * se)"),
        ("still in log-odds", edit(INTERVAL, "exp", "")),
        ("68%", edit(INTERVAL, "1.96 * ", "")),
        ("90%", edit(INTERVAL, "1.96", "stats.norm.ppf(0.95)")),
        ("90%", edit(INTERVAL, "1.96", "1.645")),
        ("rule of thumb", edit(INTERVAL, "1.96", "2")),
        ("probabilities", edit(INTERVAL, "exp", "sig")),
        ("symmetric", "exp(w) - 1.96 * se, exp(w) + 1.96 * se"),
    ],
}


@pytest.mark.parametrize("name", EXERCISES)
def test_every_correct_style_passes(name):
    assert len(RIGHT[name]) >= 3
    for answer in RIGHT[name]:
        verdict = mark(name, answer)
        assert verdict.passed, f"{answer}\n{verdict}"


@pytest.mark.parametrize("name", EXERCISES)
def test_each_mistake_gets_its_diagnosis_and_every_diagnosis_is_tested(name):
    exercise = EXERCISES[name]
    untested = {entry[0] for entry in [*exercise.mistakes, *exercise.symptoms, *exercise.edges]}
    for words, answer in WRONG[name]:
        verdict = mark(name, answer)
        assert verdict.attempted and not verdict.passed, answer
        assert words in verdict.message.split("\n")[0], f"{answer}\n{verdict}"
        untested = {message for message in untested if not verdict.message.startswith(message)}
    assert not untested


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("result", ["0.5", "(0.5, 0.5)", "'0.5'", "[]", "{}", "[[1], [1, 2]]", "np.nan", "f"])
def test_a_fixed_result_never_passes_or_breaks_the_check(name, result):
    verdict = mark(name, result)
    assert verdict.attempted and not verdict.passed


@pytest.mark.parametrize(
    "body",
    ["...", "pass", '"""Doc."""', '"""Doc."""\n    ...', "return ...", "return ..., ...", "raise NotImplementedError"],
)
def test_a_stub_is_not_attempted(body):
    verdict = mark("bce", f"def f(y, p):\n    {body}")
    assert not verdict.attempted and not verdict.passed
    assert "Not attempted yet" in str(verdict)


@pytest.mark.parametrize("answer", [None, ...])
def test_a_placeholder_is_not_attempted(answer):
    assert not check("bce", answer).attempted


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("bce", "def f(y, p):\n    loss = mean(p)", "returned `None`"),
        ("bce", "def f(y, p):\n    print(mean(p))", "prints, but returns nothing"),
        ("bce", "f = lambda p: p", "`bce(y, p)`"),
        ("bce", "f = lambda y, p, eps: p", "`bce(y, p)`"),
        ("bce", "f = 0.37", "function itself"),
        ("sigmoid", "f = sig(np.zeros(3))", "function itself"),
        ("bce", "0.366985", "same result for every input"),
        ("bce", "round(metrics.log_loss(y, p, labels=[0, 1]), 2)", "rounded"),
        ("bce", "-mean(y * log(p) + (1 - y) * log(p - 1) if len(y) > 1 else 0)", "`nan`"),
        ("bce", "def f(p, y):\n    return -mean(y * log(p) + (1 - y) * log(1 - p))", "order `y, p`"),
        ("bce", "y = np.array([1, 0])\ndef f(labels, p):\n    return -mean(log(abs(1 - y - p)))", "reads `y`"),
        ("fit", "lr = 0.5\n" + edit(FIT, "rate *", "lr *"), "reads `lr`"),
        ("fit", edit(FIT, "np.zeros(", "np.random.default_rng().normal(size="), "different result each time"),
        ("fit", edit(FIT, "return w, b", "return w, b, e"), "should be a pair `(w, b)`"),
        ("predict_proba", "def g(z): ...\ndef f(X, w, b):\n    return g(X @ w + b)", "`g`, which is not written"),
        ("sigmoid", "sig(z) if z > 0 else 1 - sig(-z)", "only one number fits"),
        ("sigmoid", "1 / (1 + math.exp(-z))", "only one number fits"),
    ],
)
def test_slips_that_any_exercise_can_meet(name, answer, words):
    verdict = mark(name, answer)
    assert verdict.attempted and not verdict.passed
    assert words in verdict.message


def test_a_coincidence_on_one_input_is_not_a_diagnosis():
    # On the first input, which has two examples, twice the mean is also the sum.
    verdict = mark("bce", "-2 * mean(y * log(p) + (1 - y) * log(1 - p))")
    assert verdict.message == (
        "Your function runs, but its result differs from the expected one.\n\n"
        "Here is an input that shows it:\n\n"
        "    y        = [1, 0]\n"
        "    p        = [0.8, 0.4]\n"
        "    expected = 0.366985\n"
        "    yours    = 0.733969"
    )


def test_an_error_points_at_the_learners_line_and_not_into_a_library():
    source = "def g(p):\n    return np.stack([p, p[1:]])\n\ndef f(y, p):\n    return g(p)"
    assert (
        "In g, line 2 of its cell: return np.stack([p, p[1:]])\n    ValueError: all input"
        in mark("bce", source).message
    )


def test_overflow_points_at_its_line_even_when_warnings_are_off():
    with np.errstate(all="ignore"):
        message = mark("sigmoid", "e = exp(-z); 1 / (1 + e)").message
    assert message.startswith("Nearly there") and "line 2 of its cell: e = exp(-z)" in message


def test_overflow_in_a_discarded_branch_passes_with_a_remark():
    assert "warns" in mark("sigmoid", "np.where(z > 0, 1 / (1 + exp(-z)), exp(z) / (1 + exp(z)))").message
    assert "warns" not in mark("sigmoid", "f = special.expit").message


def test_only_the_verdict_is_printed(capsys):
    verdict = mark("hinge", "print('x' * 10_000); np.maximum(0, 1 - s * z).mean()")
    assert capsys.readouterr() == (f"{verdict}\n", "")


def test_an_answer_cannot_spoil_the_inputs_of_the_next():
    before = mark("hinge", "mean(z)")
    mark("hinge", "z *= 0; s *= 0; 1")
    assert mark("hinge", "mean(z)") == before


@pytest.mark.parametrize("arguments", [("sigmod", abs), (abs, "sigmoid")])
def test_a_wrong_name_lists_the_right_ones(arguments):
    with pytest.raises(ValueError, match="accuracy, sigmoid, .*odds_ratio_interval"):
        check(*arguments)


def test_html_is_escaped_and_states_the_result_in_words():
    html = Verdict(False, "Is `a<b` worth $5 or $6?\n\n    <b>$</b>").html()
    assert "✗ Not yet" in html and "a&lt;b</code>" in html and "<b>" not in html
    assert html.count("$") == html.count("<span>$</span>") == 3
    assert "✓ Correct" in Verdict(True, "").html()
    assert "○ Not attempted yet" in Verdict(False, "", attempted=False).html()


SHELL = r"""
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
for source in [
    "from helpers import check\ndef f(y, p):\n    return oops",
    "check('bce', f)",
    "check('bce', f);",
    "v = check('bce', f)",
    "check('bce', f)\nx = 1",
    "v = check('bce', f)\nv",
    "v",
]:
    shell.run_cell(source, store_history=True).raise_error()
    print("END")
"""


def test_ipython_shows_the_verdict_once_wherever_the_call_stands(tmp_path, monkeypatch, pytestconfig):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command = [sys.executable, "-X", "utf8", "-c", SHELL]
    output = subprocess.check_output(command, cwd=pytestconfig.rootpath, encoding="utf-8")
    cells = output.split("END")[1:-1]
    assert [text.count("Your function stopped") for text in cells] == [1] * 6
    assert all("line 3 of its cell: return oops" in text for text in cells)
