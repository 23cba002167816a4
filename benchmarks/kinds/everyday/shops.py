"""Generated offers in shops, where the next product differs by a year, a size or a platform."""

from itertools import product
from types import SimpleNamespace as Thing

from benchmarks.kinds.everyday.drawing import Draw, Entities, but, listed, named, paired, plain, table
from benchmarks.kinds.everyday.words import NATURE, POP_NOUNS, pop_title
from benchmarks.kinds.making import Row, faker, spaced

_REGIONS = paired("""fr_FR=Domaine=Bourgogne=Meursault=Pommard=Volnay=Gevrey-Chambertin=Chablis=Nuits-Saint-Georges|
    it_IT=Cantina=Piemonte=Barolo=Barbaresco=Barbera d'Alba=Roero Arneis|
    es_ES=Bodegas=Rioja=Crianza=Gran Reserva=Rosado=Blanco|
    de_DE=Weingut=Mosel=Riesling Kabinett=Riesling Spätlese=Riesling Auslese|
    en_US==California=Cabernet Sauvignon=Pinot Noir=Zinfandel=Chardonnay""")
_LAPTOPS = listed("""Lenovo ThinkPad T14|Lenovo ThinkPad E15|Lenovo IdeaPad 5|Dell Latitude 5440|Dell Latitude 7440|
    Dell XPS 13|HP EliteBook 840|HP ProBook 450|HP Pavilion 15|Asus ZenBook 14|Asus VivoBook 15|Acer Swift 3|
    Acer Aspire 5|MSI Modern 14""")
_PROCESSORS = listed("i3-1315U|i5-1335U|i7-1355U|Ryzen 5 7530U|Ryzen 7 7730U")
_BOASTS = listed("FHD IPS|Windows 11|Backlit Keyboard|WiFi 6|Webcam|Free Shipping|1 Year Warranty")
_PLATFORMS = paired("PlayStation 4=PS4|Nintendo Switch=Switch|Xbox One=XB1|Windows=PC")
_AISLES = paired("""Pasta=g=500,1000=Barilla,De Cecco,Rummo,Garofalo,Divella=
        Spaghetti,Penne Rigate,Fusilli,Farfalle,Rigatoni,Linguine,Penne Integrali,Orecchiette|
    Yogurt=g=125,250,500=Müller,Yomo,Granarolo,Vipiteno,Danone=Fragola,Bianco,Vaniglia,Pesca,Mirtillo,Caffè,Cocco,Banana|
    Succo=ml=200,750,1000=Yoga,Santal,Skipper,Valfrutta,Pago=Arancia,Pera,Albicocca,Ananas,Mela,Pompelmo,ACE|
    Cioccolato=g=100,200=Lindt,Novi,Perugina,Milka,Ritter Sport=Fondente,Latte,Nocciole,Bianco,Mandorle,Pistacchio|
    Confettura=g=250,340,600=Zuegg,Rigoni,Santa Rosa,Hero,Bonne Maman=
        Fragole,Albicocche,Ciliegie,Fichi,Lamponi,Prugne,Frutti di Bosco|
    Shampoo=ml=250,400=Pantene,Garnier,Sunsilk,Dove,Nivea=Ricci,Lisci,Antiforfora,Volume,Capelli Colorati,Delicato|
    Detersivo=ml=1000,1500,2000=Dash,Dixan,Omino Bianco,Chanteclair,Sole=
        Classico,Lavanda,Colorati,Marsiglia,Igienizzante,Muschio|
    Caffè=g=250,500,1000=Lavazza,Illy,Kimbo,Segafredo,Vergnano=Espresso,Decaffeinato,Arabica,Moka,Intenso,Grani|
    Biscotti=g=330,700=Mulino Bianco,Galbusera,Balocco,Misura,Colussi=
        Cacao,Integrali,Panna,Miele,Cereali,Senza Zucchero,Limone""")


