"""Generated company names whose entities follow a power law: a few have hundreds of rows, and most have one."""

import numpy as np
import polars as pl

from benchmarks.people import made_up_words, mistyped

_TRADES = "Electronics Chemicals Holding Medical Systems Research Foods Engineering Energy Packaging Optics".split()  # noqa: SIM905
_PARTS = "International Europe Nederland Group Technologies Licensing Products Services Laboratories".split()  # noqa: SIM905
_FORMS = ["B.V.", "BV", "N.V.", "Ltd", "Limited", "Inc.", "GmbH", "S.A.", "", ""]


def companies(rows: int, *, exponent: float = 1.0, seed: int = 0) -> pl.DataFrame:
    """A firm's rows share the core of its name. Its town, partners and subjects agree only now and then."""
    rng = np.random.default_rng(seed)
    firms = rows // 2
    chance = 1 / np.arange(1, firms + 1) ** exponent
    entity = rng.choice(firms, rows, p=chance / chance.sum())
    first, second = (made_up_words(rng, firms, 100_000).to_list() for _ in range(2))
    towns, persons = made_up_words(rng, 60, 500).to_list(), made_up_words(rng, 5000, 20_000).to_list()
    trade, form, seat = (rng.integers(len(choices), size=firms) for choices in (_TRADES, _FORMS, towns))

    def name(firm: int) -> str:
        keep = rng.random(5)
        words = [
            second[firm] if firm % 2 and keep[0] < 0.65 else "",
            first[firm],
            _TRADES[trade[firm]] if keep[1] < 0.6 else rng.choice(_TRADES) if keep[1] < 0.75 else "",
            rng.choice(_PARTS) if keep[2] < 0.3 else "",
            _FORMS[form[firm]] if keep[3] < 0.6 else rng.choice(_FORMS),
            f"c/o {rng.choice(persons)} {rng.choice(towns)}" if keep[4] < 0.12 else "",
        ]
        return " ".join(filter(None, words))

    def some(firm: int, pool: list[str], own: int) -> str:
        places = (firm * 7919 + rng.integers(own, size=rng.geometric(0.35) - 1) * 31) % len(pool)
        return "; ".join(pool[place] for place in places)

    subjects = [f"{letter}{number:02}{kind}" for letter in "ABCGH" for number in range(1, 30) for kind in "BKLN"]
    columns = {
        "town": [rng.choice([towns[seat[firm]], rng.choice(towns), ""], p=[0.35, 0.15, 0.5]) for firm in entity],
        "partners": [some(firm, persons, 40) for firm in entity],
        "subjects": [some(firm, subjects, 12) for firm in entity],
    }
    names = mistyped(rng, pl.Series("name", [name(firm) for firm in entity]), 0.25, slips_only=True)
    keys = {"id": np.arange(rows), "entity": entity}
    return pl.DataFrame(keys | {"name": names} | columns).cast(pl.String)
