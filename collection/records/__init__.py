"""Participants and tasks that arrive as text, from the 2013 client or from a data set's tables.

Their sender cannot be asked again, so what can be understood is read, and the rest is remarked on.
"""
