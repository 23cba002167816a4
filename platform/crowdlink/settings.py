"""Settings, read from the environment. docs/operating.md lists the variables."""

from datetime import timedelta
from urllib.parse import urlsplit

import environ

from crowdlink.environment import assets_dir, data_folder, database, secret_key

env = environ.Env()

DATA_DIR = data_folder()
DATABASE_URL = env.str("DATABASE_URL", "")
REDIS_URL = env.str("REDIS_URL", "")
PUBLIC_URL = env.str("CROWDLINK_PUBLIC_URL", "").rstrip("/")
ALLOW_PRIVATE_ADDRESSES = env.bool("CROWDLINK_ALLOW_PRIVATE_ADDRESSES", False)
MODEL_HOSTS = env.list("CROWDLINK_MODEL_HOSTS", default=[])
# How many proxies of the operator's add to X-Forwarded-For. TLS always ends at one.
PROXIES = env.int("CROWDLINK_PROXIES", int(PUBLIC_URL.startswith("https://")))
PROLIFIC_API = env.str("CROWDLINK_PROLIFIC_API", "https://api.prolific.com/api/v1/")
LEASE_SECONDS = env.int("CROWDLINK_LEASE_SECONDS", 15 * 60)
PATIENCE_SECONDS = env.int("CROWDLINK_PATIENCE_SECONDS", 20)
JOB_STALE_SECONDS = env.int("CROWDLINK_JOB_STALE_SECONDS", 30)

DEBUG = env.bool("CROWDLINK_DEBUG", False)
SECRET_KEY = secret_key(env.str("CROWDLINK_SECRET_KEY", ""), DATA_DIR, shared=bool(DATABASE_URL))
DATABASES = {"default": database(DATABASE_URL, DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("CROWDLINK_ALLOWED_HOSTS", default=[])]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    ALLOWED_HOSTS.append(_public.hostname or "")
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "crowdlink",
    "learning",
    "aggregation",
    "labeling",
    "unfold",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "crowdlink.server.bodies.refuse_unfit_bodies",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
# The project page has six fields for each column, and a file may have a thousand.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 7000
ROOT_URLCONF = "crowdlink.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [assets_dir() / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Static files are served from where they are installed, so there is no step that collects them.
STATIC_URL = "/static/"
STATICFILES_DIRS = [assets_dir() / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "crowdlink_labeling.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# A name and an address together: an office shares its address, and nobody elsewhere can lock a user out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = AXES_VERBOSE = AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_CLIENT_IP_CALLABLE = "crowdlink.server.logins.address_of"
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
_BLUES = "eff6ff dbeafe bfdbfe 93c5fd 60a5fa 3b82f6 2563eb 1d4ed8 1e40af 1e3a8a 172554"
UNFOLD = {
    "SITE_TITLE": "Crowdlink",
    "SITE_HEADER": "Crowdlink",
    "SITE_URL": None,
    "SITE_ICON": f"{STATIC_URL}requester/icon.svg",
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": f"{STATIC_URL}requester/icon.svg"}],
    "STYLES": [f"{STATIC_URL}requester/{name}.css" for name in ("requester", "pages")],
    "COLORS": {
        "primary": {
            str(weight): f"#{blue}"
            for weight, blue in zip((50, *range(100, 1000, 100), 950), _BLUES.split(), strict=True)
        }
    },
}

REST_FRAMEWORK = {"DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema"}
SPECTACULAR_SETTINGS = {
    "TITLE": "Crowdlink",
    "DESCRIPTION": "All that a requester can do. Bodies are JSON or forms, and long work is a job to follow.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    # Choices stay in the field that has them.
    "POSTPROCESSING_HOOKS": [],
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": f"{STATIC_URL}requester/icon.svg",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "docExpansion": "list", "validatorUrl": None},
}

TIME_ZONE = env.str("CROWDLINK_TIME_ZONE", "UTC")
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"()": "crowdlink.server.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        **{name: {"level": env.str("CROWDLINK_LOG_LEVEL", "INFO")} for name in ("crowdlink", "labeling")},
    },
}
