"""Generated lists of places, and of the ships that call at one."""

import re
from types import SimpleNamespace as Thing

from benchmarks.kinds.everyday.drawing import Draw, Entities, but, named, paired, plain, table
from benchmarks.kinds.everyday.words import (
    NATURE,
    POP_NOUNS,
)
from benchmarks.kinds.making import Row, faker, spaced

_DESTINATIONS = paired("""Lisbon=Lisboa=pt_BR=38.72=-9.14|Munich=München=de_DE=48.14=11.58|Rome=Roma=it_IT=41.9=12.5|
    Vienna=Wien=de_DE=48.21=16.37|Prague=Praha=cs_CZ=50.08=14.43|Seville=Sevilla=es_ES=37.39=-5.98|
    Milan=Milano=it_IT=45.46=9.19|Lyon=Lyon=fr_FR=45.76=4.84""")
_HOTEL_CHAINS = "Ibis|Novotel|Mercure|Holiday Inn|Hilton|NH|Radisson Blu|Best Western|Moxy"
_ZONES = "Airport|City Centre|Central Station|Old Town|Messe|Riverside|North|South"
_TERSE = "Airport=Arpt|Central Station=Ctrl Stn|Best Western=BW|City Centre=City Ctr"
_FEEDS = [
    Thing(source="bedbank", local=False, name="Hotel {name}", number_first=True, decimals=5, stars="{}"),
    Thing(source="gds", local=True, name="{name}", number_first=False, decimals=0, stars=""),
    Thing(source="ota_one", local=False, name="{name} Hotel {city}", number_first=True, decimals=6, stars="{}.0"),
    Thing(source="ota_two", local=True, name="{name} {boast}", number_first=False, decimals=3, stars="{1}"),
    Thing(source="metasearch", local=False, name="{name} Hotel", number_first=False, decimals=4, stars="{} stars"),
]
_OPERATORS = "EnBW=EnBW mobility+ AG|Allego=Allego GmbH|IONITY=Ionity GmbH|E.ON=E.ON Drive|SW {0}=Stadtwerke {0}"
_UNMAPPED = "operator|addr:street|addr:housenumber|capacity|output|socket|opening_hours|check_date"
_STREET_WORDS = "Rua=R.|Avenida=Av.|Travessa=Tv.|Doutor=Dr.|Professor=Prof.|Coronel=Cel.|Padre=Pe."
_FLAGS = paired("Panama=PA|Liberia=LR|Malta=MT|Marshall Islands=MH|Norway=NO")
_VESSELS = paired("Bulk Carrier=BULK|Container Ship=CONT|Oil Tanker=TANK|General Cargo=GC")


@table()
def hotels(draw: Draw) -> Entities:
    """A hotel in five feeds. A chain's hotels in one city differ by a word, and cities go by two names."""
    fakes = {locale: faker(draw, locale) for _, _, locale, _, _ in _DESTINATIONS}

    def row(hotel: Thing, feed: Thing) -> Row:
        city, boast = hotel.city[feed.local], draw.one("- Adults Only|& Spa|Boutique Hotel")
        own = feed.name.format(name=hotel.name, city=city, boast=boast)
        name = f"{hotel.name} {city} {hotel.zone}" if hotel.zone else own
        address = f"{hotel.number} {hotel.street}" if feed.number_first else f"{hotel.street} {hotel.number}"
        point = [round(degrees + draw.gauss(0, 0.0004), feed.decimals) for degrees in hotel.point]
        if feed.source == "gds":
            name, address, point = plain(draw.reworded(name, _TERSE, 1)).upper(), plain(address).upper(), ["", ""]
        return {
            "source": feed.source,
            "HotelName": draw.typo(name, 0.04),
            "Address": draw.maybe(0.4 if feed.source == "metasearch" else 0.96, address),
            **named("City|Lat|Lng", city, *point),
            "Stars": feed.stars.format(hotel.stars, "*" * hotel.stars),
            "FromPriceEUR": int(hotel.price * draw.uniform(0.7, 1.4)),
        }

    for _ in draw.attempts:
        english, local, locale, north, east = draw.choice(_DESTINATIONS)
        fake, zone = fakes[locale], draw.maybe(0.4, draw.one(_ZONES))
        own = f"{draw.one('Villa|Palazzo|Casa|Residence|Grand|Pension|Royal')} {fake.last_name()}"
        hotel = Thing(name=draw.one(_HOTEL_CHAINS) if zone else own, zone=zone, city=(english, local))
        if draw.fresh(hotel.name, zone, english):
            hotel.street, hotel.number = fake.street_name(), draw.randint(1, 180)
            hotel.point = draw.gauss(float(north), 0.025), draw.gauss(float(east), 0.03)
            hotel.stars, hotel.price = draw.randint(2, 5), draw.randint(60, 300)
            yield [row(hotel, feed) for feed in draw.some(_FEEDS, 1, 1, 2, 2, 1)]


