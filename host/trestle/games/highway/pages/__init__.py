"""Tokyo Highway's pages."""

from .pages import PAGES

__all__ = ["PAGES"]
