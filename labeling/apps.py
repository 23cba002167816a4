from django.apps import AppConfig


class LabelingConfig(AppConfig):
    name = "labeling"
    label = "crowdlink_labeling"
    verbose_name = "Labeling"
