"""Cells that say "no value" in so many words. Dummies that look like real values are found by how they are used."""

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
_NO_VALUE = words(folded(pl.Series(_SAID.split(",")))).implode()


def says_nothing(texts: pl.Series) -> pl.Series:
    """Of texts that are `words`."""
    return texts.is_in(_NO_VALUE) | ~texts.str.contains(r"[\pL\d\p{Sc}]") | texts.str.contains(r"^x{3,}( x+)*$")
