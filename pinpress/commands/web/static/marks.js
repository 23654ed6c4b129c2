// Shows each number's account and each passage's state, and lights up a number's source.

import { all, floor, h, isInView, oldAndNew } from "./dom.js";
import { hostAt, isOriginal } from "./page.js";
import { alone, doc, doubtAt, numberAt, questionFor, settings, ui } from "./store.js";

export const ACCOUNTS = {
  bound: "you named its source",
  traced: "it agrees with a result",
  worked: "it is worked out from results",
  given: "it is no result of this document",
  exempt: "it needs no source",
  unsure: "it may agree only by chance",
  unaccounted: "nothing gives it",
  wrong: "it disagrees with its source",
};

export function accountOf(n) {
  const question = questionFor(n);
  return question?.mend ? "mended" : question?.wrong ? "wrong" : doc.numbers[n].account;
}

export function markNumbers() {
  const chosen = numberAt(ui.passage);
  for (const mark of all("[data-number]:not(.pp-ui *)")) {
    const n = +mark.dataset.number, number = doc.numbers[n];
    if (!number) continue;
    const mend = questionFor(n)?.mend, account = doc.hindrance ? "exempt" : accountOf(n);
    const isUnasked = !questionFor(n)?.pressing && !settings.everything;
    const key = [account, isUnasked, mend, number.was, number.text, n === chosen].join();
    if (mark.markedAs === key) continue;
    mark.markedAs = key;
    mark.dataset.account = account;
    mark.classList.toggle("pp-unasked", isUnasked);
    mark.classList.toggle("pp-chosen", n === chosen);
    const [old, now] = mend ? [number.text, mend] : [number.was, number.text];
    mark.original ??= { text: number.text, nodes: [...mark.childNodes] };
    const plain = mark.original.text === now ? mark.original.nodes : [now];
    if (mark instanceof HTMLElement) {
      mark.replaceChildren(...(old ? oldAndNew(old, now) : plain));
      const isAButton = account !== "exempt" && isOriginal(mark) && !mark.closest("a, summary, button, label");
      const name = `${old ? `${old}, now ` : ""}${now}: ${account}`;
      for (const [attribute, value] of [["role", "button"], ["tabindex", 0], ["aria-label", name]]) {
        isAButton ? mark.setAttribute(attribute, value) : mark.removeAttribute(attribute);
      }
    } else {
      mark.replaceChildren(...(old ? [`${old} → ${now}`] : plain));
    }
  }
}

export function markPassages() {
  const open = new Set(alone()), independent = new Set(doc.independent);
  doc.passages.forEach((_, passage) => {
    const state = open.has(passage) ? "open" : doubtAt(passage)?.withTheRest ? "rest" : independent.has(passage) ? "independent" : "";
    const host = hostAt(passage);
    if (host && host.dataset.state !== state) host.dataset.state = state;
    host?.classList.toggle("pp-here", passage === ui.passage);
  });
  for (const value of all(".pp-picked")) value.classList.remove("pp-picked");
  for (const value of valuesWith(ui.values)) value.classList.add("pp-picked");
}

const valuesWith = ids => ids.length ? all(ids.slice(0, 200).map(id => `[data-value="${id}"]`).join()) : [];
export const peek = h("div.pp-ui.pp-peek", { hidden: true, "aria-hidden": "true" });

export function putOut() {
  for (const lit of all(".pp-lit")) lit.classList.remove("pp-lit");
  peek.hidden = true;
}

/** Where a source is out of sight, a note beside the pointer shows its row. */
export function light(ids, beside, ...words) {
  putOut();
  const values = valuesWith(ids), sources = Map.groupBy(values, value => value.dataset.value);
  for (const value of values) value.classList.add("pp-lit");
  const unseen = values.some(isInView) ? [] : [...sources.values()].map(alike => alike[0]);
  const inOutputs = unseen.filter(value => !value.closest(".pp-values"));
  const rows = new Map((inOutputs.length ? inOutputs : unseen).map(excerpt).map(row => [row.textContent, row]));
  peek.replaceChildren(...words.filter(Boolean), ...[...rows.values()].slice(0, 2));
  peek.hidden = !peek.children.length;
  const box = beside.getBoundingClientRect(), { width, height } = peek.getBoundingClientRect();
  const panel = parseFloat(getComputedStyle(document.documentElement).paddingRight);
  const isAbove = box.top - height > 12 || box.bottom + height + 8 > floor();
  peek.style.top = `${Math.max(4, isAbove ? box.top - height - 8 : box.bottom + 8)}px`;
  peek.style.left = `${Math.max(8, Math.min(box.left - 16, document.documentElement.clientWidth - panel - width - 8))}px`;
}

export function lightNumber(mark) {
  const n = +mark.dataset.number, number = doc.numbers[n], account = accountOf(n);
  if (doc.hindrance) return;
  const heading = h("p", {}, h("b", {}, account), " ", ACCOUNTS[account] || "its source has moved");
  light(number.lights, mark, heading, number.source && h("p.pp-source", {}, number.source, number.value && ` = ${number.value}`));
}

/** The other way round: the numbers that quote a value. */
export function lightQuotes(value) {
  putOut();
  const id = +value.dataset.value;
  for (const mark of all("[data-number]:not(.pp-ui *)")) {
    if (doc.numbers[mark.dataset.number]?.lights.includes(id)) mark.classList.add("pp-lit");
  }
}

function excerpt(value) {
  const row = value.closest("tr");
  if (row) {
    const head = all("thead tr", value.closest("table"));
    return copied(h("table", {}, [...head, row].map(each => each.cloneNode(true))));
  }
  const lines = value.closest("samp").innerHTML.split("\n");
  const at = lines.findIndex(line => line.includes(`data-value="${value.dataset.value}"`));
  const heading = lines.slice(0, at).findLast(line => !line.includes("data-value"));
  return copied(Object.assign(h("pre"), { innerHTML: [heading, lines[at]].filter(line => line?.trim()).join("\n") }));
}

function copied(part) {
  for (const each of all("[id], [data-value]", part)) ["id", "data-value", "tabindex"].forEach(name => each.removeAttribute(name));
  return part;
}
