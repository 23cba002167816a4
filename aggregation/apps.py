from django.apps import AppConfig


class AggregationConfig(AppConfig):
    name = "aggregation"
    label = "crowdlink_aggregation"
    verbose_name = "Aggregation"
