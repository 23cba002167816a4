"""Two invented shops that sell partly the same things, each with its own ids and its own names for the columns."""

import random

import polars as pl

BRANDS = ("Alder", "Brightwell", "Corvo", "Dunmore", "Elmira", "Fennic", "Grayling", "Halcyon")
GOODS = {
    "kettle": ("water boiler", ("1.2 l", "1.7 l")),
    "monitor": ("display", ("24 inch", "27 inch", "32 inch")),
    "cordless drill": ("drill driver", ("12 V", "18 V")),
    "memory card": ("SD card", ("64 GB", "128 GB", "256 GB")),
    "headphones": ("headset", ("wired", "wireless")),
    "desk lamp": ("table light", ("6 W", "9 W")),
}
COLOURS = ("black", "white", "silver", "blue")


def catalogues(lines: int = 70, seed: int = 0) -> dict[str, pl.DataFrame]:
    """Each table by its source's name, with the true `entity`. Some models come in two sizes."""
    rng, things = random.Random(seed), []
    for number in rng.sample(range(100, 1000), lines):
        brand, good, letters = rng.choice(BRANDS), rng.choice(list(GOODS)), "".join(rng.sample("BDKLMRSTVX", 2))
        price = rng.randint(15, 400)
        for step, size in enumerate(rng.sample(GOODS[good][1], rng.choice((1, 1, 2)))):
            things.append((brand, letters, number, good, size, rng.choice(COLOURS), price + 20 * step))
    shop, depot = [], []
    for entity, (brand, letters, number, good, size, colour, price) in enumerate(things):
        if rng.random() < 0.85:
            shop.append((f"{brand} {letters}-{number} {good}, {size}, {colour}", brand, str(price), entity))
        if rng.random() < 0.85:
            word, model = rng.choice((good, GOODS[good][0])), f" {letters}{number}" * (rng.random() < 0.8)
            name = f"{word.capitalize()}{model} {size.replace(' ', '')} ({colour})"
            depot.append((name, brand.upper(), f"{round(price * rng.uniform(0.9, 1.1))}.99", entity))
    rng.shuffle(depot)
    return {
        "shop": pl.DataFrame(shop, ["title", "brand", "price", "entity"], orient="row").with_row_index("sku", 1),
        "depot": pl.DataFrame(depot, ["product_name", "maker", "cost", "entity"], orient="row").with_row_index(
            "item_no", 1
        ),
    }
