"""Requests to addresses that users gave us."""
