import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from helpers import analyze, data, read_table


def patients(n=400):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "age": rng.integers(20, 80, n),
            "income": rng.normal(50_000, 15_000, n).round(2),
            "sex": rng.choice(["male", "female"], n),
        }
    )
    z = (table.age - 50) / 15 + (table.sex == "male") + rng.logistic(size=n)
    return table.assign(sick=np.where(z > 0.5, "yes", "no"))


@pytest.fixture(scope="module")
def plain():
    return analyze(patients(), "sick")


def said(report, *words):
    return any(all(word in note for word in words) for note in report.notes)


def glm(formula, table):
    smf = pytest.importorskip("statsmodels.formula.api")
    return smf.logit(formula, table.assign(y=1 * (table.sick == "yes"))).fit(disp=False)


def test_coefficients_are_those_of_a_glm(plain):
    peer, terms = glm("y ~ age + income + sex", patients()), ["Intercept", "age", "income", "sex[T.male]"]
    expected = np.c_[peer.params, peer.bse, np.exp(peer.params), np.exp(peer.conf_int())]
    assert list(plain.coefficients.index) == ["intercept", "age", "income", "sex=male"]
    assert list(plain.coefficients) == ["coef", "se", "odds_ratio", "ci_low", "ci_high"]
    np.testing.assert_allclose(plain.coefficients, pd.DataFrame(expected, peer.params.index).loc[terms], 1e-6)
    assert (plain.rows_used, plain.positive, plain.notes) == (400, "yes", [])


def test_cv_auc_is_plain_stratified_cross_validation(plain):
    table, folds = patients(), StratifiedKFold(5, shuffle=True, random_state=0)
    y = table.pop("sick") == "yes"
    scores = cross_val_predict(plain.pipeline, table, y, cv=folds, method="decision_function")
    np.testing.assert_allclose(plain.scores, scores, atol=1e-8)
    assert plain.cv_auc == pytest.approx(roc_auc_score(y, scores))


