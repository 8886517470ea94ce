import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline

from hopcut import HopcutClassifier, HopcutError, HopcutRegressor
from tests.tables import TINY, sample_table

TABLE = sample_table()
FOLDS = KFold(2, shuffle=True, random_state=0)
QUICK = TINY | {"epochs": 15, "batch_size": 8, "split": "random"}


def test_a_grid_search_finds_that_training_helps():
    search = GridSearchCV(HopcutRegressor(**QUICK), {"epochs": [1, 15]}, cv=FOLDS)
    search.fit(TABLE.smiles, TABLE.weight)
    assert search.best_params_ == {"epochs": 15} and search.best_score_ > 0.5
    assert search.predict(["CCO"]).shape == (1,)


def test_a_pipeline_is_cross_validated():
    columns = make_column_transformer(("passthrough", ["smiles"]))
    pipeline = make_pipeline(columns, HopcutClassifier(**QUICK))
    assert cross_val_score(pipeline, TABLE, TABLE.aromatic, cv=FOLDS, scoring="roc_auc").min() > 0.9


@pytest.mark.parametrize("labels", [TABLE.family, TABLE.aromatic.map({0: "yes", 1: "NA"})])
def test_probabilities_follow_the_order_of_the_classes(labels):
    fitted = HopcutClassifier(**QUICK).fit(TABLE.smiles, labels)
    probabilities = fitted.predict_proba(TABLE.smiles)
    np.testing.assert_allclose(probabilities.sum(1), 1)
    assert np.mean(np.array(sorted(set(labels)))[probabilities.argmax(1)] == labels) > 0.9
    assert fitted.score(TABLE.smiles, labels) > 0.9


def test_several_targets_with_gaps_and_no_rows_lost_to_a_test_part():
    y = np.stack([TABLE.weight, -TABLE.weight], axis=1)
    y[::2, 0] = np.nan
    fitted = HopcutRegressor(**TINY, epochs=1).fit(list(TABLE.smiles), y)
    assert np.sign(fitted.predict(["CCO", "CCN"])).tolist() == [[1, -1], [1, -1]]
    val, test = (fitted.model_.metrics[part]["y1"]["rmse"] for part in ("val", "test"))
    assert val > 0 and test is None


def test_copies_predict_alike_and_the_seed_matters():
    fitted = HopcutRegressor(**TINY, epochs=1).fit(TABLE.smiles, TABLE.weight)
    with pytest.raises(NotFittedError):
        clone(fitted).predict(["CCO"])
    again, other = (
        clone(fitted).set_params(random_state=seed).fit(TABLE.smiles, TABLE.weight)
        for seed in (None, 1)
    )
    unpickled = pickle.loads(pickle.dumps(fitted))
    a, b, c, d = (each.predict(["CCO"])[0] for each in (fitted, again, unpickled, other))
    assert a == b == c != d


def test_bad_input_is_named():
    fitted = HopcutRegressor(**TINY, epochs=1).fit(TABLE.smiles, TABLE.weight)
    with pytest.raises(HopcutError, match="row 1: the SMILES 'C1'"):
        fitted.predict(["CCO", "C1"])
    with pytest.raises(HopcutError, match="one column of SMILES"):
        fitted.predict(TABLE)
    with pytest.raises(HopcutError, match="2 molecules, but y has 1"):
        fitted.fit(["C", "N"], [1])
    with pytest.raises(HopcutError, match=r"row 1, .* '<LOD' is not a finite"):
        fitted.fit(["C", "N"], [1, "<LOD"])
    with pytest.raises(HopcutError, match="row 2 has no class"):
        HopcutClassifier().fit(["C", "N", "O"], ["a", "b", np.nan])


def test_sample_weights_reach_the_model():
    smiles, y = [*TABLE.smiles] * 2, np.repeat([0.0, 1.0], len(TABLE))
    regressor = HopcutRegressor(**TINY, epochs=10, split="none")
    assert regressor.fit(smiles, y, sample_weight=1 + 20 * y).predict(TABLE.smiles).min() > 0.7
