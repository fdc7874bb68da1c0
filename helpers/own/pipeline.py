"""The scikit-learn pipeline behind a report, and the same thing as source code to take away."""

import inspect
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from .folds import assign_folds
from .screen import Selection


def make_model(numeric: list[str], categorical: list[str]) -> Pipeline:
    """Scale and encode inside each fold. The default penalty keeps the fit finite under separation."""
    columns = ColumnTransformer(
        [("numeric", StandardScaler(), numeric), ("categorical", OneHotEncoder(handle_unknown="ignore"), categorical)]
    )
    return make_pipeline(columns, LogisticRegression(C=1.0, solver="newton-cg", tol=1e-6))


_CODE = '''{model}

def cross_validate(table):
    """The out-of-fold AUC on the table that was analysed, and the model refitted to all its rows."""
    table = table.rename(columns=str).reset_index(drop=True)
    numeric = {numeric!r}
    categorical = {categorical!r}
    X = table[{features!r}].astype(object)
    X[numeric] = X[numeric].apply(pd.to_numeric, errors="coerce").astype(float)
    X = X.mask(X.isin([np.inf, -np.inf]))
    for name, spelling in {spellings!r}.items():
        X[name] = X[name].map(spelling)
    y = table[{target!r}].astype(object).map({classes!r})
    complete = X.notna().all(axis=1) & y.notna()
    X, y = X[complete], y[complete].to_numpy(int)
    folds = {folds}
    model = make_model(numeric, categorical)
    scores = cross_val_predict(model, X, y, cv=folds, method={method!r})
    return roc_auc_score(y, scores, multi_class="ovr"), model.fit(X, y)
'''
_IMPORTS = """import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
"""


_GROUPING = "from scipy.sparse import coo_array, csgraph\nfrom sklearn.model_selection import PredefinedSplit\n"


def as_code(table: pd.DataFrame, chosen: Selection, numeric: list[str], categorical: list[str], k: int | None) -> str:
    """Source that repeats the cross-validation: in `k` plain folds, or with None, keeping related rows together."""

    def mapping(name: str, clean: pd.Series) -> dict[Any, Any]:
        first = clean.notna() & ~table[name].duplicated()
        cells = [cell.item() if isinstance(cell, np.generic) else cell for cell in table[name][first].tolist()]
        return dict(zip(cells, clean[first], strict=True))

    classes = mapping(chosen.target, chosen.labels)
    plain = f"StratifiedKFold({k}, shuffle=True, random_state=0)"
    grouped = f"PredefinedSplit(assign_folds(X, y, table.loc[complete, {chosen.ids!r}])[0])"
    top = f"{_IMPORTS}\n\n" if k else f"{_IMPORTS}{_GROUPING}\n\n{inspect.getsource(assign_folds)}\n\n"
    return top + _CODE.format(
        folds=plain if k else grouped,
        model=inspect.getsource(make_model),
        numeric=numeric,
        categorical=categorical,
        features=list(chosen.features),
        spellings={name: mapping(name, chosen.features[name]) for name in categorical},
        target=chosen.target,
        classes={cell: chosen.classes.index(name) for cell, name in classes.items()},
        method="decision_function" if len(chosen.classes) == 2 else "predict_proba",
    )
