"""Generated stock lists and checklists, where each word of a name is in many other names."""

from itertools import product

from benchmarks.kinds.everyday.drawing import Draw, Entities, listed, paired, plain, table
from benchmarks.kinds.making import Row, spaced

_DRUGS = paired("""Paracetamol=500=650=1000|Ibuprofeno=200=400=600|Omeprazol=10=20=40|Amoxicilina=250=500=750|
    Atorvastatina=10=20=40=80|Simvastatina=10=20=40|Enalapril=5=10=20|Losartán=25=50=100|Metformina=500=850|
    Sertralina=50=100|Lorazepam=1=5|Diazepam=5=10|Amlodipino=5=10|Pantoprazol=20=40|Quetiapina=25=100=200|
    Pregabalina=25=75=150|Tramadol=50=100|Azitromicina=250=500|Furosemida=20=40|Bisoprolol=5=10|Citalopram=10=20|
    Escitalopram=10=20|Prednisona=5=10=30|Valsartán=80=160""")
_CAPSULES = listed("Omeprazol|Amoxicilina|Pregabalina|Tramadol")
_PART_WORDS = """Stainless Steel=SS|Zinc Plated=ZP|Bearing=Brg|Screw=Scr|Valve=Vlv|Countersunk=Csk|Socket=Skt|
    Nitrile=NBR"""
_SOLVENTS = paired("""Ethanol=Ethyl alcohol=EtOH|Methanol=Methyl alcohol=MeOH|2-Propanol=Isopropanol=Isopropyl alcohol|
    Dichloromethane=Methylene chloride=DCM|Dimethyl sulfoxide=DMSO|Tetrahydrofuran=THF|Acetone|Toluene|
    Acetonitrile=MeCN""")
_CATIONS = listed("Sodium|Potassium|Calcium|Magnesium|Ammonium|Lithium|Zinc|Barium|Copper(II)")
_ANIONS = listed("chloride|bromide|sulfate|nitrate|acetate|carbonate|hydroxide|iodide|phosphate")
_GROUPS = listed("Chloro|Bromo|Nitro|Methoxy|Fluoro")
_RINGS = listed("phenol|aniline|benzoic acid|benzaldehyde|pyridine")
_OLD_NAMES = "sulfate=sulphate|2-Chloro=o-Chloro|4-Nitro=p-Nitro|3-Bromo=m-Bromo|Sodium=Sod.|Potassium=Pot."
_PURITIES = "99%|ACS reagent|≥98%|for synthesis|extra pure|technical grade"
_GENERA = paired("""Carex=Cyperaceae|Quercus=Fagaceae|Salix=Salicaceae|Ranunculus=Ranunculaceae|Euphorbia=Euphorbiaceae|
    Viola=Violaceae|Allium=Amaryllidaceae|Silene=Caryophyllaceae|Trifolium=Fabaceae|Astragalus=Fabaceae|
    Senecio=Asteraceae|Centaurea=Asteraceae|Galium=Rubiaceae|Veronica=Plantaginaceae|Festuca=Poaceae|Poa=Poaceae|
    Rubus=Rosaceae|Potentilla=Rosaceae|Salvia=Lamiaceae|Juncus=Juncaceae|Geranium=Geraniaceae|Campanula=Campanulaceae|
    Saxifraga=Saxifragaceae|Rumex=Polygonaceae|Primula=Primulaceae|Gentiana=Gentianaceae""")
_EPITHETS = listed("""alpina|montana|vulgaris|palustris|sylvatica|arvensis|pratensis|maritima|officinalis|repens|glauca|
    hirsuta|lanceolata|angustifolia|latifolia|grandiflora|parviflora|minor|major|lutea|alba|rubra|nigra|orientalis|
    occidentalis|canadensis|japonica|sibirica|pumila|elata|gracilis|rupestris|nivalis|tomentosa|villosa|aquatica|
    arenaria|caespitosa|pyrenaica|hookeri|douglasii|nuttallii|wallichii|verna|odorata|spicata""")
_SPELLINGS = "douglasii=douglasi|nuttallii=nuttalli|wallichii=wallichi|sylvatica=silvatica|caespitosa=cespitosa"
_BOTANISTS = paired(
    "L.=Linnaeus|Mill.=Miller|DC.=de Candolle|Willd.=Willdenow|Lam.=Lamarck|Boiss.=Boissier|Hook.=Hooker"
)


@table(most=750)
def medicines(draw: Draw) -> Entities:
    """A pack in a Spanish hospital. Dose, count and maker all matter, and the maker is in either of two columns."""

    def row(drug: str, dose: str, maker: str, count: int) -> Row:
        form = draw.reworded("cápsulas" if drug in _CAPSULES else "comprimidos", "comprimidos=comp|cápsulas=caps", 0.6)
        inline, dose = draw.maybe(0.65, draw.reworded(maker, "Kern Pharma=Kern")), dose + draw.among(" mg", "mg")
        text = draw.among(
            f"{drug} {inline} {dose} {count} {form} {draw.maybe(0.5, 'EFG')}",
            f"{drug} {dose} {form} x{count} {inline and f'({inline})'}",
            f"{drug} {dose} {form} caja {count} uds {inline}",
        )
        text = draw.typo(text, 0.06)
        return {
            "Descripción": draw.maybe(0.5, plain(text).upper(), text),
            "Laboratorio": draw.maybe(0.3 if inline else 1, maker),
            "Almacén": draw.one("Farmacia central|Urgencias|Planta 2|UCI|Consultas"),
            "Existencias": draw.randint(0, 400),
        }

    for _ in draw.attempts:
        (drug, *doses), maker = draw.choice(_DRUGS), draw.one("Cinfa|Normon|Kern Pharma|Teva|Sandoz|Stada")
        pack = drug, draw.choice(doses), maker, draw.choice([20, 28, 56])
        if draw.fresh(*pack):
            yield [row(*pack) for _ in draw.copies(0.6)]


