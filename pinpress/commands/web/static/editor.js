// Edits a passage in place. What is typed is kept in the browser until it is saved or given up.

import { act, cardAt, stay } from "./actions.js";
import { button, h } from "./dom.js";
import { canAnswer, doc, doubtAt, redraw, settings, ui } from "./store.js";

const KEY = `pinpress draft ${settings.path}`;

function open(draft) {
  const field = h("textarea", { "aria-label": "The passage's text", "data-focus": "text", spellcheck: "true" });
  field.value = draft.text;
  field.oninput = () => { keep(); fit(); };
  field.onkeydown = event => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save(canAlsoConfirm());
    if (event.key === "Escape") field.value === draft.opened ? giveUp() : cardAt(ui.editor.passage).focus();
  };
  ui.editor = { ...draft, field };
  stay(draft.passage);
  redraw(draft.passage);
  fit();
  field.focus();
}

/** It opens with the numbers as the page shows them: those that `fix` is sure of are mended. */
export function edit(passage) {
  const editor = ui.editor;
  if (editor && editor.field.value !== editor.opened) {
    if (editor.passage !== passage) ui.refusal = { passage: editor.passage, text: "Save or cancel this edit first." };
    redraw();
    return editor.field.focus();
  }
  const old = doc.passages[passage], text = doubtAt(passage)?.mended || old;
  if (old !== undefined) open({ passage, old, text, opened: text, version: doc.version });
}

export function reopenDraft() {
  const draft = JSON.parse(localStorage[KEY] || "null");
  if (draft && doc.passages.length) open({ ...draft, passage: placeOf(draft) });
}

/** Where its passage is now: the nearest with the same text, or else the one with most of its words. */
function placeOf({ passage, old }) {
  if (doc.passages[passage] === old) return passage;
  const words = new Set(old.split(/\s+/));
  const likeness = text => {
    const own = new Set(text.split(/\s+/)), shared = [...own].filter(word => words.has(word)).length;
    return shared / (own.size + words.size - shared);
  };
  const ranked = doc.passages.map((text, n) => [likeness(text), -Math.abs(n - passage), n]);
  return ranked.reduce((a, b) => (a[0] - b[0] || a[1] - b[1]) >= 0 ? a : b, [-1, 0, 0])[2];
}

export function followTheText() {
  return ui.editor.passage = placeOf(ui.editor);
}

function keep() {
  const { field, ...draft } = ui.editor;
  localStorage[KEY] = JSON.stringify({ ...draft, text: field.value });
}

function fit() {
  const { field } = ui.editor, y = scrollY;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight + 4}px`;
  scrollTo({ top: y, behavior: "instant" });
}

function giveUp() {
  const { passage } = ui.editor;
  delete localStorage[KEY];
  ui.editor = ui.refusal = null;
  redraw(passage);
  cardAt(passage)?.focus({ preventScroll: true });
}

const canAlsoConfirm = () => canAnswer() && !!doubtAt(ui.editor.passage)?.reason;

async function save(confirm) {
  const editor = ui.editor, { passage, version } = editor;
  if (await act(passage, { do: "edit", passage, version, text: editor.field.value, confirm }, "Saved")) {
    delete localStorage[KEY];
  } else if (ui.refusal?.status === 409) { // the author has been told now, and is shown the new text
    editor.version = doc.version;
    ui.refusal = { passage: editor.passage, text: `${ui.refusal.text} Your text is kept. Save again to write it over the passage as it is now.` };
    redraw();
  }
}

export function editorParts() {
  const { passage, old, field } = ui.editor, now = doc.passages[passage];
  return [
    now !== old && [h("p.pp-quiet", {}, "This passage was changed elsewhere. It now reads:"), h("blockquote", {}, now)],
    field,
    h("div.pp-row", {},
      canAlsoConfirm() && button("Save and confirm", "Control+Enter", () => save(true), ".pp-main"),
      button("Save", canAlsoConfirm() ? "" : "Control+Enter", () => save(false), canAlsoConfirm() ? "" : ".pp-main"),
      button("Cancel", "", giveUp)),
  ];
}