@table()
def charging_stations(draw: Draw) -> Entities:
    """A charging station on a volunteers' map. Names are generic and tags often missing, so position decides."""
    fake = faker(draw, "de_DE")
    towns = [(fake.city(), draw.uniform(48, 54), draw.uniform(7, 14)) for _ in range(1 + draw.rows // 24)]

    def row(site: Thing) -> Row:
        names = f"{site.host} {site.town}", "Ladestation", f"{site.operator[0]} {site.host}", site.street
        cells: Row = {
            "name": draw.choice(names),
            "operator": draw.choice(site.operator),
            "addr:street": re.sub(r"straße|str\.", draw.one("straße|str."), site.street),
            "addr:housenumber": site.number,
            "addr:city": site.town,
            "geometry": f"POINT ({draw.gauss(site.east, 0.0001):.6f} {draw.gauss(site.north, 0.0001):.6f})",
            "capacity": site.bays,
            "output": draw.among(site.power, f"{site.power} kW", site.power * 1000),
            "socket": draw.one("Typ 2|type2" if site.power < 50 else "CCS|type2_combo"),
            **named("fee|amenity|opening_hours", "yes", "charging_station", "24/7"),
            "note": draw.maybe(0.08, draw.one("defekt|nur für Kunden|Position prüfen")),
            "check_date": draw.day(2021, 4),
            "user": fake.user_name(),
        }
        return draw.exported(cells, _UNMAPPED, 0.35)

    for _ in draw.attempts:
        (town, north, east), street = draw.choice(towns), fake.street_name()
        operator = tuple(name.format(town) for name in draw.choice(paired(_OPERATORS)))
        host = draw.one("REWE|Lidl|Rathaus|Bahnhof|Parkhaus|Klinikum|Autohof|Schwimmbad")
        if draw.fresh(town, street) and draw.fresh(town, host, operator):
            site = Thing(town=town, street=street, number=draw.randint(1, 120), host=host, operator=operator)
            site.north, site.east = draw.gauss(north, 0.02), draw.gauss(east, 0.03)
            site.power, site.bays = draw.choice([11, 22, 22, 50, 150, 300]), draw.choice([2, 2, 4, 6])
            yield [row(site) for _ in range(draw.count(14, 3, 1))]


@table()
def brazilian_addresses(draw: Draw) -> Entities:
    """A delivery address. Neighbours differ by one number, and the flat's is in either of two columns."""
    fake = faker(draw, "pt_BR")

    def street() -> Thing:
        kind, title = draw.one("Rua|Rua|Avenida|Travessa"), draw.one("|Doutor|Professor|Coronel|Padre")
        name = spaced(kind, title, fake.first_name_male(), fake.last_name())
        city = draw.choice(paired("São Paulo=SP|Belo Horizonte=MG|Curitiba=PR|Recife=PE"))
        return Thing(street=name, district=fake.bairro(), city=city, postcode=draw.code("#####-###"))

    streets = [street() for _ in range(1 + draw.rows // 10)]

    def flat() -> int:
        return draw.randint(1, 15) * 100 + draw.randint(1, 4)

    def new() -> Thing:
        return but(draw.choice(streets), number=draw.randint(1, 2500), flat=draw.maybe(0.4, flat()))

    def neighbour(home: Thing) -> Thing:
        return but(home, flat=str(flat())) if home.flat else but(home, number=draw.randint(1, 2500))

    def row(home: Thing) -> Row:
        door, inline = home.flat and f"{draw.one('apto|ap.|apartamento|Apt')} {home.flat}", draw.chance(0.4)
        name = draw.typo(draw.reworded(home.street, _STREET_WORDS), 0.15)
        line = f"{name}{draw.one(',||, nº')} {home.number} {door if inline else ''}"
        hint = draw.maybe(0.2, draw.one("portão azul|deixar na portaria|próx. ao mercado|ligar antes"))
        postcodes = home.postcode, home.postcode.replace("-", ""), f"{home.postcode[:6]}000"
        return {
            "endereço": draw.recased(draw.maybe(0.4, plain(line), line), 0.3),
            "complemento": spaced("" if inline else door, hint),
            "bairro": draw.maybe(0.75, home.district),
            "cidade": draw.among(home.city[0], "/".join(home.city)),
            "cep": draw.maybe(0.85, draw.choice(postcodes)),
        }

    for home in draw.population(new, lambda it: (it.street, it.number, it.flat), neighbour, 0.15):
        yield [row(home) for _ in draw.copies(0.45)]


@table()
def port_calls(draw: Draw) -> Entities:
    """A ship, with a row for each call. Half the columns describe the call, and sister ships add only a numeral."""
    fake = faker(draw, "it_IT")

    def new() -> Thing:
        scenic = draw.one("Nordic|Pacific|Atlantic|Stena|Baltic|Ocean|Star|Cape"), draw.one(f"{POP_NOUNS}|{NATURE}")
        name = spaced(*draw.choice([scenic, (draw.one("MSC|Maersk|BBC|Lady"), fake.first_name_female())]))
        ship = Thing(name=name, imo=draw.code("9######"), sign=draw.code("??#??"), flag=draw.choice(_FLAGS))
        return but(ship, kind=draw.choice(_VESSELS), tonnage=draw.randint(2500, 95000), length=draw.uniform(90, 330))

    def sister(ship: Thing) -> Thing:
        name = f"{re.sub(' I+$', '', ship.name)} {draw.one('II|III')}"
        return but(new(), name=name, flag=ship.flag, kind=ship.kind)

    def row(ship: Thing) -> Row:
        return {
            "VESSEL": draw.recased(f"{draw.one('||MV|M/V')} {draw.typo(ship.name)}", 0.5),
            "IMO_NO": draw.among(ship.imo, ship.imo, f"IMO {ship.imo}", "", "0"),
            "CALLSIGN": draw.maybe(0.6, ship.sign),
            "FLAG": draw.choice(ship.flag),
            "TYPE": draw.choice(ship.kind),
            "GT": draw.maybe(0.8, ship.tonnage),
            "LOA_M": round(ship.length, draw.choice([None, 1])),
            "LAST_PORT": draw.one("Rotterdam|Antwerp|Hamburg|Gdansk|Le Havre|Bilbao|Felixstowe"),
            "ETA": draw.day(2023, 2),
            "DRAUGHT": round(draw.uniform(6, 15), 1),
            "AGENT": draw.one("GAC|Inchcape|Wilhelmsen|S5 Agency"),
            "PURPOSE": draw.one("Loading|Discharge|Bunkers"),
        }

    for ship in draw.population(new, lambda it: it.name, sister, 0.08):
        yield [row(ship) for _ in draw.long_tail(0.75, 70)]
