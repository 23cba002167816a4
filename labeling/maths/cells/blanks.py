"""Cells that say "no value" in so many words. Dummies that look like real values are found by how they are used."""

from functools import cache

import polars as pl

from labeling.maths.cells.text import folded, words

_SAID = """
    n/a, #n/a, n.a., nan, nil, none, null, (null), undefined, unknown, unk, missing, blank, empty, tbd, tba, n/k, n/d,
    not available, not applicable, not known, not given, not provided, not specified, unspecified, no name, no data,
    unnamed, anonymous, name unknown, unknown unknown, fnu, lnu, fnu lnu, #value!, #ref!,
    unbekannt, keine angabe, k.a., inconnu, inconnue, non renseigné, néant, desconocido, desconocida, sin datos,
    sin nombre, no aplica, desconhecido, não informado, sconosciuto, non disponibile, onbekend, n.v.t., okänd, ukjent,
    ukendt, tuntematon, nieznany, brak danych, neznámý, ismeretlen, necunoscut, bilinmiyor, tidak diketahui, không rõ,
    неизвестно, неизвестный, нет данных, не указано, н/д, невідомо, άγνωστο, غير معروف, مجهول, نامشخص, לא ידוע,
    अज्ञात, ไม่ทราบ, ไม่ระบุ, 未知, 不详, 不詳, 不明, 无, 無, 暂无, なし, 미상, 없음, 알 수 없음
"""


def says_nothing(texts: pl.Series) -> pl.Series:
    """Of texts that are `words`."""
    phrases = _phrases(bool((texts.str.len_bytes() != texts.str.len_chars()).any()))
    return texts.is_in(phrases) | ~texts.str.contains(r"[\pL\d\p{Sc}]") | texts.str.contains(r"^x{3,}( x+)*$")


@cache
def _phrases(any_script: bool) -> list[str]:
    """Those in other scripts take longer to fold, and most tables have no need of them."""
    phrases = pl.Series(_SAID.split(","))
    return words(folded(phrases.filter(phrases.str.contains("[a-z]") | any_script))).to_list()
