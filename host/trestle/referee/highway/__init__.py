"""Referees Tokyo Highway from weight alone."""

from trestle.referee.highway.referee import HighwayReferee

__all__ = ["HighwayReferee"]
