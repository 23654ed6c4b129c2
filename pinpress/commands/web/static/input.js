// The keys, which are the terminal's, and the pointer.

import * as act from "./actions.js";
import { showPanel } from "./bar.js";
import { FIRST_CHOICES, showAll } from "./cards.js";
import { button, h, isInView } from "./dom.js";
import { edit } from "./editor.js";
import { lightNumber, lightQuotes, putOut } from "./marks.js";
import { hostAt, isOriginal, passageOf } from "./page.js";
import { REST, choicesFor, doc, numberAt, redraw, ui } from "./store.js";

const ANYWHERE = {
  j: () => act.step(), s: () => act.step(), k: () => act.step(-1), J: () => act.stepAmongAll(1), K: () => act.stepAmongAll(-1),
  o: act.oneByOne, u: act.undo, q: act.finish, Escape: act.leave,
  c: () => showPanel("changes"), r: () => showPanel("results"), l: () => showPanel("list"), "?": () => showPanel("help"),
};

function answerFor(key) {
  const passage = ui.passage, number = numberAt(passage);
  if (passage === REST) return key === "y" && act.pin;
  const ofPassage = { y: () => act.confirm(passage), i: () => act.confirm(passage, true), e: () => edit(passage), a: () => act.takeCells(passage) };
  if (number === null) return ofPassage[key];
  if (/^[1-9]$/.test(key)) return () => takeChoice(number, key - 1);
  return { ...ofPassage, g: () => act.give(number), t: () => act.startTyping(number), v: act.focusValues }[key];
}

function takeChoice(number, index) {
  if (ui.values.length) return ui.picked?.[index] && act.takeChoice(number, index, ui.picked[index], ui.values);
  const choice = choicesFor(number)[index];
  if (choice) index < FIRST_CHOICES || ui.unfolded.has(number) ? act.takeChoice(number, index, choice) : showAll(number);
}

function onKey(event) {
  const { key, target } = event, isTyping = target.matches("input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable]");
  document.documentElement.dataset.ppInput = "keys";
  if (ui.finished || event.ctrlKey || event.metaKey || event.altKey || target.matches("textarea") || (isTyping && key !== "Escape")) return;
  let action = Object.hasOwn(ANYWHERE, key) && ANYWHERE[key];
  if (target.matches("[data-value]") && key.startsWith("Arrow")) action = () => act.moveAmongValues(target, key);
  else if (target.matches("[data-value], [data-number]") && ["Enter", " "].includes(key)) action = () => press(target, true);
  else if (!action && ui.passage !== null && key.length === 1 && (action = answerFor(key))) {
    // A key answers only what the author can see, and a key that is held down only once.
    const card = act.cardAt(ui.passage);
    if (event.repeat || ui.editor?.passage === ui.passage) action = key === "e" ? action : () => {};
    else if (card && !isInView(card) && !ui.values.length) action = act.reveal;
  }
  if (!action) return;
  event.preventDefault();
  putOut();
  if (!ui.busy) action();
}

async function press(mark, byKeyboard) {
  if (mark.dataset.value) return act.pickValue(+mark.dataset.value);
  if (!isOriginal(mark) || doc.hindrance) return;
  putOut();
  const chosen = act.choose(+mark.dataset.number);
  if (byKeyboard) act.reveal();
  await chosen;
}

/** One of the rest gets its card on a click, unless that was for a link or to select some text. */
function openPassage(target) {
  if (!target.closest("[data-state=rest]") || target.closest("a, button, summary, label, .pp-ui") || !getSelection().isCollapsed) return;
  act.stay(passageOf(target));
  redraw(ui.passage);
}

const pencil = h("div.pp-ui.pp-pencil", { hidden: true }, button("Edit", "", () => edit(pencil.passage), ".pp-quiet"));

function onPoint(event) {
  const target = event.target, mark = target.closest?.("[data-number], [data-value]");
  if (mark) mark.dataset.value ? lightQuotes(mark) : lightNumber(mark);
  else if (!target.closest?.(".pp-choice")) putOut();
  const passage = event.type === "pointerover" && target.closest(".prose, .intro") ? passageOf(target) : null;
  if (passage === null || !hostAt(passage)) return;
  const box = hostAt(passage).getBoundingClientRect();
  Object.assign(pencil, { passage, hidden: !!act.cardAt(passage)?.querySelector("textarea, [data-focus=Edit]") });
  const isBeside = box.right + 60 < document.documentElement.clientWidth;
  pencil.style.cssText = `top: ${box.top + scrollY - (isBeside ? 0 : 24)}px; left: ${box.right + scrollX + (isBeside ? 6 : -48)}px`;
}

export function listen() {
  document.documentElement.append(pencil); // the body may be narrower than the window
  pencil.setAttribute("aria-hidden", "true"); // the keyboard has `J` and `e`
  pencil.firstChild.tabIndex = -1;
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", () => { document.documentElement.dataset.ppInput = "pointer"; }, true);
  addEventListener("pointerover", onPoint);
  addEventListener("focusin", onPoint);
  addEventListener("wheel", putOut, { passive: true });
  addEventListener("pinpress-draw", () => { pencil.hidden = true; });
  addEventListener("click", event => {
    const mark = event.target.closest("[data-number], [data-value]");
    if (ui.finished) return;
    if (!mark) return openPassage(event.target);
    event.preventDefault();
    press(mark, false);
  });
}
