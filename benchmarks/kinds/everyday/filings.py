"""Generated ledgers and filings, with a row for each payment or patent."""

import re
from types import SimpleNamespace as Thing

from benchmarks.kinds.everyday.drawing import Draw, Entities, but, listed, paired, slug, table
from benchmarks.kinds.everyday.words import (
    CITIES,
    NATURE,
    POSTAL,
)
from benchmarks.kinds.making import Row, faker, spaced

_OCCUPATIONS = paired("""Attorney=Lawyer|Physician=Doctor|Teacher=Educator|Engineer=Software Engineer|
    Retired=Not Employed|Retired=Retired|Consultant=Consulting|Nurse=RN|Owner=Business Owner""")
_SIGNED = """Robert=Bob|William=Wm|Michael=Mike|Elizabeth=Beth|Jennifer=Jenny|Christopher=Chris|Daniel=Dan|James=Jim|
    Susan=Sue|Thomas=Tom"""
_FIELDS = paired("""H01M=battery electrode=solid electrolyte=cell separator=cooling plate|
    H04W=uplink scheduling=beam selection=handover signalling=paging channel|
    A61B=surgical stapler=catheter tip=ultrasound probe=bone anchor|
    G06F=cache eviction=query planning=memory allocation=access control|
    F02C=turbine blade=combustor liner=fuel nozzle=compressor seal|
    C08L=polymer blend=epoxy resin=flame retardant=adhesive film""")
_CLAIMS = "Method of making a|Improved|System for testing a|Low-cost|Apparatus with adaptive"
_CHAINS = listed("""Starbucks|Walgreens|Home Depot|Costco|Chevron|Netflix|Spotify|Target|Safeway|Chipotle|Petco|Lyft|
    Delta Air Lines|Delta Dental|Best Buy|Trader Joe's|Whole Foods|Comcast|American Airlines|American Eagle""")
_SHOPS = "Coffee|Hardware|Dental|Pizza|Auto Repair|Market|Cleaners|Pharmacy|Brewing|Fitness|Bakery|Salon|Books"


@table()
def campaign_donors(draw: Draw) -> Entities:
    """A donor, with a row for each gift. Spouses share a surname and a home, and postcodes lose their zero."""
    fake = faker(draw)
    towns = [(fake.city(), draw.code("0##")) for _ in range(35)]

    def row(donor: Thing) -> Row:
        name, code = f"{donor.surname}, {donor.given}", donor.zip
        familiar = f"{draw.typo(donor.surname, 0.3)}, {draw.reworded(donor.given, _SIGNED, 1)}"
        employer = draw.maybe(0.85, donor.employer, "Information Requested")
        cells: Row = {
            "contbr_nm": draw.among(name, f"{name} {donor.initial}.", familiar, f"{donor.given} {donor.surname}"),
            "contbr_st1": draw.maybe(
                0.93, draw.reworded(donor.street, POSTAL, 0.6), f"PO Box {len(donor.street) * 37}"
            ),
            "contbr_city": donor.town,
            "contbr_zip": draw.among(code, code, code[1:], f"{code}1{code[2:]}"),
            "employer": draw.one("None|N/A|Retired") if donor.job[0] == "Retired" else employer,
            "occupation": draw.choice(donor.job),
            "amt": draw.one("10|25|25|50|100|250|1000"),
            "receipt_dt": f"{draw.day(2023, 2):%d-%b-%y}",
            "cmte": draw.one("Friends of Alvarez|Forward PAC|Nolan for Senate"),
        }
        return draw.exported(cells, "contbr_st1|employer|occupation", 0.12, capitals=0.75)

    for _ in draw.attempts:
        (town, area), side = draw.choice(towns), draw.maybe(0.3, draw.one("North|South|East|West"))
        road = spaced(side, fake.last_name(), draw.one("Street|Avenue|Parkway|Road|Court"))
        home = Thing(surname=fake.last_name(), street=f"{draw.randint(10, 9800)} {road}", town=town)
        home.zip = area + draw.code("##")
        for given in draw.some([fake.first_name_male(), fake.first_name_female()], 3, 1):
            if draw.fresh(given[0], home.surname, town):
                donor = but(home, given=given, initial=draw.code("?"), job=draw.choice(_OCCUPATIONS))
                donor.employer = fake.company()
                yield [row(donor) for _ in draw.long_tail(1 / 0.7, 40)]


