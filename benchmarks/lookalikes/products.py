"""Products beside their variants: another size, sign, letter of the code or colour."""

from random import Random
from string import ascii_uppercase

import polars as pl

from benchmarks.lookalikes.making import Row, another, popular, retyped, table, vocabulary

_SIZES = {
    "GB": ["16", "32", "256", "512"],
    "ml": ["50", "75", "250", "500", "750"],
    "kg": ["0.5", "1.2", "5", "12"],
    "cm": ["3.5", "35", "4.5", "45", "120"],
    "W": ["7.5", "40", "60", "75"],
    "in": ["1/4", "3/8", "3/4", "14", "34"],
    "°C": ["-18", "18", "-5", "5"],
}
_COLOURS = ["Red", "Green", "Grey", "Ivory", "Navy", "Copper"]


def products(seed: int) -> pl.DataFrame:
    rng = Random(f"products {seed}")
    brands = vocabulary(rng, rng.choice([15, 60, 200]))
    kinds = {kind: rng.choice(list(_SIZES)) for kind in vocabulary(rng, rng.choice([8, 30]), 2)}
    aisles = dict(zip(kinds, rng.choices(vocabulary(rng, 5), k=len(kinds)), strict=True))
    columns = [name for name in ("brand", "aisle", "price") if rng.random() < 0.4]
    coded, sized, coloured = rng.choice([0.5, 1, 1]), rng.choice([0.2, 0.6, 1]), rng.choice([0, 0.5, 1])

    def new() -> Row:
        kind, has_code = rng.choice(list(kinds)), rng.random() < coded
        return {
            "brand": popular(rng, brands),
            "kind": kind,
            "letters": "".join(rng.choices(ascii_uppercase, k=rng.randint(1, 2)))
            if has_code
            else vocabulary(rng, 1)[0],
            "digits": str(rng.randint(10, 2000)) * has_code,
            "ending": "",
            "size": rng.choice(_SIZES[kinds[kind]]) * (rng.random() < sized),
            "colour": rng.choice(_COLOURS) * (rng.random() < coloured),
            "price": str(rng.randint(4, 700)),
        }

    def look_alike(product: Row) -> Row:
        changes = [{"ending": rng.choice(["+", "++", "#", "e", "x", "T"] if product["digits"] else ["+", "++"])}]
        if product["size"]:
            changes += [{"size": another(rng, _SIZES[kinds[product["kind"]]], product["size"])}] * 3
        if product["digits"]:
            changes.append({"digits": str(int(product["digits"]) + rng.choice([1, 2, 10, 100]))})
        if product["colour"]:
            changes.append({"colour": another(rng, _COLOURS, product["colour"])})
        price = int(product["price"]) * rng.choice([1, rng.uniform(1.03, 1.5)])
        return product | rng.choice(changes) | {"price": str(int(price))}

    def written(product: Row, noise: float) -> Row:
        def varied(usual: str, *others: str) -> str:
            return rng.choice(others) if rng.random() < 1.5 * noise else usual

        code = product["letters"] + varied("", "-", " ") * bool(product["digits"]) + product["digits"]
        size = product["size"] and product["size"] + varied(" ", "") + kinds[product["kind"]]
        colour = product["colour"] and varied(product["colour"], f"({product['colour'].lower()})")
        parts = [code + product["ending"], size, retyped(rng, product["kind"], noise / 2), colour]
        if rng.random() < 1.5 * noise:
            rng.shuffle(parts)
        if rng.random() < noise / 2:
            parts.append(rng.choice(["new", "sale", "boxed", "original"]))
        price = (int(product["price"]) + 0.95) * (rng.uniform(0.9, 1.1) if rng.random() < noise else 1)
        cells = {"brand": product["brand"], "aisle": aisles[product["kind"]], "price": varied("", "$") + f"{price:.2f}"}
        title = " ".join(filter(None, [retyped(rng, product["brand"], noise / 2), *parts]))
        return {"title": title} | {name: cells[name] for name in columns}

    return table(rng, new, look_alike, written)
