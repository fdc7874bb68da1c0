"""What each explorer's numbers should be, worked out a second way, without `helpers`.

An oracle has its explorer's name. It gets the explorer's arguments as `g` and the controls as keywords.
"""

import numpy as np
from scipy import optimize, stats
from scipy.integrate import solve_ivp
from scipy.special import expit, logit, softmax
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC


def _bce(y, z):
    return np.mean(np.logaddexp(0, z) - y * z)


def _flag(z, threshold):
    return np.round(z - logit(threshold), 9) >= 0


def _crossing(w, b, at):
    return (at - b) / w if abs(w) > 1e-7 and np.isfinite(at) else np.nan


def _logreg(X, y, C=1.0):
    return LogisticRegression(C=C, solver="newton-cg", tol=1e-11, max_iter=1000).fit(np.reshape(X, (len(y), -1)), y)


def _slopes(x, y, w, b):
    return optimize.approx_fprime([w, b], lambda v: _bce(y, v[0] * x + v[1]), 1e-7)


def _walk(x, y, w, b, rate, steps):
    for _ in range(steps):
        error = expit(w * x + b) - y
        w, b = w - rate * np.mean(error * x), b - rate * np.mean(error)
    return w, b


def _covariance(x, y):
    model = _logreg(x, y, 1e12)
    p, A = model.predict_proba(x[:, None])[:, 1], np.column_stack([x, np.ones(len(x))])
    return np.append(model.coef_, model.intercept_), np.linalg.inv(A.T @ np.diag(p * (1 - p)) @ A)


def by_hand(g, w, b, threshold):
    z = w * g.x + b
    said = _flag(z, threshold) if g.squash else np.round(z, 9) >= threshold
    mse = metrics.mean_squared_error(g.y, expit(z) if g.squash else z)
    return {"mse": mse, "wrong": np.sum(said != g.y), "n": len(g.y)}


def outlier(g, hours, result, threshold):
    x, y = np.append(g.x, hours)[:, None], np.append(g.y, result == "passed")
    line, curve = LinearRegression().fit(x, y), _logreg(x, y)
    return {
        "line_cut": _crossing(line.coef_[0], line.intercept_, threshold),
        "line_wrong": np.sum((line.predict(x).round(9) >= threshold) != y),
        "curve_cut": _crossing(curve.coef_[0, 0], curve.intercept_[0], logit(threshold)),
        "curve_wrong": np.sum(_flag(curve.decision_function(x), threshold) != y),
    }


def scales(g, probability):
    return {"p": probability, "odds": np.exp(logit(probability)), "logit": stats.logistic.ppf(probability)}


def score_and_probability(g, w, b, threshold):
    factor = expit(w) / expit(-w)
    wrong = np.sum(_flag(w * g.x + b, threshold) != g.y)
    return {"boundary": _crossing(w, b, logit(threshold)), "factor": factor, "wrong": wrong}


def boundary(g, w1, w2, b, threshold):
    return {"wrong": np.sum(_flag(w1 * g.X[:, 0] + w2 * g.X[:, 1] + b, threshold) != g.y), "n": len(g.y)}


def penalties(g, score):
    p = expit(score)
    return {"p": p, "mse": (1 - p) ** 2, "bce": -np.log(p)}


def _losses(g):
    return {"mse": lambda w, b: np.mean((expit(w * g.x + b) - g.y) ** 2), "bce": lambda w, b: _bce(g.y, w * g.x + b)}


def two_surfaces(g, w, b, threshold):
    numbers = {}
    for name, loss in _losses(g).items():

        def downhill(_, v, loss=loss):
            return [(loss(*(v - step)) - loss(*(v + step))) / 2e-5 for step in 1e-5 * np.eye(2)]

        end = solve_ivp(downhill, (0, 1e4), [w, b], "BDF", rtol=1e-6, atol=1e-8).y[:, -1]
        numbers |= {f"{name}_start": loss(w, b), f"{name}_end": loss(*end), f"{name}_w": end[0], f"{name}_b": end[1]}
    return numbers


def chords(g, w, other_w, b):
    return {k: (loss(w, b) + loss(other_w, b)) / 2 - loss((w + other_w) / 2, b) for k, loss in _losses(g).items()}


def slopes(g, w, b, threshold):
    dw, db = _slopes(g.x, g.y, w, b)
    return {"loss": _bce(g.y, w * g.x + b), "dw": dw, "db": db}


def descent(g, w, b, rate, threshold, step):
    w, b = _walk(g.x, g.y, w, b, rate, step)
    return {"w_now": w, "b_now": b, "loss": _bce(g.y, w * g.x + b)}


def soft_maximum(g, score_0, score_1, score_2, shift, temperature):
    raw = np.exp(np.array([score_0, score_1, score_2]) / temperature)
    return dict(zip(["p0", "p1", "p2"], raw / raw.sum(), strict=True))


def regions(g, chosen, w, b, threshold):
    Z, k = g.X @ g.W + g.bias, list(g.names[2:]).index(chosen)
    Z[:, k] = w * Z[:, k] + b
    sure, hit = (softmax(Z, axis=1).max(axis=1) >= threshold) & (threshold < 1), Z.argmax(axis=1) == g.y
    return {"right": np.sum(sure & hit), "wrong": np.sum(sure & ~hit), "abstained": np.sum(~sure)}


def _rates(y, z, threshold):
    said = _flag(z, threshold).astype(int)
    _, fp, fn, _ = metrics.confusion_matrix(y, said).ravel()
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(y, said, average="binary", zero_division=np.nan)
    return {"fn": fn, "fp": fp, "accuracy": np.mean(said == y), "precision": precision, "recall": recall, "f1": f1}


