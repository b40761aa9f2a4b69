"""The embedded MQTT broker: amqtt, behind a door that checks passwords and sizes first."""

import asyncio
import hmac
import logging
import socket
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread

from amqtt.adapters import BufferReader, ReaderAdapter, StreamWriterAdapter
from amqtt.broker import Broker
from amqtt.mqtt.connack import NOT_AUTHORIZED, ConnackPacket
from amqtt.mqtt.connect import ConnectPacket

from trestle.links.mqtt import HOST_USER
from trestle.links.mqtt5 import Mqtt5Translator, is_version_5
from trestle.protocol.wire import BURST, MAX_MESSAGE_BYTES, MESSAGES_PER_S
from trestle.rate_limit import TokenBucket

MAX_CONNECT_BYTES = 1_024
MAX_PACKET_BYTES = MAX_MESSAGE_BYTES + 256
MAX_AT_THE_DOOR = 64
CONNECT_WITHIN_S = 10.0
SILENCE_S = 900.0  # amqtt never drops a client that has vanished
_CONFIG = {
    "listeners": {"default": {"type": "external", "bind": "unused"}},
    # Only those who gave the password get this far.
    "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
}


class EmbeddedBroker:
    """Listens at once, and raises OSError if it cannot."""

    def __init__(
        self,
        bind: str,
        port: int,
        password: str,
        on_refusal: Callable[[str], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        logging.getLogger("amqtt").setLevel(logging.CRITICAL)  # it logs every hang-up as an error
        logging.getLogger("transitions").setLevel(logging.WARNING)
        family = socket.AF_INET6 if ":" in bind else socket.AF_INET
        self._socket = socket.create_server((bind, port), family=family)
        self.port: int = self._socket.getsockname()[1]
        self._password = password.encode()
        self._on_refusal = on_refusal
        self._clock = clock
        self._at_the_door: OrderedDict[asyncio.StreamWriter, None] = OrderedDict()
        self._inside: set[asyncio.StreamWriter] = set()
        started: Future[Callable[[], object]] = Future()
        self._thread = Thread(
            target=lambda: asyncio.run(self._serve(started)), name="broker", daemon=True
        )
        self._thread.start()
        self._stop = started.result(timeout=60)

    def close(self) -> None:
        self._stop()
        self._thread.join(timeout=5)

    async def _serve(self, started: Future[Callable[[], object]]) -> None:
        self._broker = Broker(_CONFIG)
        await self._broker.start()
        server = await asyncio.start_server(self._admit, sock=self._socket)
        stopping, loop = asyncio.Event(), asyncio.get_running_loop()
        started.set_result(lambda: loop.call_soon_threadsafe(stopping.set))
        await stopping.wait()
        loop.set_exception_handler(lambda *_: None)  # the last tasks are about to be cancelled
        server.close()
        for writer in (*self._at_the_door, *self._inside):
            writer.transport.abort()
        await self._broker.shutdown()

    async def _admit(self, stream: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            if adapters := await self._checked_connect(stream, writer):
                self._inside.add(writer)
                # asyncio sets this only on sockets that it made itself.
                writer.get_extra_info("socket").setsockopt(
                    socket.IPPROTO_TCP, socket.TCP_NODELAY, 1
                )
                await self._broker.external_connected(*adapters, "default")
        except OSError:
            pass  # it hung up
        finally:
            self._inside.discard(writer)
            writer.close()

    async def _checked_connect(
        self, stream: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> tuple[ReaderAdapter, StreamWriterAdapter] | None:
        self._at_the_door[writer] = None
        if len(self._at_the_door) > MAX_AT_THE_DOOR:
            self._at_the_door.popitem(last=False)[0].transport.abort()
        try:
            connect = await _read_packet(stream, MAX_CONNECT_BYTES, CONNECT_WITHIN_S)
            translator = Mqtt5Translator(MAX_PACKET_BYTES) if is_version_5(connect) else None
            connect = translator.connect(connect) if translator else connect
            packet = await ConnectPacket.from_stream(BufferReader(connect))
        except Exception:  # amqtt's parser has no one error for "this is not MQTT"
            return None
        finally:
            self._at_the_door.pop(writer, None)
        replies = _Replies(writer, translator)
        if hmac.compare_digest((packet.password or "").encode(), self._password):
            clock = None if packet.username == HOST_USER else self._clock
            return _WholePackets(stream, connect, clock, translator), replies
        self._on_refusal(packet.username or "")
        replies.write(ConnackPacket.build(0, NOT_AUTHORIZED).to_bytes())
        return None


class _WholePackets(ReaderAdapter):  # type: ignore[misc]
    """Gives amqtt only packets within the limits. It would buffer any size and any number."""

    def __init__(
        self,
        stream: asyncio.StreamReader,
        first_packet: bytes,
        clock: Callable[[], float] | None,
        translator: Mqtt5Translator | None,
    ) -> None:
        """Without a `clock`, there is no limit on the rate."""
        self._clock = clock
        self._bucket = TokenBucket(MESSAGES_PER_S, BURST)
        self._stream = stream
        self._unread = first_packet
        self._translator = translator

    async def read(self, n: int = -1) -> bytes:
        if n and not self._unread:
            while self._clock and not self._bucket.spend(self._clock()):
                await asyncio.sleep(0.05)  # TCP then holds the sender back
            with suppress(TimeoutError, EOFError):  # nothing read is a hang-up
                packet = await _read_packet(self._stream, MAX_PACKET_BYTES, SILENCE_S)
                self._unread = self._translator.from_client(packet) if self._translator else packet
        data = self._unread if n < 0 else self._unread[:n]
        self._unread = self._unread[len(data) :]
        return data

    def feed_eof(self) -> None:
        self._stream.feed_eof()


class _Replies(StreamWriterAdapter):  # type: ignore[misc]
    def __init__(self, writer: asyncio.StreamWriter, translator: Mqtt5Translator | None) -> None:
        super().__init__(writer)
        self._translator = translator

    def write(self, data: bytes) -> None:
        """amqtt writes each packet whole."""
        super().write(self._translator.to_client(data) if self._translator else data)


async def _read_packet(stream: asyncio.StreamReader, max_bytes: int, within_s: float) -> bytes:
    async with asyncio.timeout(within_s):
        header = await stream.readexactly(2)
        while header[-1] & 0x80 and len(header) < 5:
            header += await stream.readexactly(1)
        length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(header[1:]))
        if length > max_bytes:
            raise ConnectionResetError(f"a packet can have up to {max_bytes:,} bytes")
        return header + await stream.readexactly(length)
