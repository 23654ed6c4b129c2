// What the author can do: move about, answer, edit and undo. A button and its key call the same function.

import { all, floor, isInView, sentence, unfold } from "./dom.js";
import { followTheText } from "./editor.js";
import { hostAt } from "./page.js";
import { REST, alone, ask, canAnswer, canConfirm, canPin, doc, doubtAt, numberAt, redraw, settings, site, take, theRest, ui } from "./store.js";

export const cardAt = passage => document.querySelector(`.pp-card[data-for="${passage}"]`);
export const announce = words => { document.getElementById("pp-said").textContent = words; };

function forgetChoices() {
  Object.assign(ui, { number: null, offered: null, values: [], picked: null, typing: null, refusal: null });
}

export function stay(passage) {
  if (ui.passage !== passage) forgetChoices();
  ui.passage = passage;
}

export function goTo(passage) {
  stay(passage);
  redraw();
  reveal();
}

/** Scrolls no more than it takes to show the passage and its card, and takes the focus there. */
export function reveal() {
  const card = cardAt(ui.passage), first = hostAt(ui.passage) || card;
  if (!card) return;
  unfold(card);
  if (ui.passage === REST) card.querySelector("details")?.unfold();
  const top = Math.min(first.getBoundingClientRect().top, card.getBoundingClientRect().top);
  const height = card.getBoundingClientRect().bottom - top, room = floor();
  if (top < 12 || top + height > room - 12) {
    const above = ui.passage === REST ? Math.max(12, (room - height) / 2) : Math.min((room - height) * 0.6, room - height - 16);
    scrollBy({ top: top - above, behavior: "instant" });
  }
  card.focus({ preventScroll: true });
}

function stops() {
  const own = ui.oneByOne ? [...alone(), ...theRest()].sort((a, b) => a - b) : alone();
  return cardAt(REST) ? [...own, REST] : own;
}

/** To the next thing that needs the author, or the one before, and round again at the end. */
export function step(direction = 1, among = stops()) {
  const order = passage => passage === REST ? Infinity : passage, from = ui.passage === null ? -direction * Infinity : order(ui.passage);
  const ordered = direction > 0 ? among : among.toReversed();
  const next = ordered.find(passage => direction * (order(passage) - from) > 0) ?? ordered[0];
  if (next !== undefined) goTo(next);
}

export const stepAmongAll = direction => step(direction, [...doc.passages.keys()]);

export function oneByOne() {
  Object.assign(ui, { oneByOne: true, passage: null });
  step(1, theRest());
}

export async function choose(number) {
  const passage = doc.numbers[number].passage;
  forgetChoices();
  Object.assign(ui, { passage, number });
  redraw(passage);
  if (doc.numbers[number].free && canAnswer()) await fetchChoices({ number }, choices => { ui.offered = choices; });
}

export async function pickValue(id) {
  const number = numberAt(ui.passage);
  if (number === null || !doc.numbers[number].free || !canAnswer()) return;
  ui.values = ui.values.includes(id) ? ui.values.filter(other => other !== id) : [...ui.values.slice(0, 1), id];
  ui.picked = null;
  redraw();
  if (ui.values.length) await fetchChoices({ number, values: ui.values }, choices => { ui.picked = choices; });
}

async function fetchChoices(request, keep) {
  const moment = () => JSON.stringify([doc.version, numberAt(ui.passage), ui.values]), asked = moment();
  try {
    const { choices } = await ask("choices", request);
    if (asked === moment()) keep(choices);
  } catch (refusal) {
    ui.refusal = { passage: ui.passage, text: `${sentence(refusal.message)}.` };
  }
  redraw();
}

export function leave() {
  const was = ui.passage, wasPicking = document.activeElement.matches("[data-value]");
  if (ui.values.length || ui.typing !== null) Object.assign(ui, { values: [], picked: null, typing: null, refusal: null });
  else if (wasPicking) document.activeElement.blur();
  else if (ui.number !== null) forgetChoices();
  else if (ui.panel) ui.panel = "";
  else ui.passage = null;
  redraw();
  if (wasPicking) reveal();
  else cardAt(was)?.focus({ preventScroll: true });
}

/** After a change from outside, numbers and passages may have other places. */
function follow(state) {
  if (doc.version && state.version !== doc.version) {
    forgetChoices();
    ui.answered = [];
    if (state.passages.length !== doc.passages.length) ui.passage = null;
  }
  take(state);
}

export async function refresh() {
  const asked = doc.version, state = await ask("state");
  if (ui.busy || asked !== doc.version) return; // an answer has come between, and brings a newer one
  follow(state);
  redraw();
}

export async function refreshSite() {
  Object.assign(site, await ask("overview"));
  redraw();
}

/** One at a time, so that no key can answer a question that is not on the page yet. An answer shows as soon as it is
 * saved, by `foresee`. Checking the whole document again takes longer, and its result follows. */
