"""A backup is one zip that either database can read, so restoring is also how to move.

manifest.json       the migrations that the tables follow, and each table's columns
tables/NAME.jsonl   a JSON array for each row
files/NAME          every file that a row points to
secret_key          if the server made its own
"""
