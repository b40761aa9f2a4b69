// Railroad Ink's touch. The host draws everything; these scripts choose what to show and to send.

import { onSwap } from "/static/shell/table.js";
import { relight } from "./lights.js";
import "./dice.js";
import "./drawing.js";
import "./focus.js";
import "./hint.js";
import "./pad.js";
import "./reveal.js";
import "./snapshot.js";

onSwap(relight);
