"""What is known of given names and titles."""

import re
from collections import Counter
from functools import cache, lru_cache
from importlib import import_module
from itertools import combinations
from pkgutil import iter_modules

import polars as pl
from rapidfuzz.distance import OSA

from labeling.maths.cells.text import folded

MALE = ("mr", "mister", "sir", "lord", "herr", "monsieur", "senor", "signor", "dhr", "bay", "shri")
FEMALE = (
    *("mrs", "ms", "miss", "dame", "lady", "frau", "madame", "mme", "mlle", "senora", "sra", "srta", "signora"),
    *("mevr", "bayan", "smt"),
)
GENERATIONS = ("jr", "sr", "filho", "neto", "fils", "pere", "v", "vi")
HONOURS = (*MALE, *FEMALE, "dr", "doctor", "prof", "professor", "rev", "md", "phd", "esq")
NAME_FAMILIES = """
    muhammad mohammed mohamed mohammad mohd md mhd muhd mehmet mehmed magomed mamadou mahamat;
    aleksandr alexander sasha alex sandro;
    william bill billy; robert bob bobby; richard dick rick; james jim jimmy; john jack johnny;
    joseph joe; michael mike mikhail misha; anthony tony; edward ted eddie; elizabeth liz beth betty;
    margaret peggy maggie; katherine kate katya yekaterina; thomas tom tommy; charles chuck charlie;
    dmitriy dima dmytro; vladimir volodya vova volodymyr; nikolay kolya mykola; ivan vanya;
    francisco paco pancho; jose pepe; steven steve stephen; andrew andy; david dave;
    jeffrey geoffrey jeff geoff; sean shawn shaun
"""
"""Model-written: the forms of one name, the usual one first."""
# Model-written: common names beyond the English ones, and how the surnames of some languages begin or end.
_COMMON = """
    jose juan luis carlos jesus javier miguel
    pedro ana carmen garcia rodriguez martinez hernandez lopez gonzalez perez sanchez joao silva santos oliveira souza
    pereira pierre michel jacques philippe francoise sylvie hans klaus jurgen wolfgang uwe sabine ursula muller schmidt
    giuseppe giovanni francesco marco luigi paolo giulia rossi piotr krzysztof andrzej tomasz pawel katarzyna lars erik
    anders mehmet mustafa ahmet ayse fatma yilmaz ali ahmed ahmad mohamed mohammed muhammad hassan khan kumar singh
    sharma patel devi nguyen nguyễn trần lê phạm thị văn wang li zhang liu chen yang kim lee sato suzuki tanaka
    عبد بن कुमार सिंह शर्मा देवी वर्मा गुप्ता यादव जोशी पटेल
"""
_SURNAMED = (
    r"\b\pL{2,}(?:[оеё]ва?|ина?|[оеь]вич|[ое]вна|енко|ск(?:ии|ая)|ski|ska|wicz|czyk|sson|sen|ović|ovic|oglu|escu)\b"
    r"|^[王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许韩冯邓曹彭曾] ?\p{Han}{1,2}$"
    r"|^[김이박최정강조윤장임한오서신권황안송] ?\p{Hangul}{2}$"
    r"|^(?:[佐伊加斋后近]藤|铃木|高桥|田中|渡[边辺]|山[本田口]|中村|小林|吉田|松本|井上|木村) ?\S{1,3}$|^(?:นาย|นาง)"
)
_SOUNDS = (
    ("ph|v", "f"),
    ("ck|c|q", "k"),
    ("z", "s"),
    ("ь", "и"),
    ("h", ""),
    ("[ae]y$|ie$|y", "i"),
    ("e$", ""),
    ("ew|u", "o"),
    ("e[aei]", "i"),
    ("ai", "a"),
    (r"(.)\1", r"\1"),
    # Of the vowels only the first and the last are heard clearly.
    (r"(?<=[aeio])([^aeio].*)(?=.$)", lambda found: re.sub("[aeio]", "", found[1])),
)
_MOSTLY = 3


def could_be_people(names: pl.Series) -> pl.Series:
    """Of texts that are `words`: whether each is short, and has a word that is mostly a person's name."""
    parts = names.str.split(" ")
    known = parts.list.eval(pl.element().is_in([*given_names(), *_COMMON.split()])).list.any()
    if names.str.contains(r"[\pL--\p{Latin}]").any():
        known |= pl.Series([any(not word.isascii() and word in sexes() for word in each) for each in parts.to_list()])
    return (known | names.str.contains(_SURNAMED)) & (parts.list.len() <= 5)


def mostly_given_names(names: list[str]) -> bool:
    """Whether most of these distinct texts begin or end with a given name, in whatever language.

    Many a word is a name somewhere. So there must be many, and they must not end alike, as cafés and fairs do.
    """
    short = [parts for name in names if len(parts := name.split()) <= 4]
    if len(short) < 15 or max(Counter(parts[-1] for parts in short).values()) > 0.12 * len(short):
        return False
    return sum(parts[0] in sexes() or parts[-1] in sexes() for parts in short) > 0.7 * len(names)


@lru_cache(maxsize=1 << 16)
def is_one_name(first: str, second: str) -> bool | None:
    """Whether two words are forms of one given name, or two names. None where only their spelling can tell."""
    edits, known = OSA.distance(first, second), first in sexes() and second in sexes()
    is_form = not name_forms().isdisjoint({(first, second), (second, first)})
    if known and sexes()[first] * sexes()[second] < 0 and (first[-1], sorted(first)) != (second[-1], sorted(second)):
        # Chris may be Christina, but Louis is not Louise.
        return is_form and edits > 2
    if is_form or (known and _sound(first) == _sound(second)):
        return True
    # Among so many names in Latin letters, one dropped or swapped often makes another. One changed seldom does.
    is_dropped = len(first) != len(second) and first[0] == second[0]
    is_slip = edits == 1 and first.isascii() and (is_dropped or sorted(first) == sorted(second))
    return False if known and not is_slip and not max(first, second).startswith(min(first, second)) else None


def _sound(name: str) -> str:
    """The same for spellings of one name, such as Stephen and Steven."""
    for spelt, said in _SOUNDS:
        name = re.sub(spelt, said, name)
    return name


@cache
def sexes() -> dict[str, int]:
    """The given names of some eighty countries: 1 for a man's, -1 for a woman's, and 0 for one that both have."""
    from faker.providers import person

    lists = [import_module(f"{person.__name__}.{each.name}").Provider for each in iter_modules(person.__path__)]
    men, women = (
        Counter(
            folded(
                pl.Series(
                    [name for each in lists for name in getattr(each, kind, ()) if len(name.encode()) > 2 and name[1:]]
                )
            )
        )
        for kind in ("first_names_male", "first_names_female")
    )
    names = {*men, *women, *given_names()}
    return {name: (men[name] > _MOSTLY * women[name]) - (women[name] > _MOSTLY * men[name]) for name in names}


@cache
def nicknames() -> frozenset[tuple[str, str]]:
    """Each English name with each of its short forms."""
    from nicknames import name_triplets

    return frozenset((name, short) for name, relation, short in name_triplets() if relation == "has_nickname")


@cache
def name_forms() -> frozenset[tuple[str, str]]:
    """Pairs of names that one person may go by."""
    return nicknames() | {pair for family in NAME_FAMILIES.split(";") for pair in combinations(family.split(), 2)}


@cache
def given_names() -> frozenset[str]:
    """The English ones, with their short forms."""
    return frozenset(name for pair in nicknames() for name in pair if len(name) > 2)
