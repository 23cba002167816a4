"""Jobs, stored files, bulk writes and guarded requests. Nothing here knows what a HIT is."""
