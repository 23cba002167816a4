"""What is known of given names and titles."""

from functools import cache
from itertools import combinations

import polars as pl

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
_OTHER_GIVEN = """
    محمد محمود احمد حامد حميد علي علاء حسن حسين محسن سعد سعيد سعود سالم سليم سلمان سليمان صالح صلاح جمال جميل كمال كامل
    خالد خليل وليد عمر عامر عمار امير ناصر نصر كريم اكرم فاطمه мария марина дарья ирина арина алина галина елена олег
    ольга иван игорь егор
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
    ("h|e$", ""),
    ("eri", "ri"),
    ("ey$|ie$|y", "i"),
    *((c + c, c) for c in "flnrst"),
)


def could_be_people(names: pl.Series) -> pl.Series:
    """Of texts that are `words`: whether each is short, and has a word that is mostly a person's name."""
    parts = names.str.split(" ")
    known = parts.list.eval(pl.element().is_in([*given_names(), *_COMMON.split()])).list.any()
    return (known | names.str.contains(_SURNAMED)) & (parts.list.len() <= 5)


def sounds(names: pl.Series) -> pl.Series:
    """The same for spellings of one English name, such as Stephen and Steven."""
    for spelt, said in _SOUNDS:
        names = names.str.replace_all(spelt, said)
    return names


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
    return frozenset(name for pair in nicknames() for name in pair if len(name) > 2) | frozenset(_OTHER_GIVEN.split())
