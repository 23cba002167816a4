import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.errors import InputError
from learning.maths.names import MATCHERS, alignment, likeliest_candidates, score_names, search

SAME = [
    ("Mawlawi Jalaluddin Haqqani", "Jalal Ud Din Haqqani"),
    ("Abdulrahman Yasin", "Abd ar-Rahman Yassine"),
    ("Abdullah Omar", "Abd Allah Umar"),
    ("Gamal Abdel Nasser", "Jamal Abd al-Nasir"),
    ("Naguib Mahfouz", "نجيب محفوظ"),
    ("Abdelaziz Mansour", "عَبْدُ العزيز منصور"),
    ("Пётр Ильич Чайковский", "Pyotr Tchaikovsky"),
    ("Юрий Гагарин", "Iouri Gagarine"),
    ("Smith, John", "Dr. John Smith"),
    ("Mahfouz Naguib", "Naguib Mahfouz"),
    ("C. Darwin", "Charles Darwin"),
    ("Bill Evans", "William Evans"),
    ("José Martí", "JOSE MARTI"),
    ("老舍", "Lao She"),
    ("張偉", "张伟"),
    ("Ted Marsh", "Theodore Marsh"),
    ("Hsiao Ming Hsu", "Xiaoming Xu"),
    ("Jeong Ho Park", "Pak Chong-ho"),
    ("Katie Lee", "Katy Lee"),
    ("Kathryn Holt", "Catherine Holt"),
    ("Otto Brandt Jr.", "Otto Brandt II"),
    ("Mrs Ada Quill", "Ms Ada Quill"),
    ("Jan van der Berg", "Jan Vanderberg"),
    ("Ana de la Cruz", "Ana Cruz"),
    ("Ivan Tkachenka", "Ivan Tkachenko"),
]
DIFFERENT = [
    ("Joan Marsh", "John Marsh"),
    ("Muhammad Ali", "Mahmud Ali"),
    ("Michelle Obama", "Barack Obama"),
    ("K. Smith", "John Smith"),
    ("Sheikh Ahmad Al-Masri", "Sheikh Yusuf Al-Libi"),
    ("Abd al-Rahman", "Abd al-Aziz"),
    ("Naguib Mahfouz", "طه حسين"),
    ("Agent 1234", "Agent 1235"),
]
CONTRADICTING = [
    ("Alexander Holt", "Alexandra Holt"),
    ("Sr. Juan Vidal", "Sra. Juan Vidal"),
    ("Otto Brandt III", "Otto Brandt IV"),
    ("Otto Karl Brandt, Junior", "Otto Karl Brandt Sr"),
    ("Herr Otto Brandt", "Frau Otto Brandt"),
    ("Paul Anton Brandt", "Paula Anton Brandt"),
    ("Sasha Petrov", "Sasha Petrova"),
    ("Otto K. Brandt", "Otto M. Brandt"),
    ("Wang Jin", "Wang Jing"),
    ("Chen Xiaomin", "Chen Xiaoming"),
    ("Park Ji-sun", "Park Ji-sung"),
    ("Otto Brandt I", "Otto Brandt II"),
    ("Nguyễn Văn Hùng", "Nguyễn Văn Hưng"),
    ("李明", "李明华"),
    ("이수진", "이진수"),
    ("周琳", "周林"),
    ("김민준", "김민중"),
    ("कमला वर्मा", "कोमला वर्मा"),
    ("สมชาย ใจดี", "สมช่าย ใจดี"),
]


@pytest.mark.parametrize(("one", "other"), CONTRADICTING)
def test_a_small_difference_can_tell_two_people_apart(one, other):
    assert 0.15 < score_names([one], [other])[0] < 0.6


def test_words_for_no_name_match_nothing():
    said = ["Unknown", "n/a", "UNBEKANNT", "不詳", "xxx"]
    assert not score_names(said, said).any()


def test_among_unlike_names_a_byname_is_the_likelier_alias():
    byname, stranger = score_names(["Khalid Yusuf Hamdan"] * 2, ["Abu Tariq", "Walter Edgar Quill"])
    assert 0.5 > byname > stranger


@pytest.mark.parametrize(("one", "other"), SAME)
def test_auto_knows_spellings_scripts_order_initials_and_titles(one, other):
    assert score_names([one], [other])[0] > 0.75


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_auto_is_not_fooled_by_what_different_people_share(one, other):
    assert score_names([one], [other])[0] < 0.5


@pytest.mark.parametrize("matcher", MATCHERS)
def test_a_pairs_score_does_not_depend_on_the_other_pairs_or_on_its_side(matcher, monkeypatch):
    monkeypatch.setattr(alignment, "BATCH_PIECE_PAIRS", 50)
    queries, candidates = zip(*SAME, *DIFFERENT, strict=True)
    alone = [score_names([other], [one], matcher)[0] for one, other in SAME + DIFFERENT]
    assert score_names(queries, candidates, matcher) == pytest.approx(alone, abs=1e-6)


@pytest.mark.parametrize("matcher", MATCHERS)
def test_equal_names_score_one_and_blank_never_matches_blank(matcher):
    assert score_names(["Ali Hassan", "", None, "?"], ["ali hassan", "", "Ali", "?"], matcher).tolist() == [1, 0, 0, 0]
    assert score_names([""], [""], matcher).tolist() == [0]
    assert score_names([], [], matcher).tolist() == []


def test_the_plain_measures_give_their_textbook_values():
    assert score_names(["kitten"], ["sitting"], "levenshtein")[0] == pytest.approx(4 / 7)
    assert score_names(["Martha"], ["Marhta"], "jaro-winkler")[0] == pytest.approx(0.9611, abs=1e-4)
    assert score_names(["Smith John"], ["John Smith"], "token")[0] == 1
    assert score_names(["Filip Smyth"], ["Smith Philip"], "phonetic")[0] == 1


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text() | st.text("abdul ,.'ءالعبدهи1"), st.text("abdul ,.'ءالعبدهи1"))
def test_any_text_scores_between_zero_and_one(one, other):
    for matcher in MATCHERS:
        assert 0 <= score_names([one * 40], [other], matcher)[0] <= 1


def test_an_unknown_matcher_and_uneven_lists_are_refused():
    with pytest.raises(InputError, match="Choose from auto"):
        score_names(["a"], ["b"], "soundex")
    with pytest.raises(InputError, match="2 queries for 1 candidates"):
        score_names(["a", "b"], ["c"])


@pytest.mark.parametrize("all_pairs", [0, 10**6])
def test_search_finds_each_variant_among_many_names(all_pairs, monkeypatch):
    monkeypatch.setattr(search, "ALL_PAIRS", all_pairs)
    syllables = np.random.default_rng(0).choice(["ma", "li", "har", "ab", "dun", "sa", "ko", "ya", "ri"], (1000, 5))
    names = [other for _, other in SAME] + ["{}{}{} {}{}".format(*row) for row in syllables] + [""]
    found = likeliest_candidates([one for one, _ in SAME], names, 3)
    assert found.group_by("query").len()["len"].max() == 3
    best = found.unique("query", keep="first", maintain_order=True)["name"]
    assert [names[at] for at in best] == ["Naguib Mahfouz" if "Naguib" in one else other for one, other in SAME]


def test_search_in_empty_lists_finds_nothing():
    assert likeliest_candidates(["Ali"], [], 5).is_empty()
    assert likeliest_candidates([], ["Ali"], 5).is_empty()
