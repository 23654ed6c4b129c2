// The card under a passage: why it is shown, and the answers that it can take.

import { choose, confirm, give, goTo, nextDocument, oneByOne, open, pin, startTyping, stay, takeCells, takeChoice, undo, finish, step } from "./actions.js";
import { all, button, count, fill, h, oldAndNew, sentence, withCode } from "./dom.js";
import { edit, editorParts } from "./editor.js";
import { field } from "./field.js";
import { ACCOUNTS, accountOf, light, putOut } from "./marks.js";
import { hostAt, proseOf, putCard } from "./page.js";
import { REST, alone, askedIn, canAnswer, canConfirm, canPin, choicesFor, doc, doubtAt, faultsAt, numberAt, openIn, questionFor, redraw, settings, theRest, ui } from "./store.js";

export const FIRST_CHOICES = 3;
const cards = new Map();

export function drawCards() {
  const last = ui.answered.at(-1), open = new Set(alone());
  const answered = new Map(ui.answered.map(each => [each.passage, each]));
  const wanted = new Set([...open, ...answered.keys(), ui.passage, ui.editor?.passage, ui.refusal?.passage]);
  for (const passage of wanted) if (!(passage in doc.passages)) wanted.delete(passage);
  if (canAnswer() && (theRest().length || doc.needsPin || ui.answered.length || ui.passage === REST)) wanted.add(REST);
  for (const [passage, card] of cards) if (!wanted.has(passage)) cards.delete(passage) && card.remove();
  for (const passage of [...wanted].sort((a, b) => a - b)) {
    if (!cards.has(passage)) cards.set(passage, newCard(passage));
    const card = cards.get(passage), refusal = ui.refusal?.passage === passage && ui.refusal.text;
    card.classList.toggle("pp-here", passage === ui.passage);
    card.classList.toggle("pp-waiting", passage === ui.passage && ui.values.length > 0);
    if (passage === REST) {
      if (proseOf().nextSibling !== card) proseOf().after(card);
      fill(card, [doc.keys, theRest(), doc.needsPin, canPin(), open.size, refusal, nextDocument()], () => restParts(refusal));
      continue;
    }
    const number = numberAt(passage), done = answered.get(passage), isEdited = ui.editor?.passage === passage;
    const isSettled = !open.has(passage) && number === null && !isEdited;
    card.dataset.kind = isSettled ? (done && !canConfirm(passage) ? "done" : "plain") : open.has(passage) ? "open" : "plain";
    putCard(passage, card);
    const key = [doubtAt(passage), faultsAt(passage), doc.passages[passage], doc.numbers[number], number !== null && choicesFor(number),
      ui.unfolded.has(number), ui.typing === number, isEdited, refusal, done, done === last, canAnswer(), doc.independent.includes(passage)];
    fill(card, key, () => [
      done && !isEdited && h("p.pp-done", {}, h("span", {}, done.words), done === last && button("Undo", "u", undo, ".pp-quiet")),
      isEdited ? [reasons(passage), editorParts()] : card.dataset.kind !== "done" && passageParts(passage, number, refusal),
      refusal && (isEdited || ui.typing !== number || number === null) && h("p.pp-refusal", { role: "alert" }, refusal),
    ]);
  }
}

function newCard(passage) {
  const name = passage === REST ? "The rest, and the pin" : `Review of passage ${passage + 1}`;
  const card = h("div.pp-ui.pp-card", { role: "group", tabindex: -1, "aria-label": name, "data-for": passage });
  card.addEventListener("focusin", () => {
    if (ui.passage === passage) return;
    stay(passage);
    setTimeout(redraw); // after the click that brought the focus
  });
  return card;
}

function reasons(passage) {
  const doubt = doubtAt(passage), moves = doubt?.changes.map(move).filter(Boolean) || [];
  return [
    doubt?.reason && !(doubt.minor && openIn(doubt).length) && h("p.pp-why", {}, doubt.minor ? "Results have changed, and this may speak of them" : sentence(doubt.reason)),
    moves.length > 0 && h("ul.pp-moves", {}, moves.map(move => h("li", {}, move))),
    faultsAt(passage).map(fault => [h("p.pp-why", {}, withCode(sentence(fault.message))), h("p.pp-quiet", {}, withCode(sentence(fault.help)))]),
  ];
}

