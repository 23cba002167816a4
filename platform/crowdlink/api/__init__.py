"""The REST API: thin calls onto the domain functions that the admin uses too."""
