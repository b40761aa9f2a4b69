"""A USB cable that can be pulled, or can spoil a byte, at a chosen point in the traffic."""

import os
import select
import threading
import tty


class Cable:
    """Joins the pty `port` to a board's. Once `pull_at` has gone by, the port is gone."""

    def __init__(self, board_port, pull_at=None, spoil=None):
        self._board = os.open(board_port, os.O_RDWR | os.O_NOCTTY)
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        self.port = os.ttyname(self._theirs)
        self.sent = b""
        self._pull_at, self._spoil = pull_at, spoil
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._carry)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()
        os.close(self._theirs)

    def _carry(self):
        os.set_blocking(self._ours, False)
        try:
            while not self._done.is_set():
                ready, _, _ = select.select([self._board, self._ours], [], [], 0.05)
                if self._board in ready:
                    os.write(self._ours, os.read(self._board, 4096))
                if self._ours in ready:
                    data = os.read(self._ours, 4096)
                    self.sent += data
                    if self._pull_at and self._pull_at(self.sent):
                        return
                    os.write(self._board, data.replace(*self._spoil) if self._spoil else data)
        finally:
            os.close(self._ours)
            os.close(self._board)
