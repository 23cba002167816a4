"""Generated adverts, which are placed again in other words or at another price."""

from datetime import timedelta
from types import SimpleNamespace as Thing

from benchmarks.kinds.everyday.drawing import Draw, Entities, but, listed, named, paired, table
from benchmarks.kinds.everyday.words import CITIES, STORY_ADJECTIVES, STORY_NOUNS, full_name
from benchmarks.kinds.making import Row, faker, spaced

_CAREERS = {
    "Software Engineer|Data Analyst|Systems Administrator|QA Tester": """build internal tools|review code|
        maintain our data pipelines|automate deployments|monitor production systems|write technical documentation|
        migrate services to the cloud|improve test coverage|tune slow queries""",
    "Accountant|Payroll Specialist|Financial Controller|Credit Analyst": """prepare monthly accounts|reconcile ledgers|
        support the annual audit|forecast cash flow|process expenses|file tax returns|report to the board|
        chase overdue invoices""",
    "Warehouse Associate|Delivery Driver|Logistics Coordinator|Shift Supervisor": """pick and pack orders|count stock|
        plan daily routes|load vehicles|keep safety records|handle returns|book carriers|inspect incoming goods""",
    "Account Executive|Marketing Manager|Customer Service Representative|Sales Associate": """grow key accounts|
        answer customer questions|run campaigns|keep the CRM current|attend trade shows|prepare quotes|
        negotiate renewals|research competitors""",
}
_PERKS = listed("paid leave|a 401(k) match|dental cover|flexible hours|tuition support|free parking")
_FOOTERS = """|Apply now with one click! Sign up for alerts about similar jobs.|We are an equal opportunity employer.
    All qualified applicants will be considered without regard to race, religion, sex, age or disability."""
_CARS = paired("""Volkswagen=Golf|Volkswagen=Polo|Ford=Fiesta|Ford=Focus|Vauxhall=Corsa|Toyota=Yaris|Nissan=Qashqai|
    Kia=Sportage|Skoda=Octavia|Honda=Civic|Audi=A3|Peugeot=208|Mercedes-Benz=A-Class|Renault=Clio""")
_QUARTERS = paired("""Lyon=Croix-Rousse|Lyon=Part-Dieu|Lyon=Confluence|Nantes=Procé|Nantes=Chantenay|Lille=Vauban|
    Lille=Wazemmes|Bordeaux=Chartrons|Bordeaux=Bastide|Toulouse=Carmes|Toulouse=Minimes|Rennes=Thabor""")
_FEATURES = paired("""balcon plein sud=balcon exposé sud|parquet ancien=beau parquet d'origine|cave=cave en sous-sol|
    parking=place de parking|cuisine équipée=cuisine aménagée et équipée|vue dégagée=sans vis-à-vis, vue dégagée|
    cheminée=cheminée en marbre|terrasse=grande terrasse|travaux à prévoir=à rénover|
    poutres apparentes=plafond avec poutres|gardien=résidence avec gardien""")
_NOTICES = """|Honoraires à la charge du vendeur.|Visite sur rendez-vous.|
    Les informations sur les risques sont disponibles sur le site Géorisques."""
_HALLS = paired("""Paradiso=Amsterdam|Melkweg=Amsterdam|TivoliVredenburg=Utrecht|Doornroosje=Nijmegen|
    Effenaar=Eindhoven|Paard=Den Haag|Vera=Groningen|Rotown=Rotterdam|Patronaat=Haarlem""")
_DUTCH_MONTHS = listed("jan|feb|mrt|apr|mei|jun|jul|aug|sep|okt|nov|dec")


