"""Users, projects, items, HITs, answers, worker pages, files and jobs."""
