// The review layer. `store` has what it knows, `actions` what the author can do, and the other files draw.

import { refresh, refreshSite, step } from "./actions.js";
import { dock, drawBar, panel } from "./bar.js";
import { drawCards } from "./cards.js";
import { button, h } from "./dom.js";
import { followTheText, reopenDraft } from "./editor.js";
import { listen } from "./input.js";
import { markNumbers, markPassages, peek } from "./marks.js";
import { keepingPlace, layOutPairs, renewTheRest, showBody } from "./page.js";
import { canAnswer, doc, numberAt, redraw, settings, site, ui } from "./store.js";

const OFF = "pinpress review is off", page = document.documentElement;
const reload = () => dispatchEvent(new Event("pinpress-reload"));
const isWide = () => matchMedia("(min-width: 68rem)").matches;

function switchTo(isOn) {
  isOn ? delete localStorage[OFF] : localStorage[OFF] = "yes";
  reload();
}

function draw({ detail: passage }) {
  keepingPlace(passage, () => {
    if (doc.version) {
      showBody();
      if (ui.editor && !ui.busy) followTheText();
      markNumbers();
      markPassages();
      drawCards();
    }
    drawBar(() => switchTo(false));
    page.classList.toggle("pp-picking", canAnswer() && !!doc.numbers[numberAt(ui.passage)]?.free);
    page.classList.toggle("pp-finished", ui.finished);
    layOutPairs();
  });
}

/** After a save or a script's end. A document that can't be read keeps its page, beside the problem. */
async function catchUp() {
  const had = site.problems;
  try {
    if (settings.path) await refresh().catch(refusal => {
      if (refusal.status === 403) throw refusal;
      doc.hindrance = refusal.message;
    });
    await refreshSite();
    if (site.problems > had) ui.panel = "problems";
    redraw();
    if (!await renewTheRest()) reload();
  } catch (refusal) {
    if (refusal.status === 403) reload(); // another run has the port now
  }
}

async function start() {
  const isSent = location.hash === "#review";
  if (isSent) history.replaceState(null, "", location.pathname);
  if (isSent) delete localStorage[OFF];
  if (localStorage[OFF] && !settings.loose) {
    return document.body.append(h("aside.pp-ui.pp-off", { "aria-label": "Review" }, button("Show review", "", () => switchTo(true))));
  }
  page.classList.add("pp-on");
  document.body.append(panel, dock, peek);
  new ResizeObserver(() => page.style.setProperty("--pp-dock", `${dock.offsetHeight}px`)).observe(dock);
  addEventListener("pinpress-draw", draw);
  addEventListener("resize", layOutPairs);
  listen();
  let caughtUp = Promise.resolve();
  const later = () => { caughtUp = caughtUp.then(() => ui.finished || catchUp()); };
  addEventListener("pinpress-changed", event => {
    if (settings.path) event.preventDefault();
    if (settings.path) later();
  });
  addEventListener("pinpress-stopped", ({ detail }) => {
    if (ui.stopped === detail) return;
    ui.stopped = detail;
    redraw();
  });
  addEventListener("hashchange", () => {
    if (location.hash !== "#review") return;
    history.replaceState(null, "", location.pathname);
    step();
  });
  if (settings.path) await refresh().catch(() => {});
  const hasOwnOutputs = document.querySelector(".prose [data-value]");
  if (isWide()) ui.panel = doc.changes.length ? "changes" : settings.loose && doc.results && !hasOwnOutputs ? "results" : "";
  redraw();
  if (isSent) step();
  reopenDraft();
  later();
  await caughtUp;
  page.classList.add("pp-ready");
}

start();
