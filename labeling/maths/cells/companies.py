"""The legal forms of companies, which say little about which company is meant."""

from functools import cache

import polars as pl

from labeling.maths.cells.text import folded, words

# cleanco lists the short forms. These are the ones written out, and those of other scripts.
_LONG_FORMS = """
    limited liability company, limited liability partnership, limited partnership, public limited company,
    private limited, proprietary limited, joint stock company, open joint stock company, closed joint stock company,
    public joint stock company, jsc, ojsc, cjsc, pjsc, pty, pvt, se, cie, fze, fzco, fzc, tbk, berhad, sendirian berhad,
    gesellschaft mit beschränkter haftung, aktiengesellschaft, kommanditgesellschaft, mbh, ug, société anonyme,
    société à responsabilité limitée, société par actions simplifiée, sociedad anónima, sociedad limitada,
    sociedad de responsabilidad limitada, sociedad anónima de capital variable, sociedade anônima, limitada,
    società per azioni, società a responsabilità limitata, besloten vennootschap, naamloze vennootschap, aktiebolag,
    aksjeselskap, aktieselskab, osakeyhtiö, spółka akcyjna, spółka z ograniczoną odpowiedzialnością, anonim şirketi,
    limited şirketi, ltd şti, kabushiki kaisha, общество с ограниченной ответственностью, акционерное общество,
    открытое акционерное общество, закрытое акционерное общество, публичное акционерное общество, ао, зао, ип, тов,
    товариство з обмеженою відповідальністю, ذ.م.م, ش.م.ع, ش.م.ل, شركة, مؤسسة, المحدودة,
    בע"מ, บริษัท, จำกัด
"""
_FIRST = "ooo oao zao pao jsc ojsc cjsc pjsc llc pt uab sia tov the"
"""Short Latin forms that may also stand before the name."""
_UNSPACED = "股份有限公司|有限责任公司|有限責任公司|有限公司|公司"
_UNSPACED += "|株式会社|有限会社|合同会社|주식회사|유한회사|^[株有同주유] | [株有同주유]$"


def without_legal_form(names: pl.Series) -> pl.Series:
    """Of names that are `words`. A name that is nothing but a legal form stays."""
    first, last = _patterns()
    core = names.str.replace_all(f"{_UNSPACED}| (?:and|und|et)\\b", "").str.replace(last, "").str.replace(first, "")
    core = core.str.strip_chars()
    return core.zip_with(core != "", names)


def has_legal_form(names: pl.Series) -> pl.Series:
    first, last = _patterns()
    # After a number, kg is a weight.
    names = names.str.replace(r"\d \pL{1,2}$", "0")
    return names.str.contains(f"{_UNSPACED}|{last}") | names.str.replace("^the ", "").str.contains(first)


@cache
def _patterns() -> tuple[str, str]:
    from cleanco.termdata import terms_by_country, terms_by_type

    short = {term for terms in (*terms_by_type.values(), *terms_by_country.values()) for term in terms}
    long, forms = (words(folded(pl.Series(terms))).to_list() for terms in (_LONG_FORMS.split(","), sorted(short)))
    first = [*_FIRST.split(), *(form for form in (*long, *forms) if not form.isascii() or len(form) > 14)]
    # With or without its full stops, as in S.A. and SA.
    last = {spelt for form in (*long, *forms) for spelt in (form, form.replace(" ", ""))}
    return f"^(?:{_any_of(set(first))}) ", f"(?: (?:{_any_of(last)}))+$"


def _any_of(forms: set[str]) -> str:
    return "|".join(sorted(filter(None, forms), key=lambda form: (-len(form), form)))
