"""A recording through a detector of the test's own."""

from trestle.sensing.recording import read_recording


def detect_recording(path, detector):
    for samples in read_recording(path):
        yield from detector.feed(*samples)
