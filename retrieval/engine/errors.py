class EngineError(ValueError):
    """A parameter is wrong. The message names it and the cause."""


class CatalogueFileError(EngineError):
    """A catalogue file is missing, damaged or outdated, and should be built again."""
