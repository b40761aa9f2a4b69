"""Trestle's firmware: read sensors, number and timestamp what they say, and deliver it."""

VERSION = "1.1.0"