@table()
def wines(draw: Draw) -> Entities:
    """One vintage of a wine. The year is in the name or in its own column, and the estate makes others."""
    estates = []
    for locale, form, region, *cuvees in _REGIONS:
        fake = faker(draw, locale)
        estates += [Thing(estate=fake.last_name(), form=form, region=region, cuvees=cuvees) for _ in range(28)]

    def new() -> Thing:
        estate = draw.choice(estates)
        return but(estate, cuvee=draw.choice(estate.cuvees), year=draw.randint(2012, 2022), price=draw.randint(12, 140))

    def relative(wine: Thing) -> Thing:
        return draw.choice([but(wine, year=draw.randint(2012, 2022)), but(wine, cuvee=draw.choice(wine.cuvees))])

    def row(wine: Thing) -> Row:
        estate, year = spaced(draw.maybe(0.6, wine.form), wine.estate), draw.maybe(0.65, wine.year)
        cuvee = draw.reworded(wine.cuvee, "Cabernet Sauvignon=Cab Sauv|Saint=St|Chardonnay=Chard", 0.3)
        name = draw.among(f"{year} {estate} {cuvee}", f"{estate} {cuvee} {year}", f"{cuvee}, {estate} {year}")
        name += " " + draw.among("", "", "75cl", "(750ml)", wine.region, f"- {draw.randint(89, 96)} pts")
        return {
            "wine": draw.recased(draw.typo(draw.maybe(0.5, plain(name), name), 0.05)),
            "vintage": draw.maybe(0.3 if year else 1, wine.year),
            "region": draw.maybe(0.6, wine.region),
            "merchant": draw.one("Cellar Direct|Vinoteca|Corkscrew & Co|Bin 27|The Wine Loft|Grape Street"),
            "price": f"{wine.price * draw.uniform(0.8, 1.3):.2f}",
            "availability": draw.one("in stock|in stock|low|sold out"),
        }

    for wine in draw.population(new, lambda it: (it.estate, it.cuvee, it.year), relative, 0.25):
        yield [row(wine) for _ in draw.copies(0.55, 0.5)]


@table(most=1300)
def laptop_offers(draw: Draw) -> Entities:
    """A configuration of a laptop. Processor, memory and disk tell it from the rest, amid the seller's boasts."""

    def row(laptop: str, cpu: str, memory: int, storage: int, part: str) -> Row:
        (brand, model), disk = laptop.split(" ", 1), "1TB" if storage > 999 else f"{storage}GB"
        name = spaced(draw.maybe(0.85, brand), model, draw.one("|Laptop|Business Notebook"))
        chip = draw.among(cpu, f"{'Intel Core' if cpu[0] == 'i' else 'AMD'} {cpu}", cpu[:-6])
        sizes = draw.among(f"{memory}GB RAM {disk} SSD", f"{memory}GB/{disk}", f"{disk} NVMe {memory} GB DDR4")
        parts = name, *draw.mixed([chip, sizes]), *draw.sample(_BOASTS, draw.randint(0, 4)), draw.maybe(0.15, part)
        return {
            "offer_title": draw.recased(spaced(*parts, gap=draw.among(" ", ", ", " | "))),
            "brand": draw.maybe(0.7, brand),
            "mpn": draw.among(part, "", "", "Does not apply"),
            "price": round((400 + memory * 14 + storage / 4) * draw.uniform(0.8, 1.3), 2),
            "seller": draw.one("techdeals|pc_outlet|ByteMart|officehub|notebookworld|gadgetbarn"),
            "currency": "USD",
        }

    for configuration in draw.mixed(list(product(_LAPTOPS, _PROCESSORS, [8, 16, 32], [256, 512, 1024]))):
        part = draw.code("##??###US")
        yield [row(*configuration, part) for _ in draw.copies(0.8, 0.7, 16)]


