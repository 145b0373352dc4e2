from rest_framework.pagination import CursorPagination


class Pages(CursorPagination):
    """A cursor neither skips nor repeats rows while a study fills, and is fast at any depth."""

    ordering = "id"
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000