@table(most=900)
def spare_parts(draw: Draw) -> Entities:
    """A part in a plant's stores. Its type, size and material are shortened and come in any order."""

    def new() -> tuple[str, str, str]:
        thread = f"M{draw.one('4|5|6|8|10|12|16')}x{draw.one('10|16|20|25|30|40|50|80')}"
        screw = draw.one("Hex Bolt|Socket Cap Screw|Countersunk Screw|Set Screw")
        race = f"6{draw.choice('023')}{draw.randint(0, 12):02}-{draw.one('2RS|ZZ')}"
        fitting = draw.one("Ball Valve|Check Valve|Gate Valve|Pipe Elbow")
        parts = [
            (screw, thread, draw.one("Stainless Steel|Zinc Plated|Brass")),
            ("Ball Bearing", race, draw.one("SKF|FAG|NSK")),
            ("O-Ring", f"{draw.randint(5, 60)}x{draw.randint(2, 4)}", draw.one("Viton|Nitrile|EPDM")),
            (fitting, f"DN{draw.one('15|20|25|40|50|80')}", draw.one("Stainless Steel|Brass|PVC")),
        ]
        return draw.choices(parts, [2, 1, 1, 1])[0]

    def row(kind: str, size: str, material: str) -> Row:
        qualifier, _, noun = kind.rpartition(" ")
        kind = draw.maybe(0.5, kind, f"{noun}, {qualifier}" if qualifier else noun.replace("-", " "))
        size = size.replace("x", draw.among("x", " x ", "X")).replace("DN", draw.among("DN", "DN "))
        details = (size, material) if draw.chance(0.7) else (material, size)
        text = draw.reworded(spaced(kind, *details, gap=draw.among(" ", ", ", "; ")), _PART_WORDS, 0.4)
        return {
            "matl_no": draw.code("########"),
            "short_text": draw.recased(spaced(text, draw.maybe(0.2, draw.one("(spare)|- use up first"))), 0.7),
            "uom": draw.one("EA|EA|PC"),
            "plant": draw.one("P100|P200|P310"),
        }

    for _ in draw.attempts:
        if draw.fresh(part := new()):
            yield [row(*part) for _ in draw.copies(0.3)]


@table(most=520)
def chemicals(draw: Draw) -> Entities:
    """A substance, with a row for each bottle. Solvents go by unlike names, while isomers differ by a digit."""

    def bottles(names: list[str], numbered: float, sizes: str) -> list[Row]:
        number = draw.code(f"{draw.randint(60, 13999)}-##-#")
        return [
            {
                "Chemical": draw.typo(name, 0.08) + draw.maybe(0.5, f", {draw.one(_PURITIES)}"),
                "CAS #": draw.maybe(numbered, draw.among(number, number, number.replace("-", "")), draw.one("n/a||?")),
                "Supplier": draw.one("Sigma-Aldrich|Fisher|VWR|TCI|Alfa Aesar"),
                "Qty": draw.one(sizes),
                "Room": draw.code("B2#"),
                "Opened": draw.maybe(0.6, draw.day(2018, 6)),
            }
            for name in names
        ]

    for synonyms in _SOLVENTS:
        yield bottles(draw.choices(synonyms, k=draw.randint(9, 24)), 0.8, "500 mL|1 L|2.5 L")
    salts = [(f"{cation} ", anion) for cation, anion in product(_CATIONS, _ANIONS)]
    aromatics = [(f"{place}-{group}", ring) for place, group, ring in product("234", _GROUPS, _RINGS)]
    for halves in draw.mixed(salts + aromatics):
        count = draw.count(2, 3, 3, 2, 2, 1)
        names = ["".join(draw.reworded(half, _OLD_NAMES, 0.25) for half in halves) for _ in range(count)]
        yield bottles(names, 0.55, "25 g|100 g|500 g|1 kg")


@table(most=1900)
def plant_species(draw: Draw) -> Entities:
    """A species. Its genus and its epithet are each common, and its author is cited in three ways or not at all."""

    def row(genus: str, family: str, epithet: str, citations: list[str]) -> Row:
        epithet = draw.typo(draw.reworded(epithet, _SPELLINGS, 0.1))
        return {
            "scientificName": f"{draw.typo(genus, 0.04)} {epithet} {draw.choice(citations)}",
            "family": draw.maybe(0.75, family),
            "kingdom": "Plantae",
            "taxonRank": draw.one("species|SPECIES|sp."),
        }

    for (genus, family), epithet in draw.mixed(list(product(_GENERA, _EPITHETS))):
        short, author = draw.choice(_BOTANISTS)
        citations = ["", short, short, f"{author}, {draw.randint(1753, 1880)}", f"({short})"]
        yield [row(genus, family, epithet, citations) for _ in range(draw.count(5, 3, 2, 1))]
