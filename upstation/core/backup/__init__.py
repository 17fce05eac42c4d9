"""A backup is a zip file: a manifest, and each table's rows as JSON Lines.

It is written through the models, not by the database's own tools, so that one taken on SQLite restores
onto PostgreSQL and the other way round, and a new model is covered without a change here.
"""