@table()
def job_adverts(draw: Draw) -> Entities:
    """A vacancy. Most of the text is the employer's or the job board's, and is in their other adverts too."""
    fake = faker(draw)

    def employer() -> tuple[str, str]:
        name, perks = fake.company(), " and ".join(draw.sample(_PERKS, 2))
        founded = f"Founded in {draw.randint(1950, 2018)}, {name} helps clients {fake.bs()}."
        return name, f"{founded} Our {draw.randint(3, 90) * 10} people enjoy {perks}."

    employers = [employer() for _ in range(1 + draw.rows // 10)]

    def new() -> Thing:
        roles, duties = draw.choice(list(_CAREERS.items()))
        job = Thing(employer=draw.skewed(employers), role=draw.one(roles), city=draw.choice(CITIES))
        job = but(job, rank=draw.one("||Senior|Junior"), duties=draw.sample(listed(duties), 4), day=draw.day(2024))
        return but(job, pay=draw.randint(38, 130), years=draw.randint(1, 8))

    def relative(job: Thing) -> Thing:
        return but(new(), employer=job.employer, city=job.city)

    def row(job: Thing) -> Row:
        title, (name, about), (city, state) = spaced(job.rank, job.role), job.employer, job.city
        text = f"We are hiring: {title}, {city}. You will {', '.join(job.duties[:3])} and {job.duties[3]}."
        text += f" You have {job.years}+ years of relevant experience."
        text = spaced(draw.among(f"{about} {text}", f"{text} {about}", text), *draw.one(_FOOTERS).split())
        text = draw.maybe(0.2, f"{text[:170]}...", text)
        title = draw.reworded(title, "Senior=Sr.|Junior=Jr.|Representative=Rep|Administrator=Admin")
        return {
            "title": spaced(title, draw.among("", "", "(Full Time)", f"- {city}", "- Immediate Start")),
            "employer": draw.reworded(name, "Inc=|LLC=|Ltd="),
            "location": draw.among(f"{city}, {state}", city, f"Greater {city} Area"),
            "salary": draw.among("", "Competitive", f"${job.pay},000", f"{job.pay}k-{job.pay + 10}k"),
            "date_posted": draw.later(job.day, 0, 20),
            "description": draw.maybe(0.15, f"<p>{text.replace('. ', '.<br>')}</p>", text),
        }

    for job in draw.population(new, lambda it: (it.employer[0], it.role, it.city), relative, 0.12):
        yield [row(job) for _ in draw.copies(0.45)]


@table()
def used_cars(draw: Draw) -> Entities:
    """A car, listed again later for less. Models are few, and the number plate is mostly left out."""
    fake = faker(draw, "en_GB")
    towns = [fake.city() for _ in range(45)]

    def row(car: Thing, again: int) -> Row:
        model = draw.reworded(spaced(*car.model), "Volkswagen=VW|Mercedes-Benz=Merc")
        pitch = draw.maybe(0.6, draw.one("FSH|*12 MONTHS MOT*|low tax|REDUCED|finance available"))
        details = draw.maybe(0.8, car.engine), draw.maybe(0.7, car.trim)
        return {
            "Advert Title": spaced(draw.maybe(0.5, car.year), model, *details, pitch),
            "Year": car.year,
            "Mileage": draw.among(car.miles, car.miles, car.miles + draw.randint(5, 150), round(car.miles, -3)),
            "Colour": car.colour,
            "Fuel": car.fuel,
            "Gearbox": draw.maybe(0.85, car.gearbox),
            "Reg": draw.maybe(0.4, draw.among(car.plate, car.plate.replace(" ", ""))),
            "Asking Price": f"£{round(car.price * (1 - 0.04 * again), -2) - 5:,.0f}",
            "Location": car.town,
            "Listed": car.day + timedelta(again * draw.randint(6, 20)),
            "Status": draw.one("Live|Expired|Expired|Sold"),
        }

    for _ in draw.attempts:
        model, year, town = draw.skewed(_CARS), draw.randint(2012, 2022), draw.choice(towns)
        if draw.fresh(model, year, town):
            car = Thing(model=model, year=year, town=town, plate=draw.code(f"??{year % 100} ???"), day=draw.day(2024))
            car.engine, car.trim = draw.one("1.0|1.2|1.4|1.6|2.0"), draw.one("SE|Sport|Style|Active|Edition")
            car.gearbox, car.fuel = draw.one("Manual|Manual|Automatic"), draw.one("Petrol|Petrol|Diesel")
            car.miles = (2024 - year) * draw.randint(4000, 12000) + draw.randint(0, 999)
            car.colour, car.price = (
                draw.one("Black|White|Silver|Blue|Red|Grey"),
                (year - 2009) * draw.randint(900, 1500),
            )
            yield [row(car, again) for again in draw.copies(0.25)]


@table(most=1000)
def flat_adverts(draw: Draw) -> Entities:
    """A flat that several French agents offer. Titles say little, and the price and the area are only near."""
    fake = faker(draw, "fr_FR")
    agents = [f"{draw.one('Agence|Cabinet|Immobilière')} {fake.last_name()}" for _ in range(25)]

    def row(flat: Thing) -> Row:
        (city, quarter), rooms = flat.place, flat.rooms
        sized = f"Appartement {rooms} pièce{'s' * (rooms > 1)} {flat.area:.0f} m²"
        praised = f"{draw.one('Exclusivité|Coup de cœur|Rare')} - F{rooms} {quarter}"
        opening = draw.one("À vendre|Nous vous proposons|Venez découvrir")
        opening += " " + draw.one("un bel appartement|ce logement lumineux|un bien de charme")
        where = spaced(f"quartier {quarter}", draw.maybe(0.7, flat.street), f"au {flat.floor}e étage", gap=", ")
        features = ", ".join(draw.choice(wordings) for wordings in draw.mixed(flat.features))
        cells: Row = {
            "Titre": draw.among(sized, f"T{rooms} {city} {quarter}", praised),
            "Ville": city,
            "Prix": f"{round(flat.price * draw.uniform(0.97, 1.03), -3):,.0f} €".replace(",", " "),
            "Surface": draw.among(f"{flat.area:.0f}", f"{flat.area:.2f}".replace(".", ",")),
            **named("Pièces|Étage|DPE|Charges|Agence", rooms, flat.floor, flat.energy, flat.fees, draw.choice(agents)),
            "Descriptif": f"{opening}, {where} : {features}. {draw.one(_NOTICES)}",
            "Réf": draw.code("??####"),
        }
        return draw.exported(cells, "Étage|DPE|Charges", 0.3, "NC")

    for _ in draw.attempts:
        place, rooms, floor = draw.choice(_QUARTERS), draw.randint(1, 5), draw.randint(1, 7)
        area, street = rooms * 19 + draw.uniform(2, 30), f"rue {fake.last_name()}"
        if draw.fresh(place, rooms, floor, area // 15) and draw.fresh(place, street):
            flat = Thing(place=place, rooms=rooms, floor=floor, area=area, street=street, fees=draw.randint(40, 260))
            flat.price, flat.energy = area * draw.uniform(3400, 6200), draw.one("B|C|D|D|E|F")
            flat.features = draw.sample(_FEATURES, 3)
            yield [row(flat) for _ in range(draw.count(6, 3, 2, 1))]


@table()
def concerts(draw: Draw) -> Entities:
    """One night of a tour on four Dutch sites. The act's other nights differ only in the hall and the date."""
    fake = faker(draw, "nl_NL")
    columns = "source|evenement|locatie|plaats|datum|aanvang|prijs"
    for _ in draw.attempts:
        band = f"{draw.one(STORY_ADJECTIVES)} {draw.one(STORY_NOUNS)}s"
        act, day = draw.among(full_name(fake), band, f"{fake.last_name()} Trio"), draw.day(2025)
        if not draw.fresh(act):
            continue
        tour, price = f"{act} - {draw.one(STORY_NOUNS)} Tour".upper(), draw.randint(14, 55)
        for hall, town in draw.some(_HALLS, 4, 2, 2, 1):
            day, hour = draw.later(day, 1, 6), draw.randint(19, 21)
            billed, room = f"{act} {draw.maybe(0.4, '+ support')}", f"{hall} {draw.maybe(0.4, 'Grote Zaal')}"
            spelt = f"{day.day} {_DUTCH_MONTHS[day.month - 1]} {day.year}"
            noted = f"{draw.typo(act, 0.08)} {draw.one('live in|@')} {hall}"
            resold = f"{draw.maybe(0.3, 'UITVERKOCHT:')} {act} tickets"
            views = [
                ("zaal", billed, room, town, spelt, f"{hour}.00 uur", f"€ {price},00"),
                ("ticketshop", tour, hall, town, day, f"{hour}:00", price + 3.5),
                ("agenda", noted, "", town, f"{day:%d-%m-%Y}", f"{hour - 1}:30", ""),
                ("doorverkoop", resold, f"{hall}, {town}", "", day, "", int(price * draw.uniform(1, 2.2))),
            ]
            yield [named(columns, *view) for view in draw.some(views, 3, 4, 3, 1)]
