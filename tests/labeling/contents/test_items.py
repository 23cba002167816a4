import polars as pl
import pytest

from labeling.contents.items import read_items, read_pairs
from labeling.contents.roles import told_roles
from labeling.errors import InputError


def pages(names, **more):
    urls = [f"https://example.org/{n}" for n in range(len(names))]
    return pl.DataFrame({"name": names, "url": urls, "text": "Some words", **more})


def test_header_case_and_spaces_change_no_role_and_no_content():
    table = read_items(b" ID ,Block,SOURCE,Full Name,Entity\n2,b,s,Bo,1\n1,a,s,Ada,2\n")

    assert list(table.roles.values()) == ["id", "block", "source", "shown", "ignored"]
    assert table.items().content.to_dicts() == [{"full_name": "Ada"}, {"full_name": "Bo"}]
    assert table.items().blocks.to_list() == ["a", "b"]


@pytest.mark.parametrize("name", ["entity", "Entities", "truth", "cluster_id", "annotation_1", "Unnamed: 0", ""])
def test_truth_and_a_frames_index_are_not_learnt_from(name):
    assert read_items(f"{name},id,name\n1,a,Ada\n".encode()).items().content.columns == ["name"]


def test_a_truth_like_column_is_content_when_told():
    assert read_items(b"id,entity\n1,Acme\n", {"Entity": "shown"}).items().content.item() == "Acme"


def test_an_id_column_that_another_replaces_is_not_content():
    assert read_items(b"id,ref,name\n1,a,Ada\n", told_roles(id="ref")).items().content.columns == ["name"]


def test_rows_are_numbered_whatever_titles_and_empty_rows_there_are():
    assert read_items(b"People\n\nname,zip\nAda,1\n\nBo,2\n").ids.to_list() == ["1", "2"]


def test_the_name_that_many_pages_share_is_their_block():
    searched = pages(["Ann Lee"] * 6 + ["Bo Li"] * 6)

    assert read_items(searched).roles["name"] == "block"
    assert read_items(searched, {"name": "shown"}).roles["name"] == "shown"
    assert read_items(searched.with_columns(block=pl.lit("x"))).roles["name"] == "shown"
    assert read_items(pages([f"Shop {n // 2}" for n in range(12)])).roles["name"] == "shown"


def test_picture_links_are_shown_as_pictures_and_bare_file_names_are_not():
    roles = read_items(b"photo,logo,image\nhttps://example.org/1,https://example.org/a.PNG,a.jpg\n").roles

    assert roles == {"photo": "image", "logo": "image", "image": "shown"}


def test_truth_may_list_entities_and_is_kept_apart_by_block():
    table = read_items(
        pages(["A", "A", "B", "B"], entities=[["1"], ["2", "1"], ["1"], []]), {"entities": "truth", "name": "block"}
    )

    assert table.gold().rows() == [("1", "A/1"), ("2", "A/2"), ("3", "B/1")]


@pytest.mark.parametrize(
    ("content", "roles", "message"),
    [
        (b"id,name\n1,a\n2,b\n 1,c\n", {}, "Row 4: the id '1' is a duplicate. See row 2."),
        (b"id,name\n1,a\n,b\n", {}, "Row 3: 'id' is blank."),
        (b"id,name\n1,a\n", {"city": "block"}, "The column 'city' is missing. The file has 'id', 'name'."),
        (b"id,name\n1,a\n", {"id": "block", "name": "block"}, "Only one column can be the block"),
        (b"id,name\n1,a\n", {"name": "secret"}, "The role of 'name' is 'secret'"),
    ],
)
def test_bad_items_are_refused_with_the_cause_and_the_row(content, roles, message):
    with pytest.raises(InputError) as error:
        read_items(content, roles)

    assert str(error.value).startswith(message)


def test_an_item_cannot_be_paired_with_itself():
    with pytest.raises(InputError, match="Row 2: the item 'a' is paired with itself"):
        read_pairs(b"left,right\na,a\n")
