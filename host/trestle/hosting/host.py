"""A running host: the store, the tables, the links and the pages, wired together."""

import errno
import logging
import socket
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from threading import Thread

from flask import Flask

from trestle.devices.health.condition import Notice
from trestle.devices.health.troubles import port_trouble
from trestle.history.history import History
from trestle.hosting.automation.automation import automating
from trestle.hosting.network import lan_address
from trestle.hosting.node_orders import NodeOrders
from trestle.hosting.plugins import installed_games
from trestle.links.broker import EmbeddedBroker
from trestle.links.exchange import Exchange
from trestle.links.mqtt import HOST_USER, BrokerAddress, MqttLink
from trestle.links.serial_port import SerialLink
from trestle.play.venue import Venue
from trestle.play.workers import Workers
from trestle.store.clock import Clock
from trestle.store.database import StoreError
from trestle.store.secrets import secret
from trestle.store.store import Store
from trestle.web.access import owner_link
from trestle.web.app import create_app
from trestle.web.server import WebServer

TICK_S = 0.1
JOBS_AT_ONCE = 2  # so that one long game holds up no other
_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # and how this computer reaches each
_DAMAGED = Notice("database-damaged", "The host's database is damaged. Tell the owner.")

log = logging.getLogger(__name__)


class CannotStart(Exception):
    """What stands in the way, and what to do about it."""


@dataclass(frozen=True)
class HostSettings:
    bind: str
    port: int
    mqtt_port: int
    broker: BrokerAddress | None = None
    serial_ports: tuple[str, ...] = ()
    public_name: str | None = None
    home_assistant: bool = False


@dataclass(frozen=True)
class Host:
    venue: Venue
    exchange: Exchange
    automation: tuple[Callable[[], None], ...]  # its ticks
    links: tuple[MqttLink, ...]
    broker: BrokerAddress
    url: str  # as phones reach it

    @property
    def owner_url(self) -> str:
        return owner_link(self.url, self.venue.owner_token)

    def tick(self) -> None:
        ticks = self.exchange.tick, self.venue.tick, *self.automation
        for tick in (*ticks, *(link.tick for link in self.links)):
            try:
                tick()
            except Exception:  # whatever it is, the games go on
                log.exception("A tick of the host failed.")


@contextmanager
def running_host(
    settings: HostSettings,
    data_dir: Path,
    clock: Clock | None = None,
    random: Random | None = None,
    add_pages: Callable[[Flask], None] = lambda _: None,
) -> Iterator[Host]:
    with ExitStack() as opened:
        try:
            store = opened.enter_context(closing(Store(data_dir)))
            pools = [ThreadPoolExecutor(JOBS_AT_ONCE, name) for name in ("referee", "replay")]
            for pool in pools:
                opened.callback(pool.shutdown, cancel_futures=True)
            think = opened.enter_context(closing(Workers())).submit
            run_aside, replay_aside = (pool.submit for pool in pools)
            venue = Venue(store, installed_games(), clock, random, run_aside, replay_aside, think)
            password = secret(data_dir, "broker-password")
        except StoreError as error:
            raise CannotStart(str(error)) from error
        exchange = Exchange(venue.devices)
        NodeOrders(venue, exchange)
        with _listening(settings.bind, settings.port, "--port"):
            web = opened.enter_context(WebServer(settings.bind, settings.port))
        broker = settings.broker or _embed_broker(settings, password, venue, opened)
        for path in settings.serial_ports:
            opened.enter_context(closing(_open_serial(path, exchange)))
        # Two connections, so that a die never waits in line behind every plate's samples.
        samples = opened.enter_context(closing(MqttLink(broker, exchange, ["samples"])))
        mqtt = opened.enter_context(closing(MqttLink(broker, exchange, ["heartbeat", "event"])))
        url = _url(settings, web.port)
        automation = opened.enter_context(automating(venue, broker, url, settings.home_assistant))
        app = create_app(venue, history_of(venue), base_url=url, host_names=_host_names(settings))
        add_pages(app)
        web.start(app)
        # Reading every page takes longer with each game stored, so play does not wait for it.
        Thread(target=_check, args=(store, venue), name="database check", daemon=True).start()
        yield Host(venue, exchange, automation, (samples, mqtt), broker, url)


def history_of(venue: Venue) -> History:
    return History(venue.transactions, venue.games, venue.take_off_table)


def _embed_broker(
    settings: HostSettings, password: str, venue: Venue, opened: ExitStack
) -> BrokerAddress:
    def on_refusal(user: str) -> None:
        venue.devices.refused_logins.append((user[:40], venue.clock()))

    with _listening(settings.bind, settings.mqtt_port, "--mqtt-port, or use it with --broker"):
        broker = EmbeddedBroker(
            settings.bind, settings.mqtt_port, password, on_refusal, venue.clock
        )
    opened.callback(broker.close)
    address = _EVERY_ADDRESS.get(settings.bind, settings.bind)
    return BrokerAddress(address, broker.port, HOST_USER, password)


@contextmanager
def _listening(bind: str, port: int, flag: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            trouble = f"Port {port} is in use, so stop what has it or choose another with {flag}."
        elif error.errno == errno.EACCES:
            trouble = f"Port {port} needs administrator's rights, so choose another with {flag}."
        else:
            trouble = f"Cannot listen on {bind}, so give --bind one of this computer's addresses."
        raise CannotStart(trouble) from error


def _open_serial(path: str, exchange: Exchange) -> SerialLink:
    try:
        return SerialLink(path, exchange)
    except OSError as error:
        why = port_trouble(error)
        raise CannotStart(f"Cannot open {path}: {why.evidence}. {why.action}") from error


def _url(settings: HostSettings, port: int) -> str:
    name = settings.public_name or (
        lan_address() if settings.bind in _EVERY_ADDRESS else settings.bind
    )
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def _host_names(settings: HostSettings) -> list[str]:
    own = socket.gethostname().lower()
    names = [own, f"{own.split('.')[0]}.local"]
    return [*names, settings.public_name.lower()] if settings.public_name else names


def _check(store: Store, venue: Venue) -> None:
    try:
        store.check()
    except StoreError as error:
        log.warning("%s", error)
        venue.notices = (_DAMAGED,)
