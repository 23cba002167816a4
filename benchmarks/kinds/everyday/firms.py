"""Generated lists of firms and institutions, whose names are built from few words."""

from types import SimpleNamespace as Thing

from benchmarks.kinds.everyday.drawing import Draw, Entities, but, listed, named, paired, table
from benchmarks.kinds.everyday.words import CITIES, NATURE, POSTAL, dialled, full_name, phone, street_address
from benchmarks.kinds.making import Row, faker, spaced

_GERMAN_TRADES = """Elektrotechnik|Maschinenbau|Spedition|Gebäudereinigung|Bürobedarf|Metallbau|Druckerei|Sanitär|
    Verpackungen|Werkzeuge|Gartenbau|Kunststofftechnik|Getränke|Holzhandel|Autohaus|Ingenieurbüro"""
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_CHINESE_TRADES = "科技|贸易|物流|电子|建筑工程|食品|医疗器械|文化传媒|机械制造|生物技术"
_AUSPICIOUS = "华鑫恒泰瑞达宏远盛通金海天宇博创佳信联众德康永安新辉腾飞嘉诚正元"
_CHINESE_FORMS = "{0}{1}{2}有限公司|{0}市{1}{2}有限责任公司|{1}{2}（{0}）有限公司|{0}{1}{2}|{1}{2}公司"
_PATRONS = "Lincoln|Washington|Jefferson|Roosevelt|Central|Saint Mary|Saint Joseph|Martin Luther King Jr."
_GRADES = {"Elementary": "K-5", "Middle": "6-8", "High": "9-12"}
_SCHOOL_WORDS = """Elementary School=ES|Middle School=MS|High School=HS|Elementary=Elem|School=Sch|Saint=St|
    Martin Luther King Jr.=ML King"""
_SEATS = paired("""Leeds=UK|Bristol=UK|Glasgow=UK|Manchester=UK|Toronto=Canada|Ottawa=Canada|Sydney=Australia|
    Melbourne=Australia|Vienna=Austria|Graz=Austria|Delft=Netherlands|Utrecht=Netherlands|Warsaw=Poland|Lodz=Poland|
    Wuhan=China|Nanjing=China|Dalian=China|Kyoto=Japan|Osaka=Japan|Munich=Germany|Dresden=Germany|Lisbon=Portugal|
    Porto=Portugal|Tampere=Finland|Bergen=Norway|Auckland=New Zealand|Tehran=Iran|Ankara=Turkey|Lagos=Nigeria|
    Nairobi=Kenya""")
_INSTITUTIONS = listed("""University of {}|{} University of Technology|Medical University of {}|
    {} Cancer Research Center|{} Children's Hospital|{} Institute of Marine Science|{} Agricultural University""")
_SUBJECTS = "Genetics|Microbiology|Biochemistry|Statistics|Immunology|Cell Biology|Pharmacology|Bioinformatics"
_INDEXED = """University=Univ|Department=Dept|Institute=Inst|Technology=Technol|Medical=Med|Research=Res|Center=Ctr|
    Hospital=Hosp|Agricultural=Agr|of="""


@table()
def german_suppliers(draw: Draw) -> Entities:
    """A supplier in a vendor file. Duplicates are rarer than namesakes in the same trade or town."""
    fake = faker(draw, "de_DE")
    towns = [(fake.postcode(), fake.city()) for _ in range(130)]

    def new() -> Thing:
        firm = Thing(name=fake.last_name(), trade=draw.one(_GERMAN_TRADES), town=draw.choice(towns), iban=fake.iban())
        firm.street = f"{fake.last_name()}{draw.one('straße|straße|weg|platz')} {draw.randint(1, 140)}"
        return but(firm, form=draw.one("GmbH|GmbH|GmbH & Co. KG|AG|e.K.|OHG"), vat=draw.code("DE#########"))

    def relative(firm: Thing) -> Thing:
        namesake = but(new(), name=firm.name)
        return but(namesake, trade=firm.trade) if draw.chance(0.5) else but(namesake, town=firm.town)

    def row(firm: Thing) -> Row:
        name = draw.maybe(0.7, f"{firm.name} {firm.trade}", f"{firm.trade} {firm.name}")
        name = spaced(draw.maybe(0.25, "Fa."), name, draw.maybe(0.75, firm.form))
        street = firm.street.replace("straße", draw.one("straße|str.|strasse"))
        if draw.chance(0.3):
            name, street = name.translate(_UMLAUTS), street.translate(_UMLAUTS)
        return {
            "LIFNR": draw.code("7#####"),
            "NAME1": draw.recased(draw.typo(name))[:35],
            "NAME2": draw.maybe(0.15, draw.one("Buchhaltung|Zentrale|z.Hd. Vertrieb|NICHT MEHR VERWENDEN")),
            "STRAS": draw.maybe(0.08, draw.code("Postfach ####"), street),
            **named("PSTLZ|ORT01|LAND1", *firm.town, "DE"),
            "STCEG": draw.maybe(0.55, firm.vat),
            "IBAN": draw.maybe(0.7, fake.iban() if draw.chance(0.12) else firm.iban),
            "ZTERM": draw.one("ZB14|ZB30|ZB60"),
            "BUKRS": draw.one("1000|2000|3100"),
        }

    for firm in draw.population(new, lambda it: (it.name, it.trade, it.town), relative, 0.12):
        yield [row(firm) for _ in draw.copies(0.07, 0.2)]


