"""What doctor says."""

from dataclasses import dataclass
from typing import Literal

from trestle.devices.health.troubles import Trouble


@dataclass(frozen=True)
class Finding:
    subject: str
    level: Literal["ok", "skip", "warn", "fail"]
    code: str
    evidence: str
    action: str = ""
    table: str | None = None


def passed(subject: str, evidence: str) -> Finding:
    return Finding(subject, "ok", "ok", evidence)


def skipped(subject: str, evidence: str, action: str = "") -> Finding:
    return Finding(subject, "skip", "skipped", evidence, action)


def warned(subject: str, code: str, evidence: str, action: str) -> Finding:
    return Finding(subject, "warn", code, evidence, action)


def failed(subject: str, code: str, evidence: str, action: str) -> Finding:
    return Finding(subject, "fail", code, evidence, action)


def troubled(subject: str, trouble: Trouble) -> Finding:
    kind = failed if trouble.serious else warned
    return kind(subject, trouble.code, trouble.evidence, trouble.action)
