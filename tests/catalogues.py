"""Two shops that sell partly the same things, each with its own ids and its own names for the columns."""

import random

import polars as pl

BRANDS = ["Acme", "Borealis", "Cobalt", "Dynamo", "Everest", "Fjord", "Garnet", "Helix"]
GOODS = ["kettle", "monitor", "drill", "camera", "headphones", "toaster", "router", "lamp", "blender"]


def catalogues(shared=20, own=5, seed=0):
    """Both number their rows from 1. Returns the two tables and the true pairs of ids."""
    rng = random.Random(seed)
    codes = rng.sample(range(1000, 9999), shared + 2 * own)
    things = [
        (rng.choice(BRANDS), "".join(rng.sample("BCDFGHKLMNPRSTVXZ", 2)), code, rng.choice(GOODS), rng.randint(15, 900))
        for code in codes
    ]
    left, right = things[: shared + own], things[:shared] + things[shared + own :]
    rng.shuffle(right)
    shop = pl.DataFrame(
        {"sku": str(n), "title": f"{brand} {line}-{code} {good}", "brand": brand, "price": str(price)}
        for n, (brand, line, code, good, price) in enumerate(left, 1)
    )
    depot = pl.DataFrame(
        {
            "product_no": str(n),
            "maker": brand.upper(),
            "product_name": f"{good.title()} {line} {code} by {brand}",
            "cost": f"{price - 1}.99",
        }
        for n, (brand, line, code, good, price) in enumerate(right, 1)
    )
    return shop, depot, {(str(n), str(right.index(thing) + 1)) for n, thing in enumerate(things[:shared], 1)}
