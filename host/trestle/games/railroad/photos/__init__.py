"""Reads a photo of a real board. This imports nothing, so that OpenCV loads only when needed."""
