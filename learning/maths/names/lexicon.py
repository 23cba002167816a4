"""What a reader of names knows without being taught. These lists are model-written."""

from labeling.maths.cells.people import NAME_FAMILIES


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _words("al el ul il ad ud ed ar ur er as us es ash ush az uz ez at an the ال آل")

TITLES = _words("""
    mr mrs ms miss monsieur madame herr frau senor senora lord lady
    sir dame dr doctor prof professor eng engineer hon rev president minister esq phd
    gen general col colonel maj major capt captain lt lieutenant brig brigadier commander admiral sgt
    haji hajji haj hajj hadji hadj alhaj alhaji sheikh shaikh shaykh sheik shaik shaykha cheikh mullah mulla
    maulvi maulavi mawlawi maulawi molvi moulavi mawlana maulana qari mufti imam ayatollah ustad ustadh ustaz
    sayyid sayyed seyed seyyed syed sayed hafiz
    الدكتور دكتور الشيخ شيخ الحاج حاج حاجي ملا الملا مولوي مولانا قاري السيد سيد اللواء العميد العقيد
""")

SUFFIXES = _words("jr sr ii iii iv esq phd md")

GENERATION = {"sr": 1, "senior": 1, "snr": 1, "jr": 2, "junior": 2, "jnr": 2, "filho": 2, "ii": 2, "2nd": 2}
GENERATION |= {"iii": 3, "3rd": 3, "neto": 3, "iv": 4, "4th": 4, "vi": 6, "vii": 7, "viii": 8}

EAST_ASIAN_SURNAMES = _words("""
    wang li zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo he lin gao luo zheng liang xie song tang han
    feng deng cao peng zeng xiao tian dong pan yuan cai jiang yu du ye cheng wei su lu ding ren yao shen zhong cui tan
    fan liao shi jin jia xia fu fang zou xiong bai meng qin qiu hou yin xue yan duan lei tao mao hao gu gong shao
    wan qian dai xi qi hsu hsieh hsiao hsueh tsai kuo chou chao chiu chiang chang chan wong cheung leung lau lam ho chow
    kim gim lee yi ri rhee park pak bak choi choe jung jeong jong chung chong kang cho jo yoon yun jang lim im rim yim
    oh seo suh shin sin kwon hwang ahn yoo ryu jeon chun hong ko moon mun bae baek paek heo nam noh ro
""")

PARTICLES = _words("""
    bin ben ibn bint binti ould wuld abu abou abo umm abd de del della da das do dos di du la las le los y e
    vande vanden vander vonder dela delas delos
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

_FAMILIES = f"{NAME_FAMILIES}; kim gim; park bak pak; choi choe; jong jeong jung; un eun"
USUAL_FORM = {name: names[0] for names in map(str.split, _FAMILIES.split(";")) for name in names[1:]}
"""Short forms and national forms that spelling alone would not connect."""

LOOK_ALIKES = _words("""
    muhammad mahmud ahmad hamid muhannad hasan husayn ihsan muhsin said saad saud asad salim salman sulayman
    salih salah jamal kamal jamil khalid khalil walid umar amir ammar nasir nazir nasr mansur karim akram
    rahim rahman ibrahim yusuf yunus yasir yasin hamza hamdan adil adnan tahir zahir talib tariq arif
    mario maria marco martin martinez fernando fernandez hernandez alberto roberto gilberto humberto
    daniel daniela gabriel gabriela oleg olga michael michaela john jane
""")
"""Different names that are spelt almost alike, such as those made from one Arabic root."""

KUNYAS = _words("abu abou abo umm أبو ابو أم")
"""These begin an Arabic byname, "father of ...", which need share no word with its bearer's name."""

ARABIC_MARKS = KUNYAS | _words("al el bin ben ibn ali umar omar")
