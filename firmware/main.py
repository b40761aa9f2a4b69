"""MicroPython runs this file at power-on."""

import os

# A watchdog cannot be stopped once armed, and would reset the board in the middle of a copy.
# So `trestle flash` leaves this file and resets the board, and removes it when it has finished.
if "maintenance" in os.listdir():
    print("Trestle maintenance boot. Run `trestle flash` to finish.")
else:
    from trestle_node.node import run

    run()
