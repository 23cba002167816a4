"""Keeping a thread's database connection between requests and tasks, also when PostgreSQL restarts."""

import selectors

from django.db import connection

# For one question, epoll takes four system calls, and these take one. Windows has no poll.
Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


def drop_dead_connection() -> None:
    """An idle connection has something to read only if PostgreSQL has ended it. Django's check costs a statement."""
    if connection.vendor == "postgresql" and connection.connection and not connection.connection.closed:
        with Selector() as selector:
            selector.register(connection.connection.fileno(), selectors.EVENT_READ)
            if selector.select(0):
                connection.close()
