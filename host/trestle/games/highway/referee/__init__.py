"""Referees Tokyo Highway from weight alone."""

from .referee import HighwayReferee

__all__ = ["HighwayReferee"]
