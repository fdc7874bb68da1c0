"""The L1 model as saved lessons ask for it."""

from sklearn.linear_model import LogisticRegression

from ..language import tr


def l1_model(C: float) -> LogisticRegression:
    """Logistic regression with the L1 penalty, at a strength of alpha = 1 / C."""
    if not C > 0:
        raise ValueError(tr("C must be above 0, not {C}").format(C=C))
    return LogisticRegression(alpha=1 / C, l1_ratio=1, tol=1e-8)
