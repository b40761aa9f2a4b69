// Railroad Ink's touch. The host draws everything; these scripts choose what to show and to send.

import "./drawing.js";
import "./entry.js";
import "./pad.js";
import "./reveal.js";
