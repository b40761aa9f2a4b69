// A Pico with HX711s on its pins, stepped by the benchmark. Each line in is a JSON order,
// {ms, usb}, and each line out says what happened meanwhile: {usb, busyNs, reset}.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const plan = JSON.parse(readFileSync(process.argv[2], "utf8"));
const load = createRequire(`${plan.packages}/`);
const { RP2040, USBCDC, GPIOPinState } = load("rp2040js");
const { SimulationClock } = load(`${plan.packages}/node_modules/rp2040js/dist/cjs/clock/simulation-clock.js`);

const CYCLE_NS = 8;
const FLASH_START = 0x10000000;
const WATCHDOG = 0x40058;

// Code runs from flash through 16 kB of cache, in two ways of 8-byte lines. The emulator has none.
const MISS_CYCLES = 56;
const SETS = 1024;
const cached = new Int32Array(2 * SETS).fill(-1);
let waitCycles = 0;

function touch(address) {
  if (address >>> 24 !== FLASH_START >>> 24) return address;
  const line = address >>> 3;
  const newest = 2 * (line % SETS);
  if (cached[newest] !== line) {
    if (cached[newest + 1] !== line) waitCycles += MISS_CYCLES;
    cached[newest + 1] = cached[newest];
    cached[newest] = line;
  }
  return address;
}

class Pico extends RP2040 {
  readUint8(address) {
    return super.readUint8(touch(address));
  }
  readUint16(address) {
    return super.readUint16(touch(address));
  }
  readUint32(address) {
    return super.readUint32(touch(address));
  }
}

const clock = new SimulationClock();
const pico = new Pico(clock);
const quiet = () => {};
pico.logger = { debug: quiet, info: quiet, warn: quiet, error: quiet };
pico.loadBootrom(Uint32Array.from(plan.bootrom));
pico.flash.fill(0xff).set(readFileSync(plan.flash));
pico.core.PC = FLASH_START;
let reset = false;
pico.peripherals[WATCHDOG].onWatchdogTrigger = () => {
  reset = true;
};

// Its nth conversion is ready at n periods, and has the value n.
class Converter {
  constructor({ data, clock: clockPin, machine, periodUs }) {
    this.data = pico.gpio[data];
    this.pio = pico.pio[machine >> 2];
    this.machine = this.pio.machines[machine & 3];
    this.pio.run = quiet; // it would run for ever; it is stepped only when there is a word
    this.count = 0;
    this.bitsLeft = 0;
    this.data.setInputValue(true);
    pico.gpio[clockPin].addListener((level) => level === GPIOPinState.High && this.shift());
    const alarm = clock.createAlarm(() => {
      alarm.schedule(periodUs * 1000);
      this.convert();
    });
    alarm.schedule(periodUs * 1000);
  }

  convert() {
    this.count += 1;
    this.data.setInputValue(true);
    this.stepPio(2);
    this.bitsLeft = 24;
    this.data.setInputValue(false);
    this.stepPio(90);
  }

  shift() {
    this.bitsLeft -= 1;
    this.data.setInputValue(this.bitsLeft < 0 || Boolean((this.count >> this.bitsLeft) & 1));
  }

  stepPio(instructions) {
    for (let done = 0; done < instructions && this.machine.enabled; done++) {
      this.machine.step();
      this.pio.checkChangedPins();
    }
  }
}
for (const cell of plan.cells) new Converter(cell);

const usb = new USBCDC(pico.usbCtrl);
let fromBoard = [];
let toBoard = Buffer.alloc(0);
let roomBytes = 0;
usb.onSerialData = (bytes) => fromBoard.push(Buffer.from(bytes));
pico.usbCtrl.writeDelayMicroseconds = 60;
// The emulator would answer each read at once with nothing, and keep the board busy with that.
pico.usbCtrl.onEndpointRead = (endpoint, size) => {
  if (endpoint) roomBytes = size;
};

function feedUsb() {
  if (!(roomBytes && toBoard.length && usb.initialized)) return;
  const packet = toBoard.subarray(0, roomBytes);
  toBoard = toBoard.subarray(packet.length);
  roomBytes = 0;
  pico.usbCtrl.endpointReadDone(usb.outEndpoint, packet, 60);
}
const frame = clock.createAlarm(() => {
  frame.schedule(1e6);
  feedUsb();
});
frame.schedule(1e6);

function runUntil(endNs) {
  let busyNs = 0;
  while (clock.nanos < endNs && !reset) {
    if (pico.core.waiting) {
      clock.tick(clock.nanosToNextAlarm);
    } else {
      const spentNs = (pico.core.executeInstruction() + waitCycles) * CYCLE_NS;
      waitCycles = 0;
      busyNs += spentNs;
      clock.tick(spentNs);
    }
  }
  return busyNs;
}

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  toBoard = Buffer.concat([toBoard, Buffer.from(order.usb, "base64")]);
  const busyNs = runUntil(order.ms * 1e6);
  console.log(JSON.stringify({ usb: Buffer.concat(fromBoard).toString("base64"), busyNs, reset }));
  fromBoard = [];
}
