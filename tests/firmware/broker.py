"""A broker on loopback that works only when asked, so that it keeps to a virtual clock."""

import socket
from contextlib import suppress

from tests.firmware.mqtt_session import MqttSession


class SteppedBroker:
    PASSWORD = "open sesame"

    def __init__(self, on_publish):
        self.port = 0
        self.frozen = False  # packets vanish, and nobody is told
        self.sessions = []
        self._on_publish = on_publish
        self._connections = {}
        self._server = None
        self.start()

    def start(self):
        self._server = socket.create_server(("127.0.0.1", self.port))
        self._server.setblocking(False)
        self.port = self._server.getsockname()[1]

    def stop(self):
        for connection in [*self._connections, self._server]:
            if connection:
                connection.close()
        self._connections, self._server = {}, None

    def send_raw(self, data):
        for connection in self._connections:
            connection.send(data)

    def serve(self):
        with suppress(BlockingIOError):
            while self._server:
                connection, _ = self._server.accept()
                connection.setblocking(False)
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.sessions.append(MqttSession(self.PASSWORD, self._on_publish))
                self._connections[connection] = self.sessions[-1]
        for connection, session in list(self._connections.items()):
            try:
                data = connection.recv(1 << 20)
                session.broken |= self.frozen and bool(data)
                connection.send(session.receive(data))
            except BlockingIOError:
                continue
            except ConnectionError:
                data = b""
            if not data:
                connection.close()
                del self._connections[connection]
