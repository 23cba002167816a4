"""What users' tables hold: items and their sources, answers, gold and candidates. Imports no Django."""
