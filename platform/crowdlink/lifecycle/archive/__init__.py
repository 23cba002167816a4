"""A whole project as one zip file, free of tokens, that another server can import."""

from crowdlink.lifecycle.archive.requests import request_archive_import
from crowdlink.lifecycle.archive.writing import archive_response, stream_archive

__all__ = ["archive_response", "request_archive_import", "stream_archive"]
