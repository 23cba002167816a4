"""Generated tables as offices, shops and archives keep them. Each function takes about how many rows, and a seed."""

from benchmarks.kinds.everyday.adverts import concerts, flat_adverts, job_adverts, used_cars
from benchmarks.kinds.everyday.archives import clinical_trials, museum_objects, open_datasets
from benchmarks.kinds.everyday.drawing import Maker
from benchmarks.kinds.everyday.filings import bank_payees, campaign_donors, invoices, patent_inventors
from benchmarks.kinds.everyday.firms import affiliations, chinese_customers, german_suppliers, schools
from benchmarks.kinds.everyday.people import burials, crm_contacts, patients, pets
from benchmarks.kinds.everyday.shops import groceries, laptop_offers, video_games, wines
from benchmarks.kinds.everyday.sites import brazilian_addresses, charging_stations, hotels, port_calls
from benchmarks.kinds.everyday.stocks import chemicals, medicines, plant_species, spare_parts
from benchmarks.kinds.everyday.works import films, library_books, songs

EVERYDAY: tuple[Maker, ...] = (
    *(concerts, flat_adverts, job_adverts, used_cars, brazilian_addresses, charging_stations, hotels, port_calls),
    *(burials, campaign_donors, crm_contacts, patent_inventors, patients, pets),
    *(affiliations, bank_payees, chinese_customers, german_suppliers, invoices, schools),
    *(chemicals, groceries, laptop_offers, medicines, plant_species, spare_parts, video_games, wines),
    *(clinical_trials, films, library_books, museum_objects, open_datasets, songs),
)
