"""A TV whose speech is written down. The test says when time passes for the caller."""

from markupsafe import Markup

from tests.support.browser import live, visit
from trestle.web.screens import Screens

VOICES = [
    {"name": "Anna", "lang": "de-DE", "localService": True, "default": True},
    {"name": "Cloud", "lang": "en-GB", "localService": False, "default": False},
    {"name": "Karen", "lang": "en_AU", "localService": True, "default": False},
]
# `ears.fate` is what becomes of an utterance: "end", an error's name, or null for nothing at all.
LISTEN = """{
    const note = (what) => {
        const heard = JSON.parse(sessionStorage.getItem("heard") ?? "[]");
        sessionStorage.setItem("heard", JSON.stringify([...heard, what]));
    };
    const ears = window.ears = { fate: "end", voices: [], notes: 0, passedMs: 0 };
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    Object.defineProperty(window, "speechSynthesis", { value: {
        getVoices: () => [...ears.voices],
        cancel: () => note("(cut)"),
        speak(utterance) {
            if (!utterance.text) return;
            ears.last = utterance;
            if (ears.fate === "end" || !ears.fate) note(utterance.text);
            if (ears.fate === "end") utterance.onend();
            else if (ears.fate) utterance.onerror({ error: ears.fate });
        },
    }});
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (at) { ears.notes++; start.call(this, at); };

    const { setTimeout: set, clearTimeout: clear } = window;
    const now = performance.now.bind(performance);
    const held = new Map();
    let id = 0;
    performance.now = () => now() + ears.passedMs;
    window.setTimeout = (then, ms) => {
        if (!ms || !/(caller|voice)\\.js/.test(Error().stack)) return set(then, ms);
        held.set(--id, { ms, run: then });
        return id;
    };
    window.clearTimeout = (timer) => held.delete(timer) || clear(timer);
    // Any sound is over within two seconds.
    ears.settle = async (passedMs) => {
        await new Promise((done) => requestAnimationFrame(() => set(done)));
        ears.passedMs += passedMs;
        let due = [...held].filter(([, { ms }]) => ms <= passedMs);
        do {
            for (const [timer, { run }] of due) held.delete(timer) && run();
            await new Promise((done) => set(done));
            due = [...held].filter(([, { ms }]) => ms < 2000);
        } while (due.length);
        const heard = JSON.parse(sessionStorage.getItem("heard") ?? "[]");
        sessionStorage.removeItem("heard");
        return heard;
    };
}"""
_SHOWN = """async ([sheet, passedMs]) => {
    const shown = () => document.querySelector("[data-cues]")?.dataset.cues;
    while (!("live" in document.body.dataset) || shown() !== sheet) {
        await new Promise((done) => document.addEventListener("trestle:swap", done));
        await new Promise(requestAnimationFrame);
    }
    return ears.settle(passedMs);
}"""


class Ears:
    def __init__(self, evening, browse, query="", before="", click=True):
        """`before` is a script that runs ahead of each page's own."""
        self.evening = evening
        url = evening.url or evening.serve()
        self.tv = browse(f"{url}/rules", (960, 540))
        self.tv.add_init_script(LISTEN + before)
        visit(self.tv, f"{url}/tables/1/tv{query}")
        if click:
            self.tv.mouse.click(480, 20)

    def hear(self, after_s=0):
        """All that has been spoken since the last time, once the TV shows the table as it is."""
        region = Screens(self.evening.venue.games).tv(self.evening.table).regions["cues"]
        sheet = Markup(region.split('"')[1]).unescape()
        return self.tv.evaluate(_SHOWN, [sheet, 1000 * after_s])

    def reload(self):
        self.tv.reload()
        live(self.tv)

    def set(self, **how):
        self.tv.evaluate("(how) => { Object.assign(ears, how); }", how)

    def hear_notes(self, least):
        """Wait until that many more have been played."""
        self.tv.wait_for_function("(least) => ears.notes >= least", arg=least)
        self.set(notes=0)

    def read_out(self):
        """The live regions' lines: the urgent ones, then the others."""
        lines = self.tv.locator("#caller-alert p"), self.tv.locator("#caller-log p")
        return tuple(each.all_text_contents() for each in lines)
