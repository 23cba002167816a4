"""What a reader of names knows without being taught. These lists are model-written."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("al el ul il ad ud ed ar ur er as us es ash ush az uz ez at an the ال آل")

TITLES = _words("""
    mr mrs ms miss sir dame dr doctor prof professor eng engineer hon rev president minister jr sr esq phd
    gen general col colonel maj major capt captain lt lieutenant brig brigadier commander admiral sgt
    haji hajji haj hajj hadji hadj alhaj alhaji sheikh shaikh shaykh sheik shaik shaykha cheikh mullah mulla
    maulvi maulavi mawlawi maulawi molvi moulavi mawlana maulana qari mufti imam ayatollah ustad ustadh ustaz
    sayyid sayyed seyed seyyed syed sayed hafiz
    الدكتور دكتور الشيخ شيخ الحاج حاج حاجي ملا الملا مولوي مولانا قاري السيد سيد اللواء العميد العقيد
""")

PARTICLES = _words("""
    bin ben ibn bint binti ould wuld abu abou abo umm abd de del della da das do dos di du la las le los y e
    van von der den ter bey oglu ogly kyzy بن ابن بنت ولد أبو ابو أم عبد
""")

COMMON = _words("""
    muhammad ahmad ali hasan abdallah ibrahim mahmud khalid umar said salih yusuf mustafa rahman aziz karim
    hamid salim abbas ismail jamal amir nasir rashid din allah khan shah reza mehdi jafar qasim sulayman
    jose juan luis carlos maria jesus antonio manuel francisco jorge miguel pedro garcia rodriguez martinez
    hernandez lopez gonzalez perez sanchez ramirez john james robert michael david william mary paul peter
    aleksandr sergey vladimir andrey aleksey dmitriy nikolay ivan mikhail igor yuriy viktor
    aleksandrovich sergeyevich vladimirovich nikolayevich ivanovich viktorovich mikhaylovich
    kim lee park wang zhang chen liu singh kumar nguyen
""")

_FAMILIES = """
    muhammad mohd md mhd muhd mehmet mehmed magomed mamadou mahamat; aleksandr sasha alex sandro;
    william bill billy; robert bob bobby; richard dick rick; james jim jimmy; john jack johnny;
    joseph joe; michael mike mikhail misha; anthony tony; edward ted eddie; elizabeth liz beth betty;
    margaret peggy maggie; katherine kate katya yekaterina; thomas tom tommy; charles chuck charlie;
    dmitriy dima dmytro; vladimir volodya vova volodymyr; nikolay kolya mykola; ivan vanya;
    francisco paco pancho; jose pepe; steven steve stephen; andrew andy; david dave
"""
USUAL_FORM = {name: names[0] for names in map(str.split, _FAMILIES.split(";")) for name in names[1:]}
"""Short forms and national forms that spelling alone would not connect."""
