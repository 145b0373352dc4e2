"""The project: settings, URLs, the server and the experimenter's console."""