def messy():
    table = patients().astype({"age": object}).assign(patient_id=np.arange(400) // 2, ward=np.arange(400) % 3)
    table.loc[:4, "age"] = ["unknown", "?", None, " 44 ", "NA"]
    table.loc[5:7, "sex"] = [" Male", "FEMALE", ""]
    table.loc[8:10, "sick"] = ["Yes ", None, "yse"]
    table.loc[11, "income"] = np.inf
    return table.set_axis([7] * 400)


@pytest.mark.parametrize(
    "table, target, options",
    [
        (messy(), "sick", {"categorical": ["ward"]}),
        (data.load("penguins"), "species", {}),
        (data.load("penguins"), "island", {"positive": "Dream", "features": ["sex", "species"]}),
        (data.load("yeast").set_axis(range(9), axis=1), 8, {}),
    ],
)
def test_the_take_away_code_reproduces_the_result(table, target, options):
    before, scope = table.copy(), {}
    report = analyze(table, target, **options)
    exec(report.code, scope)
    assert scope["cross_validate"](table)[0] == pytest.approx(report.cv_auc, abs=1e-9)
    assert "helpers" not in report.code and table.equals(before)


@pytest.fixture
def taken_away(tmp_path):
    """The take-away function for a file with a code, a True/False column and mixed case; and that file by pandas."""
    table = patients().assign(ward=np.arange(400) % 3 + 101, member=np.arange(400) % 7 < 3)
    table.loc[::4, ["sex", "sick"]] = table.loc[::4, ["sex", "sick"]].map(str.title)
    table.to_csv(tmp_path / "ward.csv", index=False)
    report, scope = analyze(read_table(tmp_path / "ward.csv"), "sick", categorical=["ward"]), {}
    exec(report.code, scope)
    return report, scope["cross_validate"], pd.read_csv(tmp_path / "ward.csv")


def test_the_take_away_code_takes_the_file_as_pandas_reads_it(taken_away):
    report, cross_validate, table = taken_away
    assert cross_validate(table)[0] == pytest.approx(report.cv_auc, abs=1e-9)
    with pytest.raises(ValueError, match="did not: .'maybe'"):
        cross_validate(table.replace({"Yes": "maybe"}))


def test_the_take_away_model_predicts_rows_as_people_type_them(taken_away):
    report, cross_validate, table = taken_away
    model, expected = cross_validate(table)[1], report.pipeline.fit(report.X, report.y).predict_proba(report.X)
    np.testing.assert_allclose(model.predict_proba(table), expected)
    retyped = table.assign(sex=" " + table.sex.str.upper(), ward=table.ward.astype(float)).drop(columns="sick")
    np.testing.assert_allclose(model.predict_proba(retyped.head(1)), expected[:1])
    assert len(model[:-1].get_feature_names_out()) == model[-1].coef_.size


def test_rows_left_out_are_counted_by_reason():
    report = analyze(messy(), "sick", categorical="ward")
    assert report.left_out == {
        "'sick' is missing": 2,
        "'age' is missing": 4,
        "'income' is missing": 1,
        "'sex' is missing": 1,
    }
    assert list(report.coefficients.index) == ["intercept", "age", "income", "sex=male", "ward=1", "ward=2"]
    assert said(report, "'age' is read as numbers", "'unknown'") and said(report, "'yse'")


@pytest.mark.parametrize(
    "no, yes, positive",
    [(0, 1, None), (False, True, None), ("No", "YES", None), (2.0, 1.0, 1), ("b", "a", "A"), (False, True, 1)],
)
def test_the_positive_class(plain, no, yes, positive):
    table = patients()
    report = analyze(table.assign(sick=table.sick.map({"no": no, "yes": yes})), "sick", positive)
    np.testing.assert_allclose(report.coefficients, plain.coefficients)


SICK, ROW = patients().sick == "yes", np.arange(400)


@pytest.mark.parametrize(
    "column, reason",
    [
        (ROW + 1, "identifier"),
        ([f"P{i}" for i in ROW], "identifier"),
        (pd.date_range("2024-01-01", periods=400).astype(str), "dates"),
        (np.where(SICK ^ (ROW % 50 == 0), "treated", "sent home"), "leak"),
        (SICK * 5 + np.sin(ROW), "leak"),
        (np.where(SICK, np.sin(ROW), np.nan), "leak"),
        (np.where(ROW % 4, np.nan, np.sin(ROW)), "75% of it is missing"),
        ([i if i % 3 else f"about {i}" for i in ROW], "mixes numbers with words"),
        (7, "never varies"),
    ],
)
def test_a_bad_column_is_named_and_does_not_change_the_result(plain, column, reason):
    report = analyze(patients().assign(extra=column), "sick")
    assert said(report, "'extra' is left out", reason)
    assert (report.rows_used, report.cv_auc) == (400, plain.cv_auc)


def test_distinct_measurements_and_ordered_labels_are_kept():
    table = patients().assign(price=np.random.default_rng(1).choice(10**6, 400, replace=False))
    report = analyze(table.assign(children=np.resize(["0", "1", "2", "3+"], 400)), "sick")
    assert {"price", "children=3+"} < set(report.coefficients.index)


def test_a_leak_that_is_asked_for_has_no_estimates_but_the_rest_comes():
    report = analyze(patients().assign(bill=SICK * 5 + np.sin(ROW)), "sick", features=["age", "bill"])
    assert said(report, "'bill' is in the model", "leak") and said(report, "Separation: 'bill'")
    assert report.coefficients.isna().all(axis=None) and report.cv_auc == 1
    assert "None could be estimated" in repr(report)


@pytest.mark.parametrize("jitter, ids", [(0, {}), (0.01, {"patient_id": np.tile(np.arange(80), 5)})])
def test_repeated_rows_do_not_inflate_the_auc(jitter, ids):
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(np.tile(rng.normal(size=(80, 40)), (5, 1)) + jitter * rng.normal(size=(400, 40)))
    report = analyze(noise.assign(y=np.tile(rng.integers(0, 2, 80), 5), **ids), "y")
    assert said(report, "Repeated rows: 320") and not np.ptp(report.folds.reshape(5, 80), axis=0).any()
    assert report.cv_auc < 0.65


def test_rows_that_repeat_by_chance_are_not_grouped():
    assert analyze(patients(), "sick", features=["age", "sex"]).notes == []


def test_collinear_columns_leave_the_others_as_they_were(plain):
    report = analyze(patients().assign(months=lambda t: 12 * t.age + 6), "sick")
    assert said(report, "'months' can be computed from 'age'")
    assert report.coefficients.loc["months"].isna().all()
    np.testing.assert_allclose(report.coefficients.drop("months"), plain.coefficients, rtol=1e-6)


@pytest.mark.parametrize("rare, lost", [("z", ["ward=z"]), ("a", ["intercept", "ward=b", "ward=c"])])
def test_a_pure_category_loses_only_the_estimates_that_depend_on_it(rare, lost):
    table = patients().assign(ward=np.where(SICK & (ROW < 20), rare, np.where(ROW % 2, "b", "c")))
    report, peer = analyze(table, "sick"), glm("y ~ age + income + sex + ward", table[table.ward != rare])
    assert list(report.coefficients.index[report.coefficients.coef.isna()]) == lost
    assert said(report, "Quasi-complete separation", repr(lost[-1]))
    assert list(report.coefficients.loc["age"][:2]) == pytest.approx([peer.params.age, peer.bse.age])


def test_softmax_agrees_with_statsmodels():
    sm = pytest.importorskip("statsmodels.api")
    table = data.load("penguins")[["species", "bill_length_mm", "body_mass_g"]].dropna()
    report = analyze(table, "species")
    peer = sm.MNLogit(report.y, sm.add_constant(report.X.to_numpy())).fit(disp=False)
    np.testing.assert_allclose(report.coefficients.coef, peer.params.T.ravel(), rtol=1e-5)
    np.testing.assert_allclose(report.coefficients.se, peer.bse.T.ravel(), rtol=1e-5)
    assert report.coefficients.index[-1] == ("Gentoo", "body_mass_g")
    assert list(report.confusion.sum(axis=1)) == [151, 68, 123]
    assert "predicted Gentoo</th>" in report._repr_html_()


def test_softmax_under_separation():
    assert analyze(data.load("penguins"), "species").coefficients.isna().all(axis=None)
    table = patients().assign(sick=ROW % 3, flag=1 * np.isin(ROW, [0, 1, 3, 4]))
    coef = analyze(table, "sick").coefficients.coef
    assert list(coef.index[coef.isna()]) == [("2", "flag")]


@pytest.mark.parametrize("positives, folds", [(1, 1), (3, 3)])
def test_too_few_positives(positives, folds):
    report = analyze(patients().assign(sick=positives > ROW), "sick", features=["age"])
    assert said(report, f"Too few rows of class 'True': {positives}") and report.folds.max() + 1 == folds
    assert np.isnan(report.cv_auc) == (positives == 1) and "Coefficients" in report._repr_html_()


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"target": "sex"}, "not obvious.*positive=.*'female', 'male'"),
        ({"target": "sick", "positive": "maybe"}, "no class 'maybe'"),
        ({"target": "Sick"}, "no column 'Sick'.*'sick'"),
        ({"target": "income"}, "400 different values"),
        ({"target": "sick", "features": ["sick"]}, "cannot also be a feature"),
        ({"target": "sick", "features": []}, "no feature"),
        ({"target": "sick", "categorical": ["income", "copy"]}, "encoded columns.*'income'.*limit of 600"),
    ],
)
def test_refusals_say_what_to_do(arguments, message):
    with pytest.raises(ValueError, match=message):
        analyze(patients().assign(copy=ROW), **arguments)


