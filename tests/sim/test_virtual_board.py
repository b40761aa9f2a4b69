import serial

from tests.firmware.workbench import Ramps, Workbench, frame
from tests.support.processes import wait_for
from trestle.sim.board import PtyBridge, VirtualNode


def evening(seed):
    with Workbench() as bench:
        bench.radio.loss = 0.3
        die, host = bench.radio.add_pixels(), bench.add_node(cells=Ramps(), seed=seed)
        bench.wait(2)
        die.roll(3)
        bench.wait(2)
    return host.heartbeats, host.events, host.samples


def test_a_seed_repeats_a_run():
    assert evening(1) == evening(1) != evening(2)


def test_a_node_that_is_off_is_silent_and_its_neighbour_is_not(bench):
    off, on = bench.add_node(cells=Ramps()), bench.add_node()
    off.node.power_off()
    bench.wait(3.5)
    assert (len(off.heartbeats), len(on.heartbeats)) == (0, 4)
    off.node.power_on()
    bench.wait(1)
    assert off.heartbeats[0]["t_ms"] == 0
    assert off.counts(1)[0] > 3.5 * 80


def test_a_node_behind_a_pty():
    node = VirtualNode("dice-1")
    bridge, heard = PtyBridge(node.cable), bytearray()

    def step():
        node.run_until(node.now_s + 0.5)
        bridge.pump()
        heard.extend(port.read(65536))
        return b'"token":77' in heard

    with serial.Serial(bridge.path, timeout=0) as port:
        port.write(frame("dice-1/sync", b'{"v":1,"token":77,"connect":[]}'))
        wait_for(step)
    bridge.close()
    assert heard.startswith(b"@dice-1/heartbeat {")
