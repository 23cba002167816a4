"""The processes of a running platform."""
