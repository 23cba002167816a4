"""Generated goods, which differ from the next of their maker by a word or a number."""

from itertools import count
from random import Random

import polars as pl

from benchmarks.kinds.making import Row, faker, language, shuffled, sometimes, spaced, zipf
from benchmarks.lookalikes.making import slip, vocabulary, word

_STYLES = [
    ("Black Tea, Assam", "Assam (Black)", "Assam"),
    ("Green Tea / Sencha", "Japanese Green", "Sencha"),
    ("Herbal Infusion", "Herbal", "Tisane"),
    ("Oolong Tea", "Oolong", "Oolong"),
]
_EDITIONS = ["Decaffeinated", "First Flush", "Smoked", "Vanilla"]
_VARIANTS = ["Black", "White", "Red", "Blue", "2 Pack", "10 ft", "25 ft", "Large"]
_EXTRAS = ["Body Only", "Kit with 18-55mm Lens", "w/ 8GB Card and Case", "Refurbished"]


def teas(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Two catalogues with few goods in common. One puts the maker's name into the product's."""
    rng, made, entities = Random(seed), list[Row](), count()
    words = language(rng)
    while len(made) < rows:
        maker, form = word(rng), rng.choice(["Tea Company", "Teas", "Tea Co.", "Estate"])
        for _ in range(rng.choice([1, 1, 2, 3, 5, 9])):
            (*styles, sort), price = rng.choice(_STYLES), round(rng.uniform(4, 10), 1)
            base = spaced(*rng.sample(words, rng.choice([0, 1, 1, 2, 2])))
            for edition in ["", *rng.sample(_EDITIONS, rng.choice([0] * 7 + [1, 2]))]:
                entity, luck = next(entities), rng.random()
                names = (
                    spaced(base or maker, sort, edition),
                    spaced(maker, edition, base or sort, sometimes(rng, 0.6, sort)),
                )
                for source in [0] * (luck < 0.65) + [1] * (luck > 0.4):
                    cells = {"name": names[source], "maker": spaced(maker, "Tea" if source and luck > 0.7 else form)}
                    cells |= {
                        "style": styles[source],
                        "price": sometimes(rng, 0.85, f"{price + (luck > 0.6) * source / 5:.2f}"),
                    }
                    made.append({"entity": entity, "source": source} | cells)
    return shuffled(rng, made)


def offers(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Many sellers' titles for each camera. Only the model's code tells one from the next."""
    rng, models = Random(seed), {}
    brands = [(brand, vocabulary(rng, 3, 2)) for brand in vocabulary(rng, 8, 2)]
    for _ in range(rows // 8):
        brand, lines = zipf(rng, brands, 2)
        code = brand, rng.choice(["D", "SX", "A", "TZ", "L"]), str(rng.choice([10, 100]) * rng.randint(1, 70))
        sensor, sort = f"{rng.randint(10, 24)}.{rng.randrange(3)}", rng.choice(["Digital Camera", "Digital SLR Camera"])
        models[code] = *code, rng.choice(lines), sensor, sort, rng.randint(60, 900)
    cameras = list(models.values())

    def row(entity: int) -> Row:
        brand, series, number, line, sensor, sort, price = cameras[entity]
        title = spaced(
            spaced(sometimes(rng, 0.1, "New"), brand, sometimes(rng, 0.75, line)),
            series + rng.choice(["", "", "", "-", " "]) + number,
            spaced(sometimes(rng, 0.65, sensor + rng.choice(["MP", " MP"])), sometimes(rng, 0.8, sort)),
            spaced(
                sometimes(rng, 0.5, rng.choice(["Black", "Silver", "Red"])), sometimes(rng, 0.3, rng.choice(_EXTRAS))
            ),
            spaced(sometimes(rng, 0.2, rng.randrange(10**11)), rng.choice(["| Auctions", "", "- Best Prices"])),
        )
        return {"entity": entity, "title": title, "price": sometimes(rng, 0.6, f"{price * rng.uniform(0.6, 1.3):.2f}")}

    return shuffled(rng, [row(zipf(rng, range(len(cameras)), 6)) for _ in range(rows)])


def albums(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """Few duplicates, beside the other disc of a set and other artists' albums of the same title."""
    rng, made, entities = Random(seed), list[Row](), count()
    fake, words = faker(rng), language(rng)
    artists = [fake.name() if rng.random() < 0.5 else f"The {rng.choice(words)}" for _ in range(rows // 2)]

    def title() -> str:
        return spaced(*(zipf(rng, words) for _ in range(rng.randint(1, 4))))

    while len(made) < rows:
        artist, year = "Various" if rng.random() < 0.12 else zipf(rng, artists, 100), rng.randint(1970, 2005)
        name = title() if rng.random() < 0.9 else rng.choice(["Greatest Hits", "The Best Of", "Live"])
        for disc in [""] if rng.random() < 0.96 else ["(Disc 1)", "(Disc 2)"]:
            entity, texts = next(entities), {"artist": artist, "title": spaced(name, disc)}
            texts |= {f"track {place}": title() for place in range(1, 7)}
            for slips in (0, 0.2)[: 1 + (rng.random() < 0.04)]:
                cells = {column: slip(rng, text) if rng.random() < slips else text for column, text in texts.items()}
                genre = rng.choice(["rock", "jazz", "folk", "other"])
                made.append({"entity": entity, "genre": genre, "year": sometimes(rng, 0.55, year)} | cells)
    return shuffled(rng, made)


def catalogues(rows: int, *, seed: int = 0) -> pl.DataFrame:
    """A small shop and a market place. Goods come in ranges, and each seller words a title in a way of their own."""
    rng, made, entities = Random(seed), list[Row](), count()
    words, brands = language(rng), vocabulary(rng, 80, 2)
    sorts = [[zipf(rng, words, 40) for _ in range(14)] for _ in range(60)]
    while len(made) < rows:
        brand, traits, series = (
            zipf(rng, brands),
            zipf(rng, sorts),
            "".join(rng.choices("ABCDHMPRSTX", k=rng.randrange(4))),
        )
        number, line = rng.randrange(100, 90_000), spaced(*rng.sample(words, rng.randrange(3)))
        price, own = rng.lognormvariate(3.5, 1), rng.sample(traits[2:], 7)
        for step, variant in enumerate(rng.sample(_VARIANTS, rng.choice([1, 1, 1, 1, 2, 3, 6]))):
            entity, luck = next(entities), rng.random()
            for source in [0] * (luck < 0.3) + [1] * (luck > 0.12):
                code = series + rng.choice(["", "", "-"]) * bool(series) + str(number + step)
                said = spaced(
                    *own[: rng.randint(1, 7)] if rng.random() < 0.6 else rng.sample(traits, rng.randint(0, 7))
                )
                parts = [
                    sometimes(rng, 0.8, line),
                    sometimes(rng, 0.5, code),
                    *traits[:2],
                    said,
                    sometimes(rng, 0.8, variant),
                ]
                stock = sometimes(rng, 0.25 * source, f"- {brand[:3].upper()}{rng.choice([code, rng.randrange(9999)])}")
                cells = {
                    "title": spaced(sometimes(rng, 0.85, brand), *parts, stock),
                    "model": rng.choices([code, "", rng.randrange(10**6)], [7, 1 + 2 * source, 1])[0],
                    "brand": sometimes(rng, 0.95, brand),
                    "price": sometimes(
                        rng, 0.85, f"{price * (rng.uniform(0.7, 1.3) if rng.random() < 0.7 else 1):.2f}"
                    ),
                }
                made.append({"entity": entity, "source": source} | cells)
    return shuffled(rng, made)