export async function act(passage, request, words, foresee = () => {}) {
  if (ui.busy) return false;
  const page = document.documentElement, byKeyboard = page.dataset.ppInput === "keys";
  const wasFocused = cardAt(passage)?.contains(document.activeElement), was = doc.version;
  page.classList.toggle("pp-busy", ui.busy = true);
  let refusal = null;
  try {
    const { version } = await ask("act", request);
    noteAnswer(passage, request, words, was, version);
    foresee();
    take({});
    if (request.do !== "edit") redraw(passage);
    announce(words);
  } catch (error) {
    refusal = error;
  }
  await ask("state").then(follow, () => {});
  if (refusal) {
    const ending = refusal.status === 409 ? ", so nothing was written." : /[.?]$/.test(refusal.message) ? "" : ".";
    if (request.do === "edit") ui.passage = passage = followTheText();
    ui.refusal = { passage, status: refusal.status, text: sentence(refusal.message) + ending };
  } else if (request.do === "edit") {
    ui.editor = null;
  }
  page.classList.toggle("pp-busy", ui.busy = false);
  redraw(passage);
  const isSettled = request.do !== "undo" && passage !== REST && !stops().includes(passage);
  if (byKeyboard && !refusal) isSettled ? step() : reveal();
  else if (wasFocused && document.activeElement === document.body) cardAt(passage)?.focus({ preventScroll: true });
  return !refusal;
}

function noteAnswer(passage, request, words, was, version) {
  forgetChoices();
  ui.passage = passage;
  doc.version = version;
  if (request.do === "undo") ui.answered.pop();
  else if (version !== was) ui.answered.push({ passage, words });
  const mayTouchIt = ["undo", "pin"].includes(request.do) || passage === ui.editor?.passage;
  if (ui.editor?.version === was && !mayTouchIt) ui.editor.version = version;
}

function settle(number, change) {
  const doubt = doubtAt(doc.numbers[number].passage);
  if (doubt) doubt.questions = doubt.questions.filter(question => question.number !== number);
  Object.assign(doc.numbers[number], change);
}

function answer(number, request, words, change) {
  const { passage, text, free } = doc.numbers[number];
  if (canAnswer() && (free || request.do === "type")) return act(passage, { ...request, number }, `${text} ${words}`, () => change && settle(number, change));
}

export const give = number => answer(number, { do: "given" }, "is given", { account: "given" });
export const retype = (number, text) => answer(number, { do: "type", text }, `is now ${text}`);

export function takeExpression(number, text, choice) {
  const words = `${choice.agrees ? "is" : `is now ${choice.text},`} bound to ${choice.source}`;
  return answer(number, { do: "type", text }, words, { account: "bound", text: choice.text });
}

export function takeChoice(number, index, choice, values = []) {
  const words = choice.agrees ? "is bound to its source" : `is now ${choice.text}`;
  return answer(number, { do: "choice", choice: index, values }, words, { account: "bound", text: choice.text });
}

export function takeCells(passage) {
  const cells = doubtAt(passage)?.cells.length;
  if (cells && canAnswer()) return act(passage, { do: "cells", passage }, `${cells} cells follow their sources`);
}

export function startTyping(number) {
  if (!canAnswer()) return;
  stay(doc.numbers[number].passage);
  ui.typing = number;
  redraw(ui.passage);
  cardAt(ui.passage).querySelector("input").focus();
}

export function confirm(passage, independent = false) {
  if (!canConfirm(passage) || (independent && !doubtAt(passage).reason)) return;
  const words = independent ? "Confirmed, and never asked again until it is edited" : "Confirmed";
  return act(passage, { do: independent ? "independent" : "confirm", passage }, words, () => {
    for (const { number, mend } of doubtAt(passage).questions) if (mend) settle(number, { text: mend });
    doc.doubts = doc.doubts.filter(doubt => doubt.passage !== passage);
  });
}

export const pin = () => canPin() && act(REST, { do: "pin" }, "Pinned");
export const undo = () => doc.undo && act(ui.answered.at(-1)?.passage ?? ui.passage, { do: "undo" }, `Took back ${doc.undo}`);
export const nextDocument = () => site.documents.find(other => other.left && other.path !== settings.path);
export const open = other => { location.href = other.href + "#review"; };

export async function finish() {
  if (!settings.canFinish) return;
  await ask("finish").catch(() => {});
  ui.finished = true;
  redraw();
}

/** The keyboard's way to a value: from the one nearest above the passage, by the arrow keys. */
export function focusValues() {
  const shown = () => all("[data-value]").filter(value => value.checkVisibility());
  if (!shown().length) {
    ui.panel = "results";
    redraw();
  }
  const here = (hostAt(ui.passage) || cardAt(ui.passage))?.getBoundingClientRect().top ?? 0;
  const inPage = shown().filter(value => !value.closest(".pp-ui"));
  focusValue(inPage.findLast(value => value.getBoundingClientRect().top < here) || shown()[0]);
}

export function moveAmongValues(from, key) {
  const values = all("[data-value]").filter(value => value.checkVisibility()), at = values.indexOf(from);
  const box = value => value.getBoundingClientRect(), isBack = key === "ArrowLeft" || key === "ArrowUp";
  let next = isBack ? values.slice(0, at).reverse() : values.slice(at + 1);
  if (key === "ArrowUp" || key === "ArrowDown") {
    next = next.filter(value => Math.abs(box(value).top - box(from).top) > 4).slice(0, 50);
    const row = next.filter(value => Math.abs(box(value).top - box(next[0]).top) <= 4);
    next = row.sort((a, b) => Math.abs(box(a).right - box(from).right) - Math.abs(box(b).right - box(from).right));
  }
  focusValue(next[0]);
}

function focusValue(value) {
  if (!value) return;
  value.tabIndex = -1;
  value.focus({ preventScroll: true });
  if (!isInView(value)) value.scrollIntoView({ block: "center", inline: "nearest" });
}