/** A figure shows its own change. */
function move(words) {
  if (/^figure \d+: /.test(words)) return null;
  const [name, old, now, remark] = doc.changes.find(([name, old, now]) => words.startsWith(`${name}: ${old} → ${now}`)) || [];
  return name ? [name !== "a line" && `${name} `, oldAndNew(old, now), remark && [" ", h("span.pp-remark", {}, remark)]] : words;
}

function passageParts(passage, number, refusal) {
  const doubt = doubtAt(passage), mends = doubt?.questions.filter(question => question.mend) || [];
  const isIdle = !doubt?.reason && !mends.length && number === null && !faultsAt(passage).length;
  const editing = button("Edit", "e", () => edit(passage));
  return [
    !hostAt(passage) && [h("p.pp-quiet", {}, "Text that the page doesn't show:"), h("blockquote", {}, doubt?.mended || doc.passages[passage])],
    reasons(passage),
    isIdle && h("p.pp-quiet", {}, doc.independent.includes(passage) ? "You marked this as never depending on results." : "Nothing is open here."),
    mends.length > 0 && !doubt.reason && number === null && h("p.pp-why", {}, `${mends.length > 1 ? "These numbers follow their sources" : "This number follows its source"}, as shown`),
    canAnswer() && doubt?.cells.length > 0 && cellParts(doubt),
    number !== null && numberParts(number, doubt, refusal, editing),
    (number === null || canConfirm(passage)) && h("div.pp-row", {},
      canConfirm(passage) && button(mends.length ? "Right as shown" : "Still right", "y", () => confirm(passage)),
      canConfirm(passage) && doubt.reason && button("Never depends on results", "i", () => confirm(passage, true)),
      number === null && editing),
  ];
}

function cellParts({ passage, cells }) {
  const row = n => {
    const [choice] = questionFor(n)?.choices || [];
    return choice && h("li", {}, oldAndNew(doc.numbers[n].text, choice.text), " ", choice.source);
  };
  return [
    h("p.pp-why", {}, "These cells can each follow the value that they came from"),
    h("ul.pp-moves", {}, cells.map(row)),
    h("div.pp-row", {}, button(`Take all ${cells.length} cells`, "a", () => takeCells(passage))),
  ];
}

function numberParts(n, doubt, refusal, editing) {
  const number = doc.numbers[n], question = questionFor(n), account = accountOf(n), choices = choicesFor(n);
  const others = askedIn(doubt).filter(other => other.number !== n), isFree = number.free && canAnswer();
  const shown = ui.unfolded.has(n) ? choices : choices.slice(0, FIRST_CHOICES);
  // After its semicolon, a message names the values that the choices show.
  const words = question ? (choices.length ? question.message.split("; ")[0] : question.message) : `${number.text} is ${account}: ${ACCOUNTS[account]}`;
  return h("div.pp-question", {},
    h("p.pp-why", {}, words.startsWith(number.text) ? [h("b", {}, number.text), withCode(words.slice(number.text.length))] : withCode(sentence(words))),
    !question && number.source && h("p.pp-source", {}, number.source, number.value && ` = ${number.value}`),
    !doc.hasResults && !doc.hindrance && h("p.pp-quiet", {}, "This document has no results to compare it with."),
    isFree && choiceList(n, shown),
    isFree && h("p.pp-quiet", {},
      shown.length < choices.length && [button(`Show ${choices.length - shown.length} more`, "", () => showAll(n), ".pp-link"), ", or click "],
      shown.length === choices.length && (choices.length ? "Or click " : "Click "), "a value in any output, or in ",
      button("Results", "", () => { stay(number.passage); ui.panel = "results"; redraw(number.passage); }, ".pp-link"), "."),
    ui.typing === n && field(n, refusal),
    h("div.pp-row", {},
      isFree && account !== "given" && button("Given", "g", () => give(n)),
      canAnswer() && ui.typing !== n && button(isFree ? "Type a number or =expression" : "Type the number", "t", () => startTyping(n)),
      editing,
      others.length > 0 && h("span.pp-quiet.pp-others", {}, "Also open here: ",
        others.slice(0, 6).map(other => button(doc.numbers[other.number].text, "", () => choose(other.number), ".pp-link")), others.length > 6 && "…")));
}

