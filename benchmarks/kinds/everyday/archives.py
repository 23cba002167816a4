"""Generated entries in the registers of museums, data portals and trials, whose titles follow a pattern."""

from itertools import product
from types import SimpleNamespace as Thing

from benchmarks.kinds.everyday.drawing import Draw, Entities, but, listed, paired, plain, table
from benchmarks.kinds.everyday.words import STORY_NOUNS
from benchmarks.kinds.making import Row, faker

_MEDIA = paired("""Oil on canvas=oil, canvas|Watercolour on paper=w-colour|Etching=print (etching)|
    Charcoal on paper=charcoal""")
_TOPICS = """Road traffic collisions|Air quality measurements|Building permits|School catchment areas|Street trees|
    Food hygiene ratings|Spending over £500|Parking fines|Library loans|Household recycling rates|Cycle counts|
    Business rates|Flood risk zones|Senior staff salaries|Empty homes|Allotment waiting lists"""
_HARVESTED = "This record was harvested from a partner portal. Contact the publisher for details."
_DISEASES = paired("""Type 2 Diabetes=T2DM|Chronic Obstructive Pulmonary Disease=COPD|Rheumatoid Arthritis=RA|
    Non-Small Cell Lung Cancer=NSCLC|Major Depressive Disorder=MDD|Heart Failure=HF|Atopic Dermatitis=Eczema|
    Multiple Sclerosis=MS|Chronic Kidney Disease=CKD|Ulcerative Colitis=UC""")
_SYLLABLES = "Ve|To|Ri|Da|Lu|Be|Ne|Za|Mi|Ola", "lo|ra|pi|me|du|xa|ce", "tinib|zumab|gliptin|sartan|lukast|prazole"
_STUDIES = [(2, "Adults"), (3, "Adults"), (3, "Adolescents"), (1, "Adults"), (2, "Elderly Patients")]


