"""The words, names and addresses that several everyday tables draw on."""

from faker import Faker

from benchmarks.kinds.everyday.drawing import Draw, listed, paired

NATURE = """Oak|Maple|Cedar|Willow|River|Lake|Harbor|Summit|Meadow|Pine|Valley|Spring|Forest|Sunset|Granite|Aspen|Birch|
    Prairie|Canyon|Bay|Orchard|Laurel|Eagle|Falcon|Heron|Juniper"""
POP_ADJECTIVES = """Broken|Golden|Silent|Wild|Lonely|Electric|Midnight|Crimson|Hollow|Sweet|Burning|Frozen|Lost|Little|
    Endless|Neon|Paper|Velvet|Bitter|Blue|Restless|Secret|Distant|Heavy|Northern|Fading|Savage|Hidden|Iron|Crystal|Last|
    Ancient|Scarlet|Forgotten"""
POP_NOUNS = """Heart|River|Dream|Highway|Fire|Rain|Shadow|Summer|Angel|Mirror|Garden|Ocean|Thunder|Moon|City|Ghost|
    Train|Morning|Kingdom|Echo|Horizon|Storm|Wolf|Crown|Island|Promise|Desert|Signal|Lantern|Empire|Harvest|Frontier|
    Voyage|Tower|Dragon|Legacy"""
STORY_ADJECTIVES = """Last|Quiet|Red|Long|Invisible|Black|Second|Perfect|Dark|Burnt|Glass|American|Final|Cold|Bright|
    Missing|Crooked|White|Deep|Wicked|Empty|Distant|Little|Bitter"""
STORY_NOUNS = """Winter|Orchard|Stranger|Daughter|Bridge|Night|Silence|Harbour|Soldier|Letter|Mountain|Widow|Clock|
    Forest|Thief|Road|House|Sea|Witness|Sparrow|Border|Lighthouse|Debt|Season|Hunter|Map|Bride|Station|Inheritance|
    Flood|Painter|Valley"""
CITIES = paired("""Austin=TX|Dallas=TX|Houston=TX|Denver=CO|Boulder=CO|Portland=OR|Salem=OR|Seattle=WA|Tacoma=WA|
    Chicago=IL|Peoria=IL|Columbus=OH|Dayton=OH|Toledo=OH|Madison=WI|Atlanta=GA|Savannah=GA|Tampa=FL|Orlando=FL|
    Boston=MA|Albany=NY|Buffalo=NY|Phoenix=AZ|Tucson=AZ|Fresno=CA|San Diego=CA|Oakland=CA|Raleigh=NC|Nashville=TN|
    Omaha=NE""")
NICKNAMES = """Michael=Mike|Robert=Bob|William=Bill|James=Jim|Jennifer=Jen|Elizabeth=Liz|Christopher=Chris|Matthew=Matt|
    David=Dave|Joseph=Joe|Thomas=Tom|Daniel=Dan|Kimberly=Kim|Anthony=Tony|Richard=Rick|Jessica=Jess|Andrew=Andy|
    Steven=Steve|Rebecca=Becky|Patricia=Pat|Joshua=Josh|Nicholas=Nick"""
POSTAL = """Street=St|Avenue=Ave|Road=Rd|Drive=Dr|Boulevard=Blvd|Lane=Ln|Parkway=Pkwy|Court=Ct|North=N|South=S|East=E|
    West=W"""
_PHONES = listed("({}) {}-{}|{}-{}-{}|{}{}{}|+1 {} {} {}")


def full_name(fake: Faker) -> str:
    return f"{fake.first_name()} {fake.last_name()}"


def pop_title(draw: Draw) -> str:
    return f"{draw.one(POP_ADJECTIVES)} {draw.one(POP_NOUNS)}"


def street_address(draw: Draw, fake: Faker) -> str:
    name = draw.among(fake.last_name(), draw.one(NATURE), draw.one("Main|Park|Church|Market|High"))
    return f"{draw.randint(1, 4999)} {name} {draw.one('Street|Avenue|Road|Drive|Boulevard|Lane')}"


def phone(draw: Draw) -> str:
    return draw.code(f"{draw.randint(201, 989)}#######")


def dialled(draw: Draw, number: str) -> str:
    return draw.choice(_PHONES).format(number[:3], number[3:6], number[6:])
