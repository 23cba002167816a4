"""Applying a project's model to new records or names."""

from rest_framework import serializers as s

from crowdlink.api.calls import CallRequest, project_call
from crowdlink.api.items import CellField
from crowdlink.api.results import EvidenceSerializer
from labeling.models import Project
from labeling.projects.access import Role
from labeling.runtime.protocol import Json
from learning import matching


class RecordsSerializer(s.Serializer):
    records = s.ListField(
        child=s.DictField(child=CellField(allow_null=True)),
        min_length=1,
        max_length=matching.MOST_RECORDS,
        help_text="Each has some of the project's columns, and its block if the project has blocks.",
    )
    limit = s.IntegerField(default=5, min_value=1, max_value=matching.MOST_CANDIDATES, help_text="For each record.")


class CandidateSerializer(s.Serializer):
    entity = s.CharField()
    item = s.CharField(source="match", help_text="The id of the entity's closest item.")
    item_source = s.CharField(source="match_source", help_text="Blank where the project has one source.")
    probability = s.FloatField()
    reasons = EvidenceSerializer(many=True)


class MatchSerializer(s.Serializer):
    entity = s.CharField(allow_null=True, help_text="Null if the record is more likely new.")
    candidates = CandidateSerializer(many=True, help_text="The likeliest first.")


class MatchesSerializer(s.Serializer):
    version = s.IntegerField(help_text="Of the run that answered.")
    results = MatchSerializer(many=True, help_text="One for each record.")


class NamePairSerializer(s.Serializer):
    query = s.CharField(allow_blank=True)
    candidate = s.CharField(allow_blank=True)


class NamePairsSerializer(s.Serializer):
    pairs = s.ListField(child=NamePairSerializer(), min_length=1, max_length=matching.MOST_NAME_PAIRS)
    matcher = s.CharField(
        default="", max_length=30, help_text="trained, auto, levenshtein, jaro-winkler, token or phonetic."
    )


class NameScoresSerializer(s.Serializer):
    matcher = s.CharField()
    scores = s.ListField(child=s.FloatField(), help_text="From 0 to 1, one for each pair.")


@project_call("POST match/", Role.VIEWER, takes=RecordsSerializer, gives=MatchesSerializer)
def match_records(request: CallRequest, project: Project, records: list[matching.Record], limit: int) -> Json:
    """Which of the project's entities new records are. Nothing is stored.

    The first call to a very large project may get 503 with Retry-After, while its entities are indexed.
    """
    found = matching.match_records(project, records, limit)
    results = [
        {"entity": next((link["entity"] for link in links if link["same"]), None), "candidates": links}
        for links in found.candidates
    ]
    return {"version": found.version, "results": results}


@project_call("POST match-names/", Role.VIEWER, takes=NamePairsSerializer, gives=NameScoresSerializer)
def match_names(request: CallRequest, project: Project, pairs: list[dict[str, str]], matcher: str) -> Json:
    """Score pairs of names, by default with the matcher that a ranking project has trained."""
    used, scores = matching.score_name_pairs(project, [(pair["query"], pair["candidate"]) for pair in pairs], matcher)
    return {"matcher": used, "scores": scores}
