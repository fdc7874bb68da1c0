"""What several oracles need."""

import numpy as np
from scipy import optimize
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression


def bce(y, z):
    return np.mean(np.logaddexp(0, z) - y * z)


def flag(z, threshold):
    return np.round(z - logit(threshold), 9) >= 0


def crossing(w, b, at):
    return (at - b) / w if abs(w) > 1e-7 and np.isfinite(at) else np.nan


def logreg(X, y, alpha=1.0):
    return LogisticRegression(alpha=alpha, solver="newton-cg", tol=1e-11, max_iter=1000).fit(
        np.reshape(X, (len(y), -1)), y
    )


def measured_slopes(x, y, w, b):
    return optimize.approx_fprime([w, b], lambda v: bce(y, v[0] * x + v[1]), 1e-7)


def walk(x, y, w, b, rate, steps):
    for _ in range(steps):
        error = expit(w * x + b) - y
        w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
    return w, b


def estimate(x, y):
    model = logreg(x, y, 1e-12)
    p, A = model.predict_proba(x[:, None])[:, 1], np.column_stack([x, np.ones(len(x))])
    return np.append(model.coef_, model.intercept_), np.linalg.inv(A.T @ np.diag(p * (1 - p)) @ A)


def rates(y, z, threshold):
    said = flag(z, threshold).astype(int)
    _, fp, fn, _ = metrics.confusion_matrix(y, said).ravel()
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, said, average="binary", zero_division=np.nan)
    return {"fn": fn, "fp": fp, "accuracy": np.mean(said == y), "precision": precision, "recall": recall, "f1": f1}
