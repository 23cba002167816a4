"""Multi-Laplacian as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.extmath import safe_sparse_dot
from sklearn.utils.validation import check_is_fitted, validate_data

from aggregation.maths.pairs.votes import Votes
from labeling.errors import InputError
from labeling.maths.arrays import Floats, Ints
from learning.maths.labelled import whole_entities
from learning.maths.projections.links import WEIGHTINGS
from learning.maths.projections.solver import DIMENSIONS, MOST_LABELLED, REGULARISATION, adjacency, solve_projection


class MultiLaplacian(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Projects vectors so that the rows which workers put together lie close, by cosine.

    `y` has a group label for each row of `X`, in one column for each worker; a single column may be flat.
    None, NaN, "" and -1 mean that the worker did not place the row. `weighting` is "uni", "sim" or "mut".
    Of more than `max_labelled` labelled rows, a sample of that size is used.

        make_pipeline(TfidfVectorizer(), MultiLaplacian()).fit(texts, groups).transform(new_texts)
    """

    def __init__(
        self,
        n_components: int = DIMENSIONS,
        *,
        weighting: str = "mut",
        regularisation: float = REGULARISATION,
        max_labelled: int = MOST_LABELLED,
        random_state: int = 0,
    ) -> None:
        self.n_components = n_components
        self.weighting = weighting
        self.regularisation = regularisation
        self.max_labelled = max_labelled
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        if self.weighting not in WEIGHTINGS:
            raise InputError(f"There is no weighting {self.weighting!r}. Choose from {', '.join(WEIGHTINGS)}.")
        if self.n_components < 1 or self.max_labelled < 2:
            raise InputError("n_components must be at least 1, and max_labelled at least 2.")
        if y is None:
            raise InputError("MultiLaplacian requires y to be passed, but the target y is None.")
        X = validate_data(self, X, accept_sparse="csr", dtype=float, ensure_min_samples=2)
        groups = _group_codes(y, X.shape[0])
        placed = np.flatnonzero((groups >= 0).any(axis=1))
        # Rows are sampled before they are paired, since pairing is quadratic.
        fullest = groups[:, (groups >= 0).sum(axis=0).argmax()]
        rows = whole_entities(placed, fullest, self.max_labelled, self.random_state)
        votes = _votes_of(groups[rows])
        if not len(votes):
            raise InputError("No worker placed two rows, so there is nothing to learn from.")
        coefficients = solve_projection(
            safe_sparse_dot(X[rows], X[rows].T, dense_output=True),
            adjacency(len(rows), votes.pairs, WEIGHTINGS[self.weighting](votes)),
            dimensions=self.n_components,
            regularisation=self.regularisation,
        )
        self.components_ = np.asarray(X[rows].T @ coefficients).T
        self._n_features_out = self.n_components
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, accept_sparse="csr", reset=False) @ self.components_.T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


def _group_codes(y: ArrayLike, n_rows: int) -> Ints:
    """Rows by workers, with -1 where a row was not placed."""
    labels = np.asarray(y)
    if labels.ndim not in (1, 2) or len(labels) != n_rows or not labels.size:
        raise InputError(f"y needs a row of group labels for each of the {n_rows} rows of X, not shape {labels.shape}.")
    names, codes = np.unique(labels.astype(str), return_inverse=True)
    unplaced = np.isin(names, ["None", "nan", "<NA>", "", "-1", "-1.0"])
    return np.where(unplaced[codes], -1, codes).reshape(n_rows, -1)


def _votes_of(groups: Ints) -> Votes:
    row, worker = np.nonzero(groups >= 0)
    answers = pl.DataFrame({"worker": worker, "hit": worker, "item": row, "group": groups[row, worker]})
    return Votes.from_frame(answers.cast(pl.String), pl.int_range(len(groups), eager=True).cast(pl.String))