@table()
def chinese_customers(draw: Draw) -> Entities:
    """A company. Two characters of its name are its own, and its sister firms have those too."""
    fake = faker(draw, "zh_CN")

    def new() -> Thing:
        city = draw.one("北京|上海|深圳|广州|杭州|成都|武汉|南京|苏州|青岛")
        firm = Thing(city=city, brand="".join(draw.sample(_AUSPICIOUS, 2)), trade=draw.one(_CHINESE_TRADES))
        firm.street = f"{draw.one('人民|中山|解放|建设|长江|科苑|和平|滨江|学府')}路{draw.randint(1, 999)}号"
        return but(firm, contact=(fake.name(), fake.phone_number()), code=draw.code("91######MA???#####"))

    def relative(firm: Thing) -> Thing:
        return but(new(), brand=firm.brand, city=firm.city)

    def row(firm: Thing) -> Row:
        name = draw.one(_CHINESE_FORMS).format(firm.city, firm.brand, firm.trade)
        street = firm.street + draw.maybe(0.5, f"{draw.randint(2, 20)}楼")
        return {
            "客户名称": name + draw.maybe(0.2, "（老客户）"),
            "地址": f"{firm.city}市{draw.maybe(0.88, street)}",
            **named("联系人|电话", *(firm.contact if draw.chance(0.65) else (fake.name(), fake.phone_number()))),
            "统一社会信用代码": draw.maybe(0.3, firm.code),
            "状态": draw.one("已成交|跟进中|已流失"),
        }

    for firm in draw.population(new, lambda it: (it.city, it.brand, it.trade), relative, 0.08):
        yield [row(firm) for _ in draw.copies(0.28)]


@table()
def schools(draw: Draw) -> Entities:
    """A school in two lists. Names recur between towns, and between the levels of one town."""
    fake = faker(draw)
    columns = "source|school_name|street|city|st|grades|enrollment|phone|district"

    def new() -> Thing:
        scenic = f"{draw.one(NATURE)} {draw.one('Hill|Grove|View|Creek|Park')}"
        name, level = draw.among(draw.one(_PATRONS), scenic, full_name(fake)), draw.among("Elementary", *_GRADES)
        return Thing(name=name, level=level, city=draw.choice(CITIES))

    def relative(school: Thing) -> Thing:
        return but(new(), name=school.name, city=school.city)

    for school in draw.population(new, lambda it: (it.name, it.level, it.city), relative, 0.15):
        name, (city, state) = f"{school.name} {school.level} School", school.city
        street, number, pupils = street_address(draw, fake), phone(draw), draw.randint(150, 1800)
        directory = name, street, city, state, _GRADES[school.level], pupils, dialled(draw, number)
        short = draw.reworded(name, _SCHOOL_WORDS, 0.45), draw.maybe(0.85, draw.reworded(street, POSTAL, 0.9)), city
        counted = int(pupils * draw.uniform(0.88, 1.12))
        called = draw.maybe(0.7, draw.maybe(0.75, number, phone(draw)))
        views = [
            named(columns, "state_directory", *directory, f"{city} Public Schools"),
            named(columns, "lunch_program", *map(str.upper, short), state, "", counted, called, ""),
        ]
        yield draw.some(views, 35, 65)


@table(most=700)
def affiliations(draw: Draw) -> Entities:
    """An institution in authors' addresses. Departments vary, and a city's institutions differ by a word."""
    fake = faker(draw)

    def row(form: str, city: str, country: str) -> Row:
        name = draw.maybe(0.25 * (form == "University of {}"), "{} University", form).format(city)
        unit = f"{draw.one('Department|Division|Laboratory')} of {draw.one(_SUBJECTS)}"
        text = spaced(draw.maybe(0.7, unit), name, draw.maybe(0.6, city), draw.maybe(0.8, country), gap=", ")
        text = draw.maybe(0.3, draw.reworded(text, _INDEXED, 1), text)
        email = draw.maybe(0.08, f". Electronic address: {fake.user_name()}@example.org")
        return {"Affiliation": draw.typo(text, 0.07) + email}

    for _ in draw.attempts:
        form, seat = draw.skewed(_INSTITUTIONS), draw.choice(_SEATS)
        if draw.fresh(form, seat):
            yield [row(form, *seat) for _ in draw.long_tail(0.85, 45)]