export function showAll(number) {
  ui.unfolded.add(number);
  redraw(doc.numbers[number].passage);
}

export function choiceList(n, choices, values = []) {
  const row = (choice, index) => {
    const show = event => light(choice.lights, event.currentTarget);
    return h("button.pp-choice", {
      type: "button", "aria-keyshortcuts": index + 1, onclick: () => takeChoice(n, index, choice, values),
      onpointerenter: show, onfocus: show, onpointerleave: putOut, onblur: putOut,
    },
    h("kbd", { "aria-hidden": "true" }, index + 1), h("b", {}, choice.text), h("span.pp-source", {}, choice.source),
    h(choice.agrees ? "span.pp-agrees" : "span.pp-differs", {}, choice.agrees ? "agrees" : `replaces ${doc.numbers[n].text}`));
  };
  return choices.length > 0 && h("div.pp-choices", {}, choices.map(row));
}

export function pinWords() {
  const rest = theRest().length;
  return rest ? `Confirm ${rest === 1 ? "the other one" : `the other ${rest}`} and pin` : "Pin";
}

function restParts(refusal) {
  const rest = theRest(), other = nextDocument();
  if (!rest.length && !doc.needsPin && !alone().length) {
    return [
      h("p.pp-done", {}, h("span", {}, `Nothing is left in ${doc.path}`)),
      h("div.pp-row", {},
        other && button(`Next: ${other.title}`, "", () => open(other), ".pp-main"),
        settings.canFinish && button("Finish", "q", finish, other ? "" : ".pp-main"),
        doc.undo && button("Undo", "u", undo)),
    ];
  }
  return [
    h("p.pp-why", {}, rest.length ? `${count(rest.length, "other passage")} to read together` : doc.needsPin ? "Pin today's results" : "Still open"),
    h("p.pp-quiet", {}, rest.length
      ? "They have a dotted line beside them. No large change bears on their words. Numbers are written as shown."
      : doc.needsPin && "A pin records the outputs and each number's source, so that a later change is noticed."),
    rest.length > 0 && restList(rest),
    h("div.pp-row", {},
      canPin() && button(pinWords(), "y", pin, ".pp-main"),
      !canPin() && button(`Go to the ${count(alone().length, "open passage")}`, "", () => step(1, alone())),
      rest.length > 1 && button("One by one", "o", oneByOne)),
    refusal && h("p.pp-refusal", { role: "alert" }, refusal),
  ];
}

/** It is filled when it is opened, since there may be hundreds. */
function restList(rest) {
  const row = passage => h("li", {}, wordsOf(passage), " ", button("Go there", "", () => goTo(passage), ".pp-link"));
  const list = h("ul.pp-rest"), fold = h("details", {}, h("summary", {}, "Read them here"), list);
  fold.unfold = () => {
    fill(list, "", () => rest.map(row));
    fold.open = true;
  };
  fold.ontoggle = () => fold.open && fold.unfold();
  return fold;
}

/** A copy of the passage as the page shows it, with nothing in it to click. */
function wordsOf(passage) {
  const host = hostAt(passage)?.cloneNode(true);
  if (!host) return doubtAt(passage).mended || doc.passages[passage];
  all(".pp-card, .anchor, .aside, button, input, :scope > :is(ul, ol)", host).forEach(part => part.remove());
  for (const part of all("*", host)) for (const name of ["id", "href", "role", "tabindex", "aria-label", "data-number", "data-passage"]) part.removeAttribute(name);
  return [...host.childNodes];
}