def test_names_and_values_stay_text():
    table = patients().rename(columns={"age": "<b>$나이$", "sick": "<i>"}).replace({"yes": "$\\frac{<u>$"})
    report = analyze(table, "<i>", "$\\frac{<u>$")
    html = report._repr_html_()
    assert "&lt;b&gt;<span>$</span>나이<span>$</span>" in html and not re.search("<[biu]>", html)
    assert '<img alt="ROC' in html and "<b>$나이$" in repr(report)


def test_progress_goes_to_the_caller_and_nothing_is_printed(capsys):
    stages = []
    analyze(patients(), "sick", progress=stages.append)
    assert stages[1] == "Cross-validating: fold 1 of 5…" and len(stages) == 7
    assert capsys.readouterr() == ("", "")


def test_what_a_hand_typed_table_does():
    rng = np.random.default_rng(0)
    income = rng.normal(500_000, 200_000, 400).round()
    paid = rng.random(400) < 1 / (1 + np.exp(2.5 - income / 200_000))
    table = pd.DataFrame({"income": income, "age": rng.integers(20, 70, 400), "paid": np.where(paid, "Yes", "No")})
    table["tick"] = np.where(rng.random(400) < 0.5, "x", None)
    table.loc[:2, "age"] = 999
    table.loc[:5, "paid"] = table.paid[:6].str[0]
    table.loc[6:9, "paid"] += "."
    report = analyze(table.assign(height=[f"{150 + i % 40} cm" for i in range(400)]), "paid")
    assert "'height' is left out: its numbers carry a unit" in repr(report)
    assert (report.positive, report.rows_used) == ("Yes", 400) and (report.y == paid).all()
    assert "'age' has '999'" in repr(report) and "'tick' is left out: it holds one value and" in repr(report)
    shown = next(line for line in repr(report).splitlines() if line.startswith("income")).split()
    assert 1 < float(shown[4]) < float(shown[3]) < float(shown[5])
    assert "assign_folds" not in report.code
