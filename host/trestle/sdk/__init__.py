"""All that a game's author needs. These names are public, and the modules behind them are not."""

from trestle.refusals import IllegalMove
from trestle.sdk.cache import remembered
from trestle.sdk.codes import Codes
from trestle.sdk.computer import HINTS_OPTION, Assessment, Coach, Computer, Hint, PastTurn
from trestle.sdk.cues import Cue, Sound
from trestle.sdk.dice.referee import DiceReferee, DiceReport, Throw
from trestle.sdk.dice.tray import dice_tray
from trestle.sdk.game import Game, Photo, Sticker, StickerSet
from trestle.sdk.memory_table import MemoryTable
from trestle.sdk.pages import Pages, Regions
from trestle.sdk.referee import Call, MeasuredSet, Play, Referee, RefereeContext, Report, Undo
from trestle.sdk.rules import Choice, Json, Move, News, Option, Options, Rules, decoder, to_json
from trestle.sdk.templates import Templates
from trestle.sdk.views import GameView, Player
from trestle.sensing.observation import Observation, Point
from trestle.sensing.rig import Rig
from trestle.sensing.sensors import AlarmStage, DieSignal, DieStatus, Sense, Sensors, Signal

__all__ = [
    "HINTS_OPTION",
    "AlarmStage",
    "Assessment",
    "Call",
    "Choice",
    "Coach",
    "Codes",
    "Computer",
    "Cue",
    "DiceReferee",
    "DiceReport",
    "DieSignal",
    "DieStatus",
    "Game",
    "GameView",
    "Hint",
    "IllegalMove",
    "Json",
    "MeasuredSet",
    "MemoryTable",
    "Move",
    "News",
    "Observation",
    "Option",
    "Options",
    "Pages",
    "PastTurn",
    "Photo",
    "Play",
    "Player",
    "Point",
    "Referee",
    "RefereeContext",
    "Regions",
    "Report",
    "Rig",
    "Rules",
    "Sense",
    "Sensors",
    "Signal",
    "Sound",
    "Sticker",
    "StickerSet",
    "Templates",
    "Throw",
    "Undo",
    "decoder",
    "dice_tray",
    "remembered",
    "to_json",
]