@table(most=900)
def video_games(draw: Draw) -> Entities:
    """A game on one platform, in a catalogue and a shop. Ports and sequels are other games."""
    publishers = [f"{draw.one(NATURE)} {draw.one('Games|Interactive|Studios')}" for _ in range(30)]
    columns = "source|Title|Platform|Released|Publisher|Price"

    def new() -> Thing:
        generic = f"{draw.one(POP_NOUNS)} {draw.one('Tactics|Racer|Simulator|Quest|Wars|Tycoon')}"
        game = Thing(title=draw.among(pop_title(draw), generic), part=1, subtitle="", platform=draw.choice(_PLATFORMS))
        return but(game, year=draw.randint(2013, 2019), publisher=draw.choice(publishers))

    def relative(game: Thing) -> Thing:
        if game.part > 3 or draw.chance(0.4):
            return but(game, platform=draw.choice(_PLATFORMS))
        subtitle = draw.maybe(0.5, f"{draw.one('Rise|Fall|Return')} of the {draw.one(POP_NOUNS)}")
        return but(game, part=game.part + 1, year=game.year + 2, subtitle=subtitle)

    for game in draw.population(new, lambda it: (it.title, it.part, it.platform), relative, 0.4):
        roman, arabic = paired("=|II=2|III=3|IV=4")[game.part - 1]
        title = spaced(spaced(game.title, roman), game.subtitle, gap=": ")
        platform = draw.one("({})|- {}|for {}").format(draw.choice(game.platform))
        offer = spaced(draw.typo(game.title, 0.05), arabic, draw.maybe(0.6, game.subtitle), platform)
        offer = draw.recased(spaced(offer, draw.one("||NEW SEALED|Pre-owned|PAL UK")))
        year, publisher = draw.maybe(0.2, game.year), draw.maybe(0.4, game.publisher.split()[0])
        views = [
            named(columns, "catalogue", title, game.platform[0], game.year, game.publisher, ""),
            named(columns, "shop", offer, "", year, publisher, f"{draw.randint(4, 54)}.99"),
        ]
        yield draw.some(views, 1, 9)


@table(most=2500)
def groceries(draw: Draw) -> Entities:
    """A pack in five Italian shops. Each brand has every flavour in every size, and tills cut the words short."""
    packs = [
        (kind, unit, int(size), brand, flavour.strip())
        for kind, unit, sizes, brands, flavours in _AISLES
        for size, brand, flavour in product(sizes.split(","), brands.split(","), flavours.split(","))
    ]
    for kind, unit, size, brand, flavour in draw.mixed(packs):
        barcode, price = draw.code("80###########"), draw.uniform(0.9, 3) * (size / 300) ** 0.5
        large, on_till = ("kg", "GR") if unit == "g" else ("L", "ML")
        amount = f"{size / 1000:g} {large}".replace(".", ",") if size >= 500 else f"{size} {unit}"
        receipt = plain(f"{kind[:5]}.{flavour[:11]} {brand[:8]} {on_till}{size}").upper()
        online = f"{kind} {flavour.lower()} - {amount}"
        wholesale = f"{draw.typo(brand, 0.08)}, {kind} {flavour}, conf. da {size}{unit}"
        views = [
            ("catena_a", f"{brand} {kind} {flavour} {size} {unit}", brand, barcode, kind),
            ("catena_b", receipt, "", draw.maybe(0.3, barcode), ""),
            ("online", online, brand.upper(), draw.maybe(0.6, f"0{barcode}"), f"Spesa > {kind}"),
            ("volantino", f"{draw.one('OFFERTA|Sottocosto|')} {flavour} {brand} {amount}", "", "", kind.lower()),
            ("grossista", wholesale, draw.maybe(0.5, brand), draw.maybe(0.7, barcode), ""),
        ]
        yield [
            named("source|prodotto|marca|EAN|reparto", *view)
            | {"prezzo": f"{price * draw.uniform(0.8, 1.25):.2f}".replace(".", ",")}
            for view in draw.some(views, 3, 4, 4, 3, 2)
        ]
