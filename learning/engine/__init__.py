"""The one way from items and answers to entities, models and the next HITs. It imports no Django."""
