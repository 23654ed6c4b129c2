// The bar at the foot of the window, and the panel that it opens.

import { finish, leave, nextDocument, open, pin, step, undo } from "./actions.js";
import { choiceList, pinWords } from "./cards.js";
import { button, count, fill, h, sentence } from "./dom.js";
import { ACCOUNTS } from "./marks.js";
import { REST, alone, canPin, doc, numberAt, redraw, settings, site, theRest, ui } from "./store.js";

const KEYS = [
  ["j or s, k", "to the next open passage, or the one before"],
  ["J, K", "to the next passage of any kind, or the one before"],
  ["1 to 9", "take that source for the number"],
  ["a", "all of a table's cells follow their sources"],
  ["v", "go to the outputs' values; arrows move, Enter picks"],
  ["t", "type a number, or = and an expression"],
  ["g", "the number is given"],
  ["y", "the passage is right as shown"],
  ["i", "right, and independent of the results"],
  ["e", "edit the passage; Ctrl+Enter saves"],
  ["o", "go through the rest one by one"],
  ["u", "undo"],
  ["c, r, l", "changes, results, the list of what is left"],
  ["Esc", "close, or let go"],
];

const tray = h("div.pp-tray", { tabindex: -1 }), bar = h("div.pp-bar", { tabindex: -1 });
const body = h("div.pp-panel-body", { tabindex: 0, role: "group", "aria-labelledby": "pp-panel-title" });
const title = h("h2", { id: "pp-panel-title" }), other = h("div"), results = h("div.pp-results");
export const dock = h("section.pp-ui.pp-dock", { "aria-label": "Review" }, tray, bar, h("p.pp-unseen", { id: "pp-said", role: "status" }));
export const panel = h("aside.pp-ui.pp-panel", { hidden: true, "aria-label": "Review panel" },
  h("div.pp-panel-head", {}, title, button("Close", "", () => showPanel(ui.panel), ".pp-quiet")), body);
body.append(other, results);

export function showPanel(name) {
  const opener = bar.querySelector("[aria-expanded=true]"), wasInside = panel.contains(document.activeElement);
  ui.panel = ui.panel === name ? "" : name;
  if (wasInside) opener?.focus();
  redraw();
}

export function drawBar(switchOff) {
  const left = alone().length, rest = theRest().length, next = nextDocument(), elsewhere = site.documents.filter(each => each.left && each.path !== settings.path).length;
  const checked = doc.numbers.filter(number => ["bound", "traced", "worked"].includes(number.account)).length;
  const refusal = ui.refusal && (ui.refusal.passage === null || ui.refusal.passage === REST) && ui.refusal.text;
  const tab = (name, words, number, kind = "") => h("button.pp-tab" + kind, {
    type: "button", "aria-expanded": String(ui.panel === name), "data-focus": name, onclick: () => showPanel(name),
  }, words, number > 0 && [" ", h("span.pp-count", {}, number)]);
  const key = [left, rest, checked, next, elsewhere, doc.needsPin, doc.hindrance, doc.undo, doc.changes.length, canPin(), site.problems, site.warnings, ui.panel, ui.stopped, ui.finished, refusal, doc.version];
  fill(bar, key, () => ui.finished ? [h("p.pp-status", { "data-state": "done" }, "The review has ended, and all your answers are saved. You can close this tab.")] : [
    refusal && h("p.pp-refusal", { role: "alert" }, refusal),
    status(left, rest, checked, elsewhere),
    h("div.pp-tabs", {},
      doc.changes.length > 0 && tab("changes", "Changes", doc.changes.length),
      doc.results && tab("results", "Results"),
      tab("list", settings.loose ? "Documents" : "Posts", elsewhere),
      site.problems + site.warnings > 0 && tab("problems", site.problems ? "Problems" : "Warnings", site.problems || site.warnings, site.problems ? ".pp-bad" : ""),
      tab("help", "Help"),
      !settings.loose && h("button.pp-tab", { type: "button", onclick: switchOff }, "Hide review")),
    h("div.pp-row", {},
      doc.undo && button("Undo", "u", undo),
      left > 0 && button("Next", "j", () => step(), canPin() ? "" : ".pp-main"),
      canPin() && button(pinWords(), "", pin, ".pp-main"),
      !left && !canPin() && next && button(settings.loose ? "Next document" : "Next post", "", () => open(next), ".pp-main"),
      settings.canFinish && button("Finish", "q", finish, left || canPin() || next ? "" : ".pp-main")),
  ]);
  drawTray();
  drawPanel();
}

