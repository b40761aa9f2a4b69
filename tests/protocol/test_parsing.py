import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trestle.links.mqtt import BrokerAddress
from trestle.protocol import wire
from trestle.protocol.framing import MAX_LINE_BYTES, Deframer, frame

COMMON = {"v": 1, "boot": "0badcafe", "t_ms": 1000}
GOOD = {
    "heartbeat": COMMON | {"board": "pico2w", "dice": [], "counters": {}, "token": 5},
    "event": COMMON
    | {"seq": 1, "oldest": 1, "die": "pixels-00000001", "state": "rolled", "face": 3},
    "samples": COMMON | {"seq": 1, "oldest": 1, "data": "AAAAAQAA"},
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=5,
)


def decode(kind, **changes):
    return wire.decode(kind, json.dumps(GOOD[kind] | changes).encode())


def test_a_key_from_newer_firmware_is_ignored():
    assert decode("event", colour="red").face == 3


@pytest.mark.parametrize(
    ("kind", "change", "named"),
    [
        ("event", {"face": 7}, "face"),
        ("event", {"face": None}, "needs a face"),
        ("event", {"seq": 2**70}, "seq"),
        ("event", {"die": "pixels-00000001\n"}, "die"),
        ("samples", {"data": "AAAA"}, "6-byte records"),
        ("heartbeat", {"v": 2}, "protocol version 2"),
        ("heartbeat", {"padding": "x" * 20_000}, "16,384 bytes"),
    ],
)
def test_a_bad_message_names_its_cause(kind, change, named):
    with pytest.raises(wire.BadMessage, match=named):
        decode(kind, **change)


@given(st.sampled_from(sorted(GOOD)), st.data())
def test_any_value_in_any_field_is_read_as_sent_or_refused(kind, data):
    key, value = data.draw(st.sampled_from(sorted(GOOD[kind]))), data.draw(JSON)
    try:
        report = decode(kind, **{key: value})
    except wire.BadMessage:
        return
    assert report.t_ms == (value if key == "t_ms" else 1000)


@given(st.sampled_from(sorted(GOOD)), st.binary() | st.just(b'{"x":' + b"[" * 16_000))
def test_arbitrary_bytes_are_refused(kind, payload):
    with pytest.raises(wire.BadMessage):
        wire.decode(kind, payload)


@given(st.lists(st.binary(max_size=40), min_size=1, max_size=5), st.integers(1, 50))
def test_frames_survive_noise_between_them_however_they_are_read(noises, chunk):
    sent = [("node-1", "event", b'{"n": %d, "x": "@a/b "}' % n) for n in range(len(noises))]
    stream = b"".join(noise + frame(*each) for noise, each in zip(noises, sent, strict=True))
    deframer = Deframer()
    chunks = [stream[start : start + chunk] for start in range(0, len(stream), chunk)]
    assert [each for data in chunks for each in deframer.feed(data)] == sent


def test_every_flipped_bit_is_caught():
    whole = frame("node-1", "event", b'{"face": 3}')
    for bit in range(8 * (len(whole) - 1)):
        damaged = bytearray(whole)
        damaged[bit // 8] ^= 1 << bit % 8
        deframer = Deframer()
        assert deframer.feed(bytes(damaged)) == []
        assert deframer.noise_lines >= 1


def test_an_endless_line_is_not_kept_and_a_boards_crlf_is_fine():
    deframer = Deframer()
    for _ in range(100):
        deframer.feed(b"@a/b " * 2_000)
    assert len(deframer._partial) <= MAX_LINE_BYTES
    assert deframer.feed(frame("n", "event", b"{}")[:-1] + b"\r\n") == [("n", "event", b"{}")]


def test_a_broker_url_keeps_its_password_to_itself():
    address = BrokerAddress.parse("mqtt://me:p%40ss@pi.local:1884")
    assert (address.host, address.port, address.password) == ("pi.local", 1884, "p@ss")
    assert "p@ss" not in f"{address} {address!r}"
    assert BrokerAddress.parse("pi.local").port == 1883
    for bad in ("http://me:hunter2@pi", "mqtt://me:hunter2@pi:port", "mqtt://", "mqtt://["):
        with pytest.raises(ValueError, match=r"^write it as mqtt://\[USER"):
            BrokerAddress.parse(bad)
