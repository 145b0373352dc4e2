"""Public search: the API, the home page, and the queries that they and `qbt search` take."""