function status(left, rest, checked, elsewhere) {
  const say = (state, strong, ...more) => h("p.pp-status", { "data-state": state }, h("b", {}, strong), more.filter(Boolean).map(words => h("span", {}, words)));
  if (ui.stopped) return say("bad", "pinpress has stopped", "your answers so far are saved");
  if (doc.hindrance === "running") return say("waiting", "A script is running", "answers wait for its results");
  if (doc.hindrance) return say("bad", "No answers can be taken", sentence(doc.hindrance));
  if (!doc.version) return site.problems ? say("bad", count(site.problems, "problem")) : say(elsewhere ? "open" : "done", elsewhere ? `${count(elsewhere, settings.loose ? "document" : "post")} to review` : "Nothing to review");
  const numbers = doc.hasResults ? `${checked.toLocaleString("en")} of ${count(doc.numbers.length, "number")} checked` : "no results to check against";
  if (left) return say("open", `${count(left, "passage")} open`, rest > 0 && `${rest} more together`);
  if (rest) return say("open", `${count(rest, "passage")} to read together`);
  return doc.needsPin ? say("open", "Ready to pin", numbers) : say("done", "Nothing open", numbers);
}

/** What the values that were clicked would make of the number. */
function drawTray() {
  const number = numberAt(ui.passage), isShown = ui.values.length > 0 && number !== null;
  tray.hidden = !isShown;
  fill(tray, [isShown, number, ui.values, ui.picked], () => !isShown ? [] : [
    h("p.pp-why", {}, "A source for ", h("b", {}, doc.numbers[number].text)),
    ui.picked && (choiceList(number, ui.picked, ui.values) || h("p.pp-refusal", {}, "That can't give this number. Pick another value, or edit the passage.")),
    h("div.pp-row", {}, h("span.pp-quiet", {}, ui.values.length < 2 && "Click a second value for a gap or a ratio."), button("Cancel", "", leave, ".pp-quiet")),
  ]);
}

function drawPanel() {
  if (ui.finished || (ui.panel === "changes" && !doc.changes.length) || (ui.panel === "problems" && !site.report)) ui.panel = "";
  const [words, key, parts] = {
    changes: ["What has changed", doc.changes, changes],
    results: ["Results", "", () => []],
    list: ["What is left", site.documents, list],
    problems: ["Problems and warnings", site.report, () => [h("pre.pp-report", {}, site.report)]],
    help: ["Marks and keys", "", help],
  }[ui.panel] || ["", "", () => []];
  panel.hidden = !ui.panel;
  if (document.documentElement.dataset.ppPanel !== ui.panel) document.documentElement.dataset.ppPanel = ui.panel;
  title.textContent = words;
  document.documentElement.classList.toggle("pp-docked", !!ui.panel);
  fill(other, [ui.panel, key], parts);
  results.hidden = ui.panel !== "results";
  if (results.key !== doc.keys[1]) Object.assign(results, { key: doc.keys[1], innerHTML: doc.results || "" });
}

/** What is new, gone, renamed or on top comes first. */
function changes() {
  const isTelling = ([name, , , remark]) => !!remark || name === "a line";
  const row = ([name, old, now, remark]) => h("li", {},
    h("span.pp-name", {}, name, remark && [" ", h("span.pp-remark", {}, remark)]),
    h(old.length + now.length > 60 ? "span.pp-move.pp-long" : "span.pp-move", {}, old && h("del", {}, old), old && now && h("span.pp-arrow", {}, " → "), now && h("ins", {}, now)));
  return [h("ul.pp-changes", {}, doc.changes.toSorted((a, b) => isTelling(b) - isTelling(a)).map(row))];
}

function list() {
  const row = each => h("li", { "data-state": each.left ? "open" : "done" },
    h("a", { href: each.href + "#review", "aria-current": each.path === settings.path ? "page" : null }, each.title),
    h("span.pp-quiet", {}, each.left || "nothing left"));
  return [h("ul.pp-list", {}, site.documents.toSorted((a, b) => !a.left - !b.left).map(row))];
}

function help() {
  const rows = pairs => h("dl.pp-legend", {}, pairs.map(([term, words]) => [h("dt", {}, term), h("dd", {}, words)]));
  return [
    rows(Object.entries(ACCOUNTS).map(([account, words]) => [h("span", { "data-account": account }, "0.78"), [h("b", {}, account), " ", words]])),
    h("p.pp-quiet", {}, "Point at a number to light up its source, and click it to choose another. Each answer is saved at once."),
    rows([...KEYS, ...(settings.canFinish ? [["q", "finish"]] : [])].map(([keys, words]) => [h("kbd", {}, keys), words])),
  ];
}
