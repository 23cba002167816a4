import os

import django
from django.urls import get_resolver

from crowdlink.server.children import end_with_parent
from crowdlink.server.threads import Application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crowdlink.settings")
end_with_parent()
django.setup(set_prefix=False)
application = Application()
# Import every view now, so that the first worker does not wait for it.
get_resolver().check()
