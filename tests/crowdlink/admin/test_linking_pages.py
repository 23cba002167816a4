"""Linking and updating through the admin's forms."""

import io

import pytest
from selectolax.lexbor import LexborHTMLParser

from labeling.models import Item
from labeling.projects.frames.items import roles_of
from tests.crowdlink.admin.world import client_of, url
from tests.crowdlink.api.caller import settle
from tests.crowdlink.api.linked import Linked

pytestmark = pytest.mark.django_db


class Admin:
    def __init__(self, linked):
        self.linked, self.client = linked, client_of(linked.api.user)

    def open(self, address):
        response = self.client.get(address, follow=True)
        self.address = response.wsgi_request.get_full_path()
        self.page = LexborHTMLParser(response.content.decode())
        return self

    def check(self, frame, name):
        file = io.BytesIO(frame.write_csv().encode())
        file.name = name
        return self.open(self.client.post(url("upload", self.linked.project), {"what": "items", "file": file}).url)

    def follow(self, text):
        (link,) = {a.attributes["href"] for a in self.page.css("a") if text in a.text()}
        return self.open(self.address.partition("?")[0] + link if link.startswith("?") else link)

    def submit(self, **changed):
        """The form as the page has it."""
        chosen = {
            s.attributes["name"]: s.css_first("option[selected]") or s.css_first("option")
            for s in self.page.css("select[name]")
        }
        fields = {name: option.attributes["value"] or "" for name, option in chosen.items()}
        fields |= {field.attributes["name"]: field.attributes["value"] or "" for field in self.page.css("#source")}
        assert self.client.post(self.address, fields | changed).status_code == 302
        settle()
        self.linked.project.refresh_from_db()


def test_two_files_are_linked_by_accepting_what_the_check_page_proposes_or_correcting_it():
    admin = Admin(linked := Linked())
    admin.check(linked.shop, "shop.csv").submit()
    admin.check(linked.depot, "export 17.csv").submit(source="depot", **{"role:cost": "ignored"})
    linked.run()

    assert roles_of(linked.project) == {
        "sku": "id",
        "title": "shown",
        "brand": "shown",
        "price": "shown",
        "product_no": "id",
        "maker": "same:brand",
        "product_name": "same:title",
        "cost": "ignored",
    }
    assert linked.table("matches").select("left_source", "right_source").unique().rows() == [("shop", "depot")]
    assert linked.matches() == linked.truth


def test_a_newer_export_updates_its_source_and_removes_rows_only_if_asked():
    admin = Admin(linked := Linked.both())

    admin.check(linked.shop.head(10), "shop-june.csv").submit()
    assert linked.project.present_count == 50
    admin.check(linked.shop.head(10), "shop-june.csv").follow("remove the rows").submit()
    assert linked.project.present_count == 35
    admin.check(linked.shop.head(10), "outlet.csv").follow("A new source").submit()
    assert [origin["name"] for origin in linked.project.origins] == ["shop", "depot", "outlet"]


def test_one_item_is_found_corrected_and_erased():
    admin = Admin(linked := Linked.both())

    admin.open(url("items", linked.project) + "?q=3").follow(linked.shop["title"][2]).submit(**{"cell:2": "7"})
    assert linked.send("GET", "items/", id="3", source="shop")["results"][0]["cells"]["price"] == "7"

    admin.open(url("items", linked.project) + "?q=3").follow(linked.shop["title"][2]).submit(action="erase")
    assert not Item.objects.filter(external_id="").exists()
    admin.submit(action="erase", sure="on")
    assert [item["source"] for item in linked.send("GET", "items/", id="3")["results"]] == ["depot"]


def test_golden_rules_are_chosen_and_a_value_is_overruled_on_the_entitys_page():
    admin = Admin(linked := Linked.both())

    admin.open(url("golden_rules", linked.project)).submit(**{"rule:0": "source:depot", "rule:1": "with:title"})
    admin.open(url("golden_rules", linked.project)).submit()
    assert linked.project.golden_rules == {"title,brand": "source:depot"}

    admin.client.post(url("overrule", linked.project, 0), {"column": "price", "value": "12345"})
    shown = admin.open(url("entity", linked.project, 0)).page.css_first("#golden").text()
    assert "12345" in shown
    assert "Chosen by a reviewer" in shown
