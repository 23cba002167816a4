"""Generated songs, films and books, beside their other versions, sequels and editions."""

import re
from types import SimpleNamespace as Thing

from faker import Faker
from stdnum import ean, isbn

from benchmarks.kinds.everyday.drawing import Draw, Entities, but, named, paired, table
from benchmarks.kinds.everyday.words import (
    POP_NOUNS,
    STORY_ADJECTIVES,
    STORY_NOUNS,
    full_name,
    pop_title,
)
from benchmarks.kinds.making import Row, faker, spaced

_LYRICS = "Don't Leave the|Waiting for the|Back to the|You're My|Dancing in the"
_PUBLISHERS = paired("""Penguin Books=Penguin=London|Oxford University Press=OUP=Oxford|Faber and Faber=Faber=London|
    McGraw-Hill Education=McGraw Hill=New York|John Wiley & Sons=Wiley=Hoboken|
    HarperCollins Publishers=Harper Collins=New York""")
_COURSES = "economics|organic chemistry|statistics|psychology|marketing|geology|nursing|linguistics"
_EDITIONS = "", "2nd ed.|Second edition|2e", "3rd ed.|Third edition|3e"


def _story(draw: Draw, fake: Faker) -> str:
    quality, thing = draw.one(STORY_ADJECTIVES), draw.one(STORY_NOUNS)
    return draw.among(
        f"The {quality} {thing}",
        f"The {thing} and the {draw.one(STORY_NOUNS)}",
        f"{quality} {thing}",
        f"{fake.first_name()}'s {thing}",
        f"A {thing} in {draw.one('Paris|Berlin|June|Cairo|Autumn|Texas|Naples')}",
    )


@table()
def songs(draw: Draw) -> Entities:
    """A recording in a music library. Live versions and covers are others, and some rows hold only a file name."""
    fake = faker(draw)
    artists = [draw.among(full_name(fake), f"The {pop_title(draw)}s") for _ in range(150)]
    albums = {artist: [(pop_title(draw), draw.randint(1975, 2023)) for _ in range(2)] for artist in artists}

    def new() -> Thing:
        artist, noun, stock = draw.skewed(artists), draw.one(POP_NOUNS), draw.one("Intro|Home|Stay|Hold On|Tonight")
        titles = pop_title(draw), f"{noun} of the {draw.one(POP_NOUNS)}", f"{draw.one(_LYRICS)} {noun}", stock
        album, year = draw.choice(albums[artist])
        song = Thing(artist=artist, title=draw.choice(titles), version="", album=album, year=year)
        return but(song, seconds=draw.randint(130, 380), track=draw.randint(1, 13))

    def relative(song: Thing) -> Thing:
        if draw.chance(0.5):
            return but(new(), title=song.title)
        song = but(song, version=draw.one("Live|Acoustic|Club Remix"), album=draw.one("Rarities|B-Sides|On Tour"))
        return but(song, year=song.year + 2, seconds=song.seconds + draw.randint(25, 120), track=draw.randint(1, 13))

    def row(song: Thing) -> Row:
        title = spaced(song.title, song.version and draw.one("({})|- {}|[{}]").format(song.version))
        artist, album = song.artist, draw.maybe(0.8, song.album, "Greatest Hits")
        if artist.startswith("The ") and draw.chance(0.35):
            artist = artist[4:] + draw.maybe(0.5, ", The")
        if draw.chance(0.13):
            title = f"{song.track:02} - {artist} - {title}.mp3".replace(" ", draw.choice(" _"))
            artist, album = draw.maybe(0.5, "Unknown Artist"), ""
        elif draw.chance(0.1):
            title += " (Official Audio)"
        return {
            "Name": draw.recased(draw.typo(title, 0.05)),
            "Artist": draw.recased(artist),
            "Album": draw.maybe(0.8, album),
            "Time": "{}:{:02}".format(*divmod(song.seconds + draw.randint(-2, 2), 60)),
            "Year": draw.maybe(0.6, song.year),
            "Genre": draw.maybe(0.7, draw.one("Rock|Pop|Alternative|Other")),
            "Bit Rate": draw.one("128|192|256|320"),
            "Plays": draw.randint(0, 90),
        }

    for song in draw.population(new, lambda it: (it.artist, it.title, it.version), relative, 0.14):
        yield [row(song) for _ in draw.copies(0.35)]


