"""The JSON API under /api/v1, through which the pages act too."""
