"""Oracles for helpers/explore/scikit_learn_in_practice.py."""

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from .common import bce, logreg


def penalty_paths(g, alpha):
    l2, l1 = g.l2[g.strengths.index(alpha)], g.l1[g.strengths.index(alpha)]
    return {
        "L2_d": len(l2),
        "L1_d": len(l1),
        "L2_used": sum(l2 != 0),
        "L2_top": max(abs(l2)),
        "L1_used": sum(l1 != 0),
        "L1_top": max(abs(l1)),
    }


def overfitting(g, degree, alpha, w, b, threshold):
    expand = make_pipeline(StandardScaler(), PolynomialFeatures(degree, include_bias=False), StandardScaler()).fit(g.X)
    model = logreg(expand.transform(g.X), g.y, alpha)
    train, valid = (w * model.decision_function(expand.transform(X)) + b for X in (g.X, g.X_valid))
    return {"train": bce(g.y, train), "valid": bce(g.y_valid, valid)}
