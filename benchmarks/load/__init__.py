"""The cycle "next HIT, submit" under load. Every server is started here, on loopback."""