@table()
def museum_objects(draw: Draw) -> Entities:
    """A picture. Titles such as Untitled recur, and numbers, dates and sizes are each written in three ways."""
    british, fakes = faker(draw, "en_GB"), [faker(draw, locale) for locale in listed("fr_FR|nl_NL|de_DE|sv_SE")]
    artists = [
        (fake.first_name(), fake.last_name(), draw.randint(1790, 1910)) for fake in fakes * (1 + draw.rows // 46)
    ]

    def row(work: Thing) -> Row:
        (given, surname, born), (height, width) = work.artist, work.size
        number = draw.one("{}.{}|{}-{:03}|INV {}/{}").format(*work.accession)
        makers = f"{surname}, {given}", f"{given} {surname} ({born}–{born + 68})", plain(f"{given[0]}. {surname}")
        sizes = "{0:.1f} x {1:.1f} cm|H {0:.0f} cm, W {1:.0f} cm|{2:.0f} × {3:.0f} mm"
        cells: Row = {
            "Object No.": draw.maybe(0.6, number, draw.code("TEMP####")),
            "Maker": draw.choice(makers),
            "Title": draw.among(work.title, work.title, f"[{work.title.lower()}]", draw.typo(work.title, 1)),
            "Dated": draw.among(work.year, f"c. {work.year}", f"{work.year // 10}0s"),
            "Medium": draw.choice(work.medium),
            "Dimensions": draw.one(sizes).format(height, width, height * 10, width * 10),
            "Location": draw.one("Store A|Store B|Gallery 3|On loan"),
            "Condition": draw.one("good|fair|not checked"),
        }
        return draw.exported(cells, "Dated|Dimensions", 0.12, "unknown")

    for _ in draw.attempts:
        title = draw.among(
            "Untitled",
            "Self-Portrait",
            f"Still Life with {draw.one('Lemons|Flowers|Fish|Jug')}",
            f"View of {draw.one('Delft|Rouen|the Harbour|Dresden')}",
            f"Portrait of {british.first_name()}",
            f"{draw.one(STORY_NOUNS)} at {draw.one('Dusk|Dawn|Noon')}",
        )
        artist, medium = draw.choice(artists), draw.choice(_MEDIA)
        if draw.fresh(artist[1], title, medium):
            work = Thing(artist=artist, title=title, medium=medium, year=artist[2] + draw.randint(22, 60))
            work.size = draw.uniform(18, 140), draw.uniform(18, 140)
            work.accession = draw.randint(1975, 2015), draw.randint(1, 300)
            yield [row(work) for _ in range(draw.count(8, 2))]


@table(most=420)
def open_datasets(draw: Draw) -> Entities:
    """One year of a council's data. Other years and other councils publish under the same title."""
    fake = faker(draw, "en_GB")
    towns = [fake.city() for _ in range(14)]

    def of_any_year(series: Thing) -> Thing:
        return but(series, year=draw.randint(2017, 2023))

    def new() -> Thing:
        return of_any_year(Thing(topic=draw.one(_TOPICS), town=draw.choice(towns)))

    def row(topic: str, town: str, year: int) -> Row:
        filed = f"{topic}_{year}".lower().replace(" ", "_")
        return {
            "dct:title": draw.among(f"{topic} {year}", f"{town} - {topic} ({year})", f"{year} {topic.title()}", filed),
            "dct:publisher": f"{town} {draw.one('Council|Borough Council|BC')}",
            "dct:description": draw.among("", f"{topic} recorded in {town} during {year}.", _HARVESTED),
            "format": draw.one("CSV|XLSX|CSV, JSON"),
            "licence": draw.one("OGL-UK-3.0|Open Government Licence|"),
            "harvested": draw.day(2024),
            "url": f"https://{draw.one('data|open|hub')}.example.org/dataset/{fake.uuid4()[:13]}",
        }

    for dataset in draw.population(new, lambda it: (it.topic, it.town, it.year), of_any_year, 0.35):
        yield [row(**vars(dataset)) for _ in draw.copies(0.3, 0.2)]


@table(most=700)
def clinical_trials(draw: Draw) -> Entities:
    """A trial in two registries that word it quite differently. The same drug has trials in other phases."""
    fake = faker(draw)
    sponsors = [(fake.last_name(), draw.one("Pharmaceuticals|Therapeutics|Biosciences")) for _ in range(22)]

    def american(trial: Thing) -> Row:
        return {
            "source": "us_registry",
            "public_title": f"A Study of {trial.drug} in {trial.group} With {trial.disease[0]}",
            "condition": trial.disease[0],
            "phase": f"Phase {trial.phase}",
            "sponsor": " ".join(trial.sponsor),
            "protocol_code": trial.protocol,
            "target_size": trial.size,
            "start": f"{trial.start:%B %Y}",
            "status": draw.one("Completed|Recruiting|Terminated"),
            "registry_no": draw.code("NCT0#######"),
        }

    def european(trial: Thing) -> Row:
        design = f"A {draw.one('12|24|52')}-week, randomised, double-blind, placebo-controlled, multicentre"
        aim = f"to evaluate the efficacy and safety of {trial.drug} in {trial.group}".lower()
        return {
            "source": "eu_registry",
            "public_title": f"{design} phase {'I' * trial.phase} trial {aim} with {draw.choice(trial.disease)}",
            "condition": draw.choice(trial.disease).lower(),
            "phase": "I" * trial.phase,
            "sponsor": f"{trial.sponsor[0]} {draw.one('GmbH|Europe B.V.|Ltd')}",
            "protocol_code": draw.maybe(0.55, trial.protocol.replace("-", draw.one("|-|_"))),
            "target_size": int(trial.size * draw.choice([1, 1, draw.uniform(0.9, 1.1)])),
            "start": draw.later(trial.start, -20, 90),
            "status": draw.one("Ongoing|Ended"),
            "registry_no": draw.code(f"{trial.start.year}-00####-##"),
        }

    for syllables in draw.mixed(list(product(*map(listed, _SYLLABLES)))):
        programme = Thing(drug="".join(syllables), sponsor=draw.choice(sponsors), disease=draw.choice(_DISEASES))
        stem = draw.code("???-###")
        for phase, group in draw.some(_STUDIES, 3, 3, 2):
            trial = but(programme, phase=phase, group=group, protocol=draw.code(f"{stem}-{phase}##"))
            trial.size, trial.start = draw.randint(20, 90) * phase**2, draw.day(2012, 11)
            if draw.fresh(trial.protocol):
                yield draw.some([american(trial), european(trial)], 1, 1)
