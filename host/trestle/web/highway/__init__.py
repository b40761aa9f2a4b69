"""Tokyo Highway's pages."""

from trestle.web.highway.pages import PAGES

__all__ = ["PAGES"]
