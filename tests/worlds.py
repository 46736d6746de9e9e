"""Tables on which shuffled folds and accuracy tell a lie."""

import numpy as np
import pandas as pd


def _table(values):
    return pd.DataFrame(values).add_prefix("x").round(3)


def patients(seed=0, n_patients=60, visits=5, spread=0.3):
    """Labels that are pure noise, the same at each of a patient's visits."""
    rng, patient = np.random.default_rng(seed), np.repeat(np.arange(n_patients), visits)
    X = _table(rng.normal(size=(n_patients, 8))[patient] + rng.normal(0, spread, (len(patient), 8)))
    y = rng.permutation(np.resize(["ill", "well"], n_patients))[patient]
    return X.assign(patient=patient), pd.Series(y, name="outcome")


def clinic(seed=0, n_rows=400, share=0.1):
    """Independent rows, few of them ill."""
    rng = np.random.default_rng(seed)
    ill = rng.permutation(n_rows) < share * n_rows
    X = _table(rng.normal(size=(n_rows, 5)) + 0.6 * ill[:, None])
    return X, pd.Series(np.where(ill, "ill", "well"), name="outcome")


def drift(seed=0, n_rows=400):
    """A boundary that turns by half a circle."""
    rng, angle = np.random.default_rng(seed), np.linspace(0, np.pi, n_rows)
    X = _table(rng.normal(size=(n_rows, 3)))
    ill = X["x0"] * np.cos(angle) + X["x1"] * np.sin(angle) > 0
    seen = pd.date_range("2024-01-01", periods=n_rows // 2).repeat(2)
    return X.assign(seen=seen), pd.Series(np.where(ill, "ill", "well"), name="outcome")
