"""Which HITs to make: the adaptive design, the random one, and the rounds of a ranking project."""
