"""Many open pages, as bare event streams read by a process of their own."""

import multiprocessing
import selectors
import socket
import time
from contextlib import contextmanager


def open_stream(port, path, token):
    connection = socket.create_connection(("127.0.0.1", port))
    # HTTP/1.0, so that events arrive without chunk headers in them.
    head = f"GET {path} HTTP/1.0\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n\r\n"
    connection.sendall(head.encode())
    return connection


@contextmanager
def open_pages(port, pages):
    """`pages` are (path, token). Yields a function that ends the reading and returns how many
    were still open, and each line of the first page with the time at which it came.
    """
    ours, theirs = multiprocessing.Pipe()
    reader = multiprocessing.get_context("fork").Process(target=_read, args=(port, pages, theirs))
    reader.start()

    def finish():
        ours.send("stop")
        return ours.recv()

    try:
        yield finish
    finally:
        reader.kill()
        reader.join()


def _read(port, pages, parent):
    selector = selectors.DefaultSelector()
    for number, page in enumerate(pages):
        selector.register(open_stream(port, *page), selectors.EVENT_READ, number)
    selector.register(parent, selectors.EVENT_READ)
    lines, partial = [], b""
    while True:
        for key, _ in selector.select():
            if key.fileobj is parent:
                parent.send((len(selector.get_map()) - 1, lines))
                return
            if not (data := key.fileobj.recv(1 << 20)):
                selector.unregister(key.fileobj)
            elif key.data == 0:
                *whole, partial = (partial + data).split(b"\n")
                lines += [(time.time(), line) for line in whole if line]
