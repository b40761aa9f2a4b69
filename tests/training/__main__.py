"""`python3 run.py train NAME`."""

import os

import click

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin

from tests.training.alarms.training import main as alarms
from tests.training.computer.training import main as computer
from tests.training.photos.training import main as photos

if __name__ == "__main__":
    commands = {"alarms": alarms, "computer": computer, "photos": photos}
    click.Group(commands=commands)(prog_name="run.py train")
