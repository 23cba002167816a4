"""Generated tables of kinds that the public ones lack. Each function takes about how many rows, and a seed."""

from benchmarks.kinds.companies import companies
from benchmarks.kinds.gazetteers import institutions, places
from benchmarks.kinds.goods import albums, catalogues, offers, teas
from benchmarks.kinds.literature import citations, libraries
from benchmarks.kinds.organisations import applicants, campuses, merchants
from benchmarks.kinds.registers import donors, voters

KINDS = {
    "firms": (companies, applicants),
    "letterheads": (institutions, campuses, merchants),
    "literature": (libraries, citations),
    "goods": (teas, catalogues, offers, albums),
    "registers": (voters, donors, places),
}
"""By family. Those of one family are held out together."""
