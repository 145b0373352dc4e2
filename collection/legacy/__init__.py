"""The four requests of the 2013 iOS client.

That client never retries and never reads a reply, so nothing here refuses a record: what can be
understood is stored, and a record that cannot be wholly understood is also kept as it came.
"""
