"""What django-axes needs in order to slow the guessing of passwords."""

from django.http import HttpRequest

from labeling.crowd.recruiting.addresses import client_address


def address_of(request: HttpRequest) -> str:
    return client_address(request.META)
