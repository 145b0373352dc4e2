"""Running the service: gunicorn for requests, and background loops beside it."""
