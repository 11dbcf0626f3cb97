"""The starting weights of a shipped online classifier, fitted to all its labels at once."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from saijiki.models.online import Logistic


def fit(frozen: Sequence[dict[str, float]], truths: Sequence[bool], *, c: float, word_scale: float = 1.0) -> Logistic:
    """L2-regularised logistic regression. `c` is scikit-learn's; a word's prior is `word_scale` times as wide."""
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform(frozen)
    names = list(vectorizer.feature_names_)
    scales = np.array([word_scale if name[0] == "#" else 1.0 for name in names])
    fitted = LogisticRegression(C=c, max_iter=1000).fit(rows @ sparse.diags(scales), truths)
    residuals = (fitted.predict_proba(rows @ sparse.diags(scales))[:, 1] - np.array(truths)) ** 2
    squares = 1 + rows.multiply(rows).T @ residuals
    return Logistic(
        dict(zip(names, (fitted.coef_[0] * scales).round(4).tolist(), strict=True))
        | {"bias": float(fitted.intercept_[0])},
        {name: round(square, 1) for name, square in zip(names, squares.tolist(), strict=True) if square > 1.5}
        | {"bias": 1 + float(residuals.sum())},
    )
