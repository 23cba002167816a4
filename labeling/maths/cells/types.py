"""Each column's type, worked out from its values. The header only settles what the values leave open."""

import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from labeling.maths.arrays import Ints
from labeling.maths.cells.amounts import has_own_unit, read_amounts
from labeling.maths.cells.blanks import says_nothing
from labeling.maths.cells.companies import has_legal_form
from labeling.maths.cells.contacts import read_places
from labeling.maths.cells.dates import read_dates
from labeling.maths.cells.people import could_be_people, mostly_given_names
from labeling.maths.cells.text import folded, header_words, words

SAMPLE = 200
_MOST, _SOME = 0.7, 0.03
_HEADERS = {
    "person": r"(first|last|given|family|full|middle|sur|fore|maiden|nick|vor|nach|\b[fl]) ?name|^(first|last|given)$"
    r"|^(名|姓|성|ad|soyad\w*)$"
    r"|prenom|apellido|cognome|sobrenome|voornaam|achternaam|nazwisko|imie|фамилия|имя|фио|姓名|氏名|名前|성명|이름",
    "name": r"name|\bnom|naam|navn|namn|client|customer|patient|kunde|клиент|नाम|ชื่อ|اسم|שם|\bten\b",
    "title": r"tit[eor]?l|titre|titulo|descr|subject|text|body|product|item|название|标题",
    "remark": r"\b(notes?|notas|comment\w*|remar[kq]\w*|memo|bemerkung\w*|anmerkung\w*|notiz\w*|kommentar\w*"
    r"|observa[ct]\w+|comentario\w*|opmerking\w*|uwagi|примечани\w+|комментари\w+)\b|备[注考]|비고",
    "place": r"city|town|county|country|place|\bort\b|stadt|ville|ciudad|cidade|citta|город|城市",
    "brand": r"\b(brand|make|maker|manufacturer|marke|hersteller|marque|marca|merk|бренд)\b|品牌",
    "company": r"company|organi[sz]ation|employer|supplier|vendor|business|firma|empresa|societe|entreprise|azienda"
    r"|компания|организация|公司|会社|회사",
    "address": r"addr|street|adres|strasse|straat|\b(str|rue|calle|rua|via|ulica|улица|gata)\b"
    r"|direccion|endereco|indirizzo|адрес|地址|住所|주소",
    "phone": r"phone|mobil|\btel|\bfax|\bcell|телефон|电话|電話|手机|전화",
    "code": r"zip|post ?(al)? ?code|\bplz\b|code|sku|isbn|\bean\b|\bupc\b|\bid\b|\bssn\b",
    "number": r"price|amount|cost|total|salary|weight|length|duration|height|width|size|quantity|preis|prix|precio"
    r"|qty|stock|rating|score|\bcount\b",
    "birth": r"birth|\b(dob|born|bday)\b|geb(urt|oorte|oren)|naissance|nascimento|nacimiento|nascita"
    r"|рождения|出生|生年|생년",
    "angle": r"^(\w+ )?(lat|latitud\w*|lon|lng|long|longitud\w*|breite\w*|lange\w*grad|широта|долгота|纬度|经度)$",
    "ordinal": r"\bhouse|\b(flat|apt|apartment|suite|room|floor|episode|season|volume|edition|size)\b"
    r"|(street|unit) ?n[our]|hausn|huisn|civico|etage|\b(дом|кв|квартира)\b|^(nro?|unit|toev\w*)$",
    "variant": r"\b(size|colou?r|capacity|storage|memory|ram|strength|dos(e|age)|grade|variant|flavou?r|voltage|power"
    r"|diameter|sph(ere)?|cyl|gro(ss|ess)e|farbe|taille|couleur|talla|tamano|tamanho|cor|taglia|colore|maat|kleur"
    r"|rozmiar|kolor|размер|цвет)\b|颜色|尺[码寸]|容量|规格|さいす|^色$|색상",
    "age": r"^(age|alter|edad|idade|eta|leeftijd|wiek|yas|возраст|年[龄齢]|나이)\b",
}
_STREET = (
    r"\b(st|street|rd|road|ave?|avenue|blvd|boulevard|lane|ln|drive|dr|way|court|place|square|terrace|close|apt|suite"
    r"|flat|rue|chemin|calle|avenida|paseo|plaza|camino|via|viale|piazza|vicolo|strada|rua|travessa|praca|rodovia|ul"
    r"|ulica|aleja|sok|sokak|cad|mah|jalan|jl|ул|улица|пер|пр|вул|मार्ग|नगर)\b"
    r"|(strasse|str|weg|gasse|platz|allee|ring|straat|laan|gatan|vagen|vej|gata|katu)\b"
    r"|[路街号]|丁目|[市区町村郡]\D*\d+ \d|[로길] ?\d"
)
_NUMBER_FIRST = r"^\d{1,5} \pL{3,} \pL{3}"
_HOUSE_NUMBER = r"^\d+\pL? \pL{2}|[\pL\pM]{2} \d+(/\d+)?\pL?( \d+)?$"


def column_types(content: pl.DataFrame, told: Mapping[str, str] | None = None) -> dict[str, str]:
    return {cells.name: (told or {}).get(cells.name) or type_of(cells) for cells in content}


