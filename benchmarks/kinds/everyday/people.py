"""Generated files on people and their animals, where a household shares most of what is written down."""

from datetime import timedelta
from types import SimpleNamespace as Thing

from benchmarks.kinds.everyday.drawing import Draw, Entities, but, listed, named, paired, slug, table
from benchmarks.kinds.everyday.words import CITIES, NATURE, NICKNAMES, POSTAL, dialled, phone, street_address
from benchmarks.kinds.making import Row, faker

_FORENAMES = listed("""John|Mary|William|Elizabeth|Thomas|Sarah|George|Ann|James|Margaret|Charles|Hannah|Joseph|Emma|
    Edward|Martha|Samuel|Alice|Richard|Harriet""")
_CLERICAL = """John=Jno.|William=Wm.|Thomas=Thos.|Elizabeth=Eliz.|George=Geo.|James=Jas.|Charles=Chas.|Margaret=Margt.|
    Ann=Anne"""
_MISREAD = {"m": "rn", "l": "1", "e": "c", "h": "b", "i": "l", "O": "0", "S": "5", "n": "u", "u": "n", "B": "8"}
_BREEDS = paired("""Dog=Labrador Retriever=Lab|Dog=German Shepherd=GSD|Dog=Jack Russell Terrier=JRT|
    Dog=Cocker Spaniel=Cocker|Dog=Staffordshire Bull Terrier=Staffy|Cat=Domestic Shorthair=DSH|
    Cat=Maine Coon=Maine coon x|Rabbit=Mini Lop=Lop""")
_PETS = "Bella|Max|Luna|Charlie|Poppy|Milo|Daisy|Teddy|Coco|Alfie|Rosie|Buddy|Willow|Oscar|Nala|Biscuit|Pepper|Ziggy"


@table()
def crm_contacts(draw: Draw) -> Entities:
    """A contact. Colleagues share a firm and its phone, and a few of them a surname too."""
    fake = faker(draw)
    firms = [Thing(name=fake.company(), phone=phone(draw), city=draw.choice(CITIES)[0]) for _ in range(420)]
    owners = [fake.name() for _ in range(7)]

    def new() -> Thing:
        person = Thing(given=fake.first_name(), surname=fake.last_name(), firm=draw.skewed(firms), job=fake.job())
        return but(person, mobile=phone(draw), mailbox=draw.code("##@") + draw.one("webmail|postbox|inbox"))

    def relative(person: Thing) -> Thing:
        return but(new(), surname=person.surname, firm=person.firm)

    def row(person: Thing) -> Row:
        given, surname = draw.reworded(person.given, NICKNAMES, 0.35), draw.typo(person.surname, 0.07)
        if draw.chance(0.04):
            given, surname = surname, given
        elif draw.chance(0.05):
            given, surname = "", f"{given} {surname}"
        at_work = f"{person.given}.{person.surname}@{slug(person.firm.name)[:14]}"
        email = draw.maybe(0.72, at_work, person.given[0] + person.surname + person.mailbox)
        return {
            "First Name": draw.recased(given),
            "Last Name": draw.recased(surname),
            "Email": draw.maybe(0.85, f"{email.lower()}.example"),
            "Account Name": draw.reworded(person.firm.name, "Inc=|LLC=|and=&|Ltd=Limited|Group=Grp"),
            "Title": draw.maybe(0.7, f"{draw.one('||Sr.')} {person.job}"),
            "Office Phone": draw.maybe(0.65, dialled(draw, person.firm.phone)),
            "Mobile": draw.maybe(0.55, dialled(draw, draw.maybe(0.9, person.mobile, phone(draw)))),
            "Mailing City": draw.maybe(0.8, person.firm.city),
            "Lead Channel": draw.one("Webinar|Referral|Trade Show|Web Form|Import"),
            "Contact Owner": draw.choice(owners),
            "Created Date": draw.day(2018, 7),
        }

    for person in draw.population(new, lambda it: (it.given[0], it.surname, it.firm.name), relative, 0.05):
        yield [row(person) for _ in draw.copies(0.17)]