@table()
def patent_inventors(draw: Draw) -> Entities:
    """An inventor, with a row for each patent. A quarter share forty names, and only field and firm part them."""
    fake = faker(draw)
    names = [f"{fake.last_name()} {draw.one('Technologies|Industries|Laboratories|Systems')}" for _ in range(70)]
    firms = [Thing(name=name, field=draw.choice(_FIELDS), towns=[fake.city() for _ in range(3)]) for name in names]

    def row(person: Thing, firm: Thing) -> Row:
        assignee = draw.reworded(firm.name, "Technologies=Tech.|Laboratories=Labs", 0.3)
        return {
            "patent_no": draw.code("US#######"),
            "inv_first": f"{person.given} {draw.among(person.middle, person.middle[:1], '')}",
            "inv_last": draw.typo(person.surname, 0.04 * (len(person.surname) > 5)),
            "inv_city": draw.maybe(0.88, person.town, draw.choice(firm.towns)),
            "assignee": draw.maybe(0.9, assignee + draw.among("", ", Inc.", " Corp")),
            "cpc": f"{firm.field[0]} {draw.randint(1, 40)}/{draw.code('##')}",
            "title": f"{draw.one(_CLAIMS)} {draw.choice(firm.field[1:])}",
            "coinventors": "; ".join(draw.sample(person.colleagues, draw.randint(0, 3))),
            "filed": draw.day(person.since, 8),
        }

    for _ in draw.attempts:
        firm, given, surname = draw.choice(firms), fake.first_name(), fake.last_name()
        if draw.chance(0.25):
            given, surname = draw.one("Wei|Jun|Ming|Yan|Hao|Lei|Xin|Feng"), draw.one("Wang|Li|Zhang|Chen|Liu")
        if draw.fresh(given, surname, firm.field) and draw.fresh(given[0], surname, firm.name):
            person = Thing(given=given, surname=surname, town=draw.choice(firm.towns), since=draw.randint(1998, 2015))
            person.middle = draw.maybe(0.7 * (len(given) > 4), fake.first_name())
            person.colleagues = [fake.last_name() for _ in range(4)]
            yield [row(person, firm) for _ in draw.long_tail(1.25, 48)]


@table()
def invoices(draw: Draw) -> Entities:
    """An invoice. Few are entered twice, while monthly bills repeat a vendor and an amount under a near number."""
    fake = faker(draw)
    vendors = [(fake.company(), draw.one("INV-#####|######|2024/####|??-####")) for _ in range(120)]

    def row(bill: Thing, again: int) -> Row:
        retyped = draw.reworded(bill.vendor.replace(",", ""), "and=&|Inc=Incorporated|LLC=", 1)
        number = bill.number
        numbers = number, re.sub(r"\W", "", number), f"{number}A", f"{number} COPY", re.sub(r"^\D+", "", number)
        cells: Row = {
            "Doc No": draw.code("19########"),
            "Vendor": draw.maybe(0.6 * again, retyped, bill.vendor),
            "Invoice #": draw.choice(numbers) if again else number,
            "Inv Date": draw.maybe(0.2 * again, draw.later(bill.day, 0, 3), bill.day),
            "Amount": f"{bill.amount:.2f}",
            "Curr": "USD",
            "PO": bill.order,
            "Memo": f"{bill.memo} {draw.maybe(0.7 * bill.monthly, f'{bill.day:%b}')}",
            "Entered By": draw.one("jlee|mpatel|ocr_bot|kwong"),
            "Posted": draw.later(bill.day, 2, 45),
        }
        return draw.exported(cells, "PO|Memo", 0.35, capitals=0.3)

    for _ in draw.attempts:
        (vendor, mask), months = draw.choice(vendors), draw.count(12, 1, 1, 1, 1)
        prefix, width = draw.code(mask.rstrip("#")), mask.count("#")
        serial = draw.randrange(10**width)
        bill = Thing(vendor=vendor, day=draw.day(2024), amount=10 ** draw.uniform(1.8, 4.3), monthly=months > 1)
        once = "Office supplies|Freight|Consulting|Repairs|Catering|Printing|Legal fees"
        bill.memo = draw.one("Rent|Cleaning contract|Equipment lease|Hosting" if bill.monthly else once)
        for _ in range(months):
            serial += draw.randint(11, 90)
            bill = but(bill, number=f"{prefix}{serial:0{width}}", day=draw.later(bill.day, 29, 32))
            bill.order = draw.code("45000#####")
            if draw.fresh(vendor, bill.number):
                yield [row(bill, again) for again in draw.copies(0.03, most=2)]


@table()
def bank_payees(draw: Draw) -> Entities:
    """A payee on a card statement. Its name is cut short and buried in the bank's own words and numbers."""
    fake, chains, cities = faker(draw), draw.mixed(_CHAINS), CITIES[:9]

    def new() -> Thing:
        payee = Thing(chain=bool(chains), city=draw.choice(cities), amount=draw.uniform(6, 120))
        if chains:
            return but(payee, name=chains.pop(), till="")
        name = f"{draw.among(fake.last_name(), draw.one(NATURE))} {draw.one(_SHOPS)}"
        return but(payee, name=name, till=draw.among("", "", "SQ *", "TST* ", "PAYPAL *"))

    def row(payee: Thing) -> Row:
        name, day = payee.name.upper().replace("'", ""), draw.day(2024)
        description = spaced(
            draw.among("", "", "POS DEBIT", f"CHECKCARD {day:%m%d}", f"PURCHASE AUTHORIZED ON {day:%m/%d}"),
            draw.maybe(0.7, payee.till) + draw.maybe(0.12, name.replace(" ", ""), draw.maybe(0.4, name[:16], name)),
            draw.maybe(0.7 * payee.chain, "#" + draw.code("####")),
            draw.maybe(0.75, " ".join(draw.choice(cities) if payee.chain else payee.city).upper()),
            draw.maybe(0.4, draw.code(draw.one("CARD 4417|REF#########"))),
        )
        amount = -payee.amount * draw.lognormvariate(0, 0.5)
        return {"Description": description, "Amount": f"{amount:.2f}", "Posting Date": f"{day:%m/%d/%Y}"}

    for payee in draw.population(new, lambda it: slug(it.name)[:13]):
        yield [row(payee) for _ in (range(draw.randint(15, 60)) if payee.chain else draw.long_tail(1.1, 20))]