def type_of(cells: pl.Series) -> str:
    """The same in any order of the rows."""
    counted = cells.alias("value").value_counts().sort("value")
    return type_of_distinct(cells.name, counted["value"], counted["count"].to_numpy())


def type_of_distinct(name: str, values: pl.Series, rows: Ints) -> str:
    """From a column's distinct values, sorted, and how many rows have each."""
    # Neither one dummy in half of the rows nor a hundred stray values should decide.
    shares = np.cumsum(np.sqrt(rows))
    sample = np.searchsorted(shares, (np.arange(SAMPLE) + 0.5) * shares[-1] / SAMPLE) if len(rows) else []
    texts = folded(values.gather(sample).str.head(300))
    said = words(texts)
    texts, said = (each.filter(~says_nothing(said)) for each in (texts, said))
    if not len(texts):
        return "text"
    hints = hinted_by(name)
    if _share(texts, r"\S@\S+\.\w") > 0.5 and _share(texts, r"(\s.*){4}") < 0.5:
        return "email"
    if _share(texts, r"^(https?://|www\.)\S+$|^[\w.-]+\.(com|org|net|edu|gov|io|info|[a-z]{2})(/\S*)?$") > _MOST:
        return "url"
    return (_share(texts, r"\d") > _MOST and _type_with_digits(texts, hints)) or _type_of_words(said, hints)


def hinted_by(name: str) -> set[str]:
    """The types that a header points to."""
    header = header_words(name)
    return {kind for kind, pattern in _HEADERS.items() if re.search(pattern, header)}


def _type_with_digits(texts: pl.Series, hints: set[str]) -> str | None:
    one_angle = r"^[-+]?\d{1,3}[.,]\d+$" if "angle" in hints else r"^[-+]?[1-9]\d{0,2}\.\d{4,7}$"
    angles = r"\d\.\d{3}.*[,; ].*\d\.\d{3}|°" + ("" if "number" in hints else f"|{one_angle}")
    if _share(texts, angles) > _MOST and _found(read_places(texts)["latitude"]) > _MOST:
        return "coordinates"
    if _share(texts, r"^\D{0,6}(\d[^\d\pL]{0,3}){6}") > _MOST and "phone" in hints:
        return "phone"
    dates = read_dates(texts)
    # Two digits are a year only beside whole years, and a bare year only if most are of our time.
    sure = dates.filter((pl.col("year") >= 1700) | ((pl.col("day") > 0) & pl.col("year").is_not_null())).height
    is_bare = _share(texts, r"^\d+(\.\d+)?$") > _MOST and hints & {"code", "number"}
    if _found(dates["year"]) > _MOST and sure > 0.25 * len(texts) and not is_bare:
        return "date"
    grouped = (
        r"^(\+\d[\d\s()./-]{7,18}|\(?\d{2,5}\)?[\s./-]+\d{3,4}[\s./-]*\d{3,4}|0\d([ .]\d\d){4})( ?(x|ext\.?) ?\d+)?$"
    )
    # However they are grouped, long numbers of which some have a country or an area code are for dialling.
    dialled = _share(texts, r"^[+(]?(\d[\s()./-]{0,2}){9,15}((x|ext).*)?$") > _MOST and _share(texts, r"^\+|\(") > 0.1
    is_phone = dialled or _share(texts, grouped) > _MOST
    if is_phone and not hints & {"code", "number"} and _share(texts, r"^\+?\d+\.\d+$") < 0.5:
        return "phone"
    amounts = read_amounts(texts, any_unit=has_own_unit(texts))
    if _found(amounts["amount"]) > _MOST:
        whole = texts.filter(texts.str.contains(r"^\d{4,}$"))
        one_width = len(whole) and whole.str.len_bytes().unique_counts().max() > _MOST * len(texts)  # type: ignore[operator]
        has_units = (amounts["unit"].filter(amounts["amount"].is_not_null()) != "").sum() > _SOME * len(texts)
        is_code = (one_width and not has_units) or "code" in hints or _share(texts, r"^\d{11,}$") > 0.5
        return "code" if is_code and "number" not in hints else "number"
    is_short = _share(texts, r"^\S{1,40}$|^.{1,34}$") > _MOST
    return "code" if is_short and _share(texts, r"(^|\s)[\pL\pM]{3,}\.?(\s|$)|[\p{Han}\p{Hangul}]") < 0.3 else None


def _type_of_words(said: pl.Series, hints: set[str]) -> str:
    if _share(said, r"(\S+ ){12}") > 0.3:
        return "text"
    numbered = _share(said, r"\d")
    streets = _share(said, _STREET) > (0.15 if _share(said, _HOUSE_NUMBER) > _MOST else 0.3)
    if "address" in hints or (numbered > 0.5 and streets) or _share(said, rf"{_STREET}|{_NUMBER_FIRST}") > _MOST:
        return "address"
    if "person" in hints:
        return "person"
    if "company" in hints or has_legal_form(said).sum() > 0.15 * len(said):
        return "company"
    if hints & {"place", "brand"} or numbered > 0.2:
        return "text"
    if could_be_people(said).sum() > (0.15 if "name" in hints else 0.3) * len(said):
        return "person"
    return "person" if mostly_given_names(said.unique().to_list()) else "text"


def _share(texts: pl.Series, pattern: str) -> float:
    return int(texts.str.contains(pattern).sum()) / len(texts)


def _found(values: pl.Series) -> float:
    return values.count() / len(values)
