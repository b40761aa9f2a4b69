"""Turns what the dice say into the rolls of a game of Railroad Ink."""

from trestle.sdk.dice.referee import RailroadReferee

__all__ = ["RailroadReferee"]
