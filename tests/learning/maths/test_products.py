import numpy as np
import pytest
from scipy import sparse

from learning.maths import products


@pytest.mark.parametrize("floor", [0, 0.4])
@pytest.mark.parametrize("compiled", [True, False])
def test_each_row_keeps_its_largest_products_in_order(monkeypatch, compiled, floor):
    monkeypatch.setattr(products, "BLOCK_PRODUCTS", 300)
    monkeypatch.setattr(products, "THREADED_ROWS", 60 if floor else 61)
    monkeypatch.setattr(products, "cores", lambda: 2)
    if not compiled:
        monkeypatch.setattr(products, "sp_matmul_topn", None)
    left, right = (sparse.random(*shape, 0.08, "csr", rng=1) for shape in ((60, 40), (40, 90)))

    found = products.top_products(left, right, 5, floor)

    for row, whole in zip(found, (left @ right).toarray(), strict=True):
        best = [column for column in np.argsort(-whole)[:5] if whole[column] > floor]
        assert row.indices.tolist() == best
        assert row.data == pytest.approx(whole[best])
