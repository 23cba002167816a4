from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "learning"
    label = "crowdlink_learning"
    verbose_name = "Learning"