def confusion(g, w, b, threshold):
    return _rates(g.y, w * g.scores + b, threshold)


def dashboard(g, w, b, threshold):
    rates = confusion(g, w, b, threshold)
    return rates | {"fpr": rates["fp"] / np.sum(g.y == 0), "auc": metrics.roc_auc_score(g.y, w * g.scores + b)}


def costs(g, w, b, threshold, cost_FP, cost_FN):
    rates = confusion(g, w, b, threshold)
    even = optimize.brentq(lambda p: (1 - p) * cost_FP - p * cost_FN, 0, 1)
    return rates | {"cost": cost_FP * rates["fp"] + cost_FN * rates["fn"], "formula": even}


def calibration(g, w, b, threshold, class_weight):
    z = w * g.scores_by_weight[class_weight] + b
    extra = {"mean_p": expit(z).mean(), "share": g.y.mean(), "brier": metrics.brier_score_loss(g.y, expit(z))}
    return _rates(g.y, z, threshold) | extra


def likelihood(g, w, b, threshold):
    log = np.sum(stats.logistic.logcdf(np.where(g.y, 1, -1) * (w * g.x + b)))
    return {"likelihood": np.exp(log), "log": log, "loss": _bce(g.y, w * g.x + b)}


def divergence(g, truth_q, forecast_p):
    q, p = [truth_q, 1 - truth_q], [forecast_p, 1 - forecast_p]
    return {
        "cross": -np.dot(q, np.log(p)),
        "entropy": stats.entropy(q),
        "kl": stats.entropy(q, p),
        "back": stats.entropy(p, q),
    }


def groups(g, w, b, threshold):
    share = {value: g.y[g.x == value].mean() for value in set(g.x)}
    loss, floor = _bce(g.y, w * g.x + b), metrics.log_loss(g.y, [share[value] for value in g.x])
    return {"loss": loss, "entropy": floor, "kl": loss - floor}


def margin_losses(g, w, b, threshold):
    z, s = w * g.x + b, 2 * g.y - 1
    numbers = {"hinge": metrics.hinge_loss(s, z), "payers": np.sum(np.round(s * z, 8) < 1), "n": len(z)}
    return numbers | {"logistic": _bce(g.y, z), "wrong": np.sum(_flag(z, threshold) != g.y)}


def moved_point(g, position):
    points = [np.array(g.start), np.array(g.start) * (1 - position) + np.array(g.end) * position]
    tables = [(np.vstack([g.X, point]), np.append(g.y, 1)) for point in points]
    svms, logregs = (
        [SVC(kernel="linear", tol=1e-9).fit(*table) for table in tables],
        [_logreg(*table) for table in tables],
    )
    moved = [np.linalg.norm(np.append(a.coef_ - b.coef_, a.intercept_ - b.intercept_)) for a, b in (svms, logregs)]
    margin, p = svms[1].decision_function(points[1:])[0], logregs[1].predict_proba(points[1:])[0, 1]
    return {"margin": margin, "svm_moved": moved[0], "p": p, "logistic_moved": moved[1]}


def weight_paths(g, C):
    l2, l1 = g.l2[g.Cs.index(C)], g.l1[g.Cs.index(C)]
    return {
        "L2_d": len(l2),
        "L1_d": len(l1),
        "L2_used": sum(l2 != 0),
        "L2_top": max(abs(l2)),
        "L1_used": sum(l1 != 0),
        "L1_top": max(abs(l1)),
    }


def polynomial(g, degree, C, w, b, threshold):
    expand = make_pipeline(StandardScaler(), PolynomialFeatures(degree, include_bias=False), StandardScaler()).fit(g.X)
    model = _logreg(expand.transform(g.X), g.y, C)
    train, valid = (w * model.decision_function(expand.transform(X)) + b for X in (g.X, g.X_valid))
    return {"train": _bce(g.y, train), "valid": _bce(g.y_valid, valid)}


def newton_race(g, w, b, step):
    A, beta = np.column_stack([g.x, np.ones(len(g.x))]), np.array([w, b])
    lowest = _bce(g.y, A @ _covariance(g.x, g.y)[0])
    for _ in range(step):  # Newton's step as a weighted least-squares fit
        p = expit(A @ beta)
        if abs(beta).max() <= 100:
            root = np.sqrt(p * (1 - p))
            beta = beta + np.linalg.lstsq(A * root[:, None], (g.y - p) / np.maximum(root, 1e-150))[0]
    gap = _bce(g.y, A @ beta) - lowest
    walked = _bce(g.y, A @ _walk(g.x, g.y, w, b, g.rate, step)) - lowest
    return {"descent": walked} | ({"newton": gap} if gap < 10 else {})


def challenger(g, w, b, threshold, temperature):
    beta, covariance = _covariance(g.x - 70, g.y)
    row = np.array([temperature - 70, 1])
    low, high = expit(stats.norm.interval(0.95, row @ beta, np.sqrt(row @ covariance @ row)))
    distance = np.sqrt(([w, b] - beta) @ np.linalg.inv(covariance) @ ([w, b] - beta) / stats.chi2.ppf(0.95, 2))
    return {"p": expit(row @ [w, b]), "low": low, "high": high, "distance": distance}


def separation(g, hours):
    if hours >= g.x[g.y == 0].max():
        return {}
    beta, covariance = _covariance(np.append(g.x, hours), np.append(g.y, 1))
    return {"w": beta[0], "se": np.sqrt(covariance[0, 0])}
