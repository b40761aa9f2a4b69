"""Reading what `trestle doctor --json` printed."""


def ailments(result):
    found = [(f["subject"], f["code"]) for f in result.objects if f["level"] in ("warn", "fail")]
    assert result.exit_code == any(f["level"] == "fail" for f in result.objects)
    return found


def finding(result, subject):
    return [each for each in result.objects if each["subject"] == subject][-1]