@table()
def patients(draw: Draw) -> Entities:
    """A patient. Very few register twice, often after a move, and many live with another patient."""
    fake = faker(draw)
    doctors = [f"Dr. {fake.last_name()}" for _ in range(18)]

    def home() -> dict[str, str]:
        return {"street": street_address(draw, fake), "zip": draw.code("43###"), "phone": phone(draw)}

    def member(household: Thing) -> Thing:
        sex, language = draw.one("F|M"), draw.skewed(listed("English|English|English|Spanish|Somali"))
        given = fake.first_name_female() if sex == "F" else fake.first_name_male()
        person = but(household, sex=sex, given=given, initial=draw.code("?"), born=draw.day(1938, 83))
        person = but(person, cell=phone(draw), ssn=draw.code("####"), policy=draw.code("??########"))
        return but(person, language=language, blood=draw.one("O+|A+|B+|O-|AB+"), marital=draw.choice("SMDW"))

    def new() -> Thing:
        payer = draw.one("Aetna|Cigna|Medicare|Medicaid|Anthem|Self-pay")
        household = Thing(surname=fake.last_name(), city=draw.one("Columbus|Dayton|Toledo"), payer=payer, **home())
        return member(but(household, doctor=draw.choice(doctors), contact=fake.first_name()))

    def row(person: Thing, again: int) -> Row:
        if again and draw.chance(0.3):
            person = but(person, **home())
        if again and person.sex == "F" and draw.chance(0.15):
            person = but(person, surname=f"{person.surname}-{fake.last_name()}")
        if again and draw.chance(0.12):
            person = but(person, born=person.born + timedelta(draw.choice([1, 10, -10])))
        if again and draw.chance(0.4):
            person = but(person, payer="Anthem", policy=draw.code("??########"))
        return {
            "MRN": draw.code("########"),
            "PAT_LAST": draw.typo(person.surname, 0.25 * again),
            "PAT_FIRST": draw.typo(draw.reworded(person.given, NICKNAMES, again), 0.2 * again),
            "MI": draw.maybe(0.6, person.initial),
            "DOB": person.born,
            "SEX": person.sex,
            "SSN4": draw.maybe(0.6, person.ssn, draw.one("|9999")),
            "ADDR1": draw.reworded(person.street, POSTAL),
            "CITY": person.city,
            "STATE": "OH",
            "ZIP": person.zip,
            "HOME_PH": draw.maybe(0.8, person.phone),
            "CELL_PH": draw.maybe(0.7, person.cell),
            "EMAIL": draw.maybe(0.5, f"{person.given}{person.surname[:3]}{person.born.year % 100}@example.com".lower()),
            "LANG": person.language,
            "MARITAL": person.marital if person.born.year < 2003 else "S",
            "PAYER": person.payer,
            "POLICY_NO": draw.maybe(0.85, person.policy),
            "PCP": person.doctor,
            "EMERG_CONTACT": draw.maybe(0.6, f"{person.contact} {person.surname}"),
            "ABO": draw.maybe(0.4, person.blood),
            "REG_DT": draw.day(2012, 11),
            "LAST_VISIT": draw.day(2023, 2),
            "BALANCE": f"{draw.choice([0, 0, draw.uniform(5, 900)]):.2f}",
            "ACTIVE": "Y",
        }

    for person in draw.population(new, lambda it: (it.given[:2], it.surname, it.city), member, 0.3):
        yield [row(person, again) for again in draw.copies(0.022, most=2)]


