"""Sample projects to look at and to label. The sample texts and their truth are model-written."""
