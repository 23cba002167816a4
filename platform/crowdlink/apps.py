from django.apps import AppConfig
from django.conf import settings


class CrowdlinkConfig(AppConfig):
    name = "crowdlink"

    def ready(self) -> None:
        if settings.REDIS_URL:
            # Makes ours the app through which jobs are sent. The embedded set-up is spared the import.
            import crowdlink.celery  # noqa: F401