@table()
def films(draw: Draw) -> Entities:
    """A film in an archive or a streaming service. Sequels keep the director and the cast, and titles recur."""
    fake = faker(draw)
    columns = "source|title|year|director|cast|runtime|genre|rating"

    def archived(film: Thing) -> Row:
        title = re.sub(r"^(The|A) (.*)", r"\2, \1", draw.reworded(film.title, "2=Part II|3=Part III", 1))
        director, cast = draw.maybe(0.9, ", ".join(film.director[::-1])), "; ".join(film.cast[:3])
        return named(columns, "archive", title, film.year, director, cast, film.minutes, film.genre, "")

    def streamed(film: Thing) -> Row:
        title = draw.typo(draw.reworded(film.title, "and the=& the"), 0.04)
        title += " " + draw.maybe(0.15, draw.among("(HD)", "[Subtitled]", f"({film.year})", "(Remastered)"))
        people = " ".join(film.director), ", ".join(draw.sample(film.cast, 2))
        runtime = "{}h {}m".format(*divmod(film.minutes + draw.randint(-3, 3), 60))
        genre = spaced(film.genre, draw.maybe(0.5, draw.one("Classics|Indie|Award Winners")), gap=", ")
        year, rating = film.year + draw.chance(0.25), round(draw.uniform(4, 9), 1)
        cells = named(columns, "streaming", title, year, *people, runtime, genre, rating)
        return draw.exported(cells, "director|cast|runtime", 0.3, "\\N")

    for _ in draw.attempts:
        title, year, director = _story(draw, fake), draw.randint(1950, 2012), (fake.first_name(), fake.last_name())
        if draw.fresh(title, year // 10) and draw.fresh(title, director):
            film = Thing(director=director, year=year, genre=draw.one("Drama|Thriller|Comedy|Horror|Romance|Western"))
            film.cast = [full_name(fake) for _ in range(4)]
            for part in ("", "2", "3")[: draw.count(16, 2, 1)]:
                film.title, film.minutes = spaced(title, part), draw.randint(80, 165)
                film.year += draw.randint(3, 4)
                old, new = archived(film), streamed(film)
                yield draw.choices([[old], [new], [old, new]], [14, 1, 4])[0]


@table()
def library_books(draw: Draw) -> Entities:
    """An edition of a book. The next edition differs in little, and the ISBN has two forms or is missing."""
    fake, american = faker(draw, "en_GB"), faker(draw)

    def row(book: Thing) -> Row:
        given, surname, born = book.author
        publisher, short, city = book.publisher
        signed, old = f"{draw.typo(book.title, 0.3)} / by {given} {surname}.", isbn.to_isbn10(book.isbn)
        imprints = f"{city} : {publisher}, c{book.year}.", f"{short}, {book.year}", f"[S.l.] : {short}, [{book.year}]"
        cells: Row = {
            "245a Title": draw.among(f"{book.title.capitalize()} : {book.subtitle} /", book.title, signed),
            "100a Author": draw.among(f"{surname}, {given}, {born}-", f"{surname}, {given[0]}.", f"{given} {surname}"),
            "250 Edition": draw.one(book.edition),
            "260 Imprint": draw.choice(imprints),
            "300 Extent": draw.among(f"xii, {book.pages} p. ; 24 cm", f"{book.pages} pages"),
            "020 ISBN": draw.among(book.isbn, old, f"{old} (pbk.)", f"978-{book.isbn[3:]}"),
            "Branch": draw.one("Main|East|Mobile|Stacks"),
            "Barcode": draw.code("3190########"),
        }
        return draw.exported(cells, "020 ISBN|300 Extent", 0.4)

    for _ in draw.attempts:
        author, publisher = (fake.first_name(), fake.last_name(), draw.randint(1925, 1965)), draw.choice(_PUBLISHERS)
        for _ in range(draw.count(5, 2, 1)):
            book = Thing(author=author, publisher=publisher, year=draw.randint(1988, 2008))
            book.title, book.subtitle, editions = _story(draw, american), "a novel", 1
            if draw.chance(0.35):
                book.title = (
                    f"{draw.one('Introduction to|Principles of|Handbook of|Essentials of')} {draw.one(_COURSES)}"
                )
                book.subtitle, editions = draw.one("theory and practice|a modern approach"), draw.count(2, 2, 1)
            if not draw.fresh(author[1], book.title):
                continue
            for edition in _EDITIONS[:editions]:
                number = draw.code("9780########")
                book = but(book, edition=edition, year=book.year + draw.randint(3, 5), pages=draw.randint(160, 900))
                book.isbn = number + ean.calc_check_digit(number)
                yield [row(book) for _ in range(draw.count(7, 2, 1))]