@table()
def burials(draw: Draw) -> Entities:
    """A burial in scanned parish books. Names are few and misread, and kin share a parish and an abode."""
    fake = faker(draw, "en_GB")
    surnames = [fake.last_name() for _ in range(140)]

    def member(family: Thing) -> Thing:
        return but(family, given=draw.skewed(_FORENAMES), day=draw.day(1840, 60), age=draw.randint(1, 90))

    def new() -> Thing:
        parish = draw.one("St Mary|All Saints|St Peter|Holy Trinity|St Giles|Christ Church")
        abode = f"{draw.one(NATURE)} {draw.one('Row|Farm|Lane|Cottages')}"
        return member(Thing(surname=draw.skewed(surnames), parish=parish, abode=abode))

    def scanned(text: str, chance: float) -> str:
        return "".join(_MISREAD.get(letter, letter) if draw.chance(chance) else letter for letter in text)

    def row(person: Thing) -> Row:
        month = f"{person.day:%b %Y}"
        return {
            "Surname": scanned(person.surname, 0.08),
            "Forename": scanned(draw.reworded(person.given, _CLERICAL, 0.35), 0.05),
            "Buried": draw.maybe(0.6, f"{person.day.day} {month}", draw.among(person.day, f"? {month}")),
            "Age": draw.maybe(0.85, draw.among(person.age, f"{person.age} yrs", person.age + draw.randint(0, 1))),
            "Parish": person.parish,
            "Abode": draw.maybe(0.7, scanned(person.abode, 0.08)),
            "Image Ref": f"RG{draw.randint(1, 40)}/{draw.randint(1, 300)}",
        }

    for person in draw.population(new, lambda it: (it.given, it.surname, it.day.year), member, 0.25):
        yield [row(person) for _ in draw.copies(0.35, 0.15, 3)]


@table()
def pets(draw: Draw) -> Entities:
    """An animal at a vet's. Litter mates share an owner, a breed and a birthday, and some chip numbers are spoilt."""
    fake = faker(draw, "en_GB")

    def litter() -> Thing:
        return Thing(breed=draw.choice(_BREEDS), born=draw.day(2011, 12))

    def row(pet: Thing, owner: Thing) -> Row:
        name = f"{draw.typo(pet.name, 0.08)} {draw.maybe(0.15, owner.surname)}"
        keeper = draw.among(f"{owner.given} {owner.surname}", f"{owner.surname}, {owner.given[0]}", owner.surname)
        cells = named("Pet|Owner", *((keeper, name) if draw.chance(0.06) else (name, keeper))) | {
            "Species": pet.breed[0],
            "Breed": draw.choice(pet.breed[1:]),
            "Sex": draw.choice(pet.sex),
            "Colour": pet.colour,
            "D.O.B.": draw.maybe(0.75, f"{pet.born:%d/%m/%Y}", f"01/01/{pet.born.year}"),
            "Wt (kg)": round(pet.weight * draw.uniform(0.9, 1.1), 1),
            "Microchip": draw.maybe(0.85, pet.chip, "9.851E+14"),
            "Postcode": owner.postcode,
            "Tel": draw.maybe(0.85, owner.phone, draw.code("07### ######")),
        }
        return draw.exported(cells, "Microchip|Colour|Tel|Wt (kg)", 0.3, "-")

    for _ in draw.attempts:
        owner = Thing(given=fake.first_name(), surname=fake.last_name(), postcode=fake.postcode())
        owner.phone, pet = draw.code("07### ######"), litter()
        for name in draw.some(listed(_PETS), 5, 3, 1):
            if draw.fresh(owner.surname, name):
                pet = but(litter() if draw.chance(0.6) else pet, name=name, chip=draw.code("9851###########"))
                pet.sex = draw.choice(paired("M=Male (neutered)|F=Female (spayed)"))
                pet.weight = draw.uniform(8, 34) if pet.breed[0] == "Dog" else draw.uniform(2, 6)
                pet.colour = draw.one("Black|Brown|White|Tan|Grey|Black & white")
                yield [row(pet, owner) for _ in range(draw.count(7, 3, 1))]
