"""The experimenter's pages: studies, songs, results and exports."""
