// Puts the marked body in the place of the published one, and keeps the reader's place meanwhile.

import { all, h } from "./dom.js";
import { doc, settings } from "./store.js";

const HOLDS_A_PASSAGE = "p, li, h1, h2, h3, h4, h5, h6, figcaption, summary, dt, dd, pre, td, th, label, div";
const RENEWED = [".intro .meta", ".contents", "#_receipts"];
const WIDEST_FIGURE = 520, GAP = 16;

let prose, chunks = [], hosts = new Map(), shownKey, shell;

/** A site's own template may have no `.prose`. */
export function proseOf() {
  if (!prose && !(prose = document.querySelector(".prose"))) {
    prose = h("div.prose");
    const place = document.querySelector("main, article") || document.body;
    [...place.childNodes].filter(node => !node.matches?.(".pp-ui, [id^=pinpress-], link")).forEach(node => node.remove());
    place.prepend(h("header.intro"), prose);
  }
  return prose;
}

function parsed(html) {
  const template = Object.assign(h("template"), { innerHTML: html });
  if (settings.loose) {
    all("script, meta, base, link, style, iframe, object, embed", template.content).forEach(part => part.remove());
    for (const image of all("img:is([src^='http' i], [src^='//'])", template.content)) {
      image.replaceWith(h("span.pp-elsewhere", { title: "A picture on another host, which is not loaded" }, image.alt || "picture"));
    }
  }
  return template.content;
}

/** A block whose HTML is the same stays in the page, with its folds, its pictures and its charts. */
export function showBody() {
  if (shownKey === doc.keys[0]) return;
  const place = proseOf(), fresh = parsed(doc.body), isFirst = !shownKey;
  const known = Map.groupBy(chunks, chunk => chunk.html), folds = foldsIn(place);
  chunks = [...fresh.childNodes].map(node => {
    const html = node.outerHTML ?? node.textContent;
    return known.get(html)?.shift() || { html, node };
  });
  if (isFirst) keepCharts(fresh, place);
  const wanted = new Set(chunks.map(chunk => chunk.node));
  for (const node of [...place.childNodes]) if (!wanted.has(node) && !node.matches?.(".pp-card")) node.remove();
  let next = place.firstChild;
  for (const { node } of chunks) {
    while (next?.matches?.(".pp-card")) next = next.nextSibling;
    if (node === next) next = next.nextSibling;
    else place.insertBefore(node, next);
  }
  const now = foldsIn(place);
  if (now.length === folds.length) now.forEach(([fold, state], n) => { fold[state] = folds[n][2]; });
  showPhrase("h1", "h1", doc.title);
  showPhrase(".lede", "p.lede", doc.summary);
  hosts = new Map(all("[data-passage]").filter(isOriginal).map(mark => [+mark.dataset.passage, hostOf(mark)]));
  shownKey = doc.keys[0];
}

const foldsIn = place => all("details:not(.pp-card *), .tabs > input", place).map(fold => {
  const state = fold.matches("input") ? "checked" : "open";
  return [fold, state, fold[state]];
});

/** Scripts don't run in HTML that is put in later, so a chart is taken over as it was drawn. */
function keepCharts(fresh, place) {
  const charts = within => all(".result:has(script)", within), drawn = charts(place);
  charts(fresh).forEach((chart, n) => drawn[n] && chart.replaceWith(drawn[n]));
}

function showPhrase(selector, name, html) {
  const intro = document.querySelector(".intro");
  if (!html || !intro) return;
  const part = intro.querySelector(selector) || intro.appendChild(h(name));
  if (part.shownHtml !== html) part.replaceChildren(parsed(part.shownHtml = html));
}

export const isOriginal = mark => !mark.closest(".sidenote, .pp-ui");

function hostOf(mark) {
  const host = mark.closest(HOLDS_A_PASSAGE);
  if (host.matches("td, th")) return host.closest(".scroll") || host.closest("table");
  return host === prose ? mark.nextElementSibling || mark : host;
}

export const hostAt = passage => hosts.get(passage);
export const passageOf = element => {
  const mark = all("[data-passage]", element.closest("td, th")?.closest("table") || element.closest(HOLDS_A_PASSAGE) || element);
  return mark.length && isOriginal(element) && mark[0].closest(".prose > *, .intro > *")?.contains(element) ? +mark[0].dataset.passage : null;
};

/** A card stands right after its passage, or else after the last one that the page shows. */
export function putCard(passage, card) {
  let host = hostAt(passage);
  if (host?.matches("li, dd")) {
    const nested = host.querySelector(":scope > :is(ul, ol)");
    if (card.parentNode !== host) host.insertBefore(card, nested);
    return;
  }
  if (!host) {
    while (passage >= 0 && !(host = hostAt(--passage)));
    const block = host?.closest(".prose > *");
    if (!card.isConnected) block ? block.after(card) : prose.prepend(card);
    return;
  }
  const last = host.matches("figcaption, summary, label") ? host.parentElement : host;
  if (last.nextSibling !== card && !(card.isConnected && card.host === host)) last.after(card);
  card.host = host;
}

/** Before and after stand side by side where the window has room, and reach past the text for it. */
export function layOutPairs() {
  const page = document.documentElement, pairs = all(".pp-pair");
  page.classList.toggle("pp-has-pairs", pairs.some(pair => !pair.closest(".pp-ui")));
  if (!pairs.length || !prose) return;
  const room = page.clientWidth - parseFloat(getComputedStyle(page).paddingRight) - 3 * GAP, column = prose.clientWidth;
  for (const pair of pairs.filter(pair => !pair.closest(".pp-ui"))) {
    const least = 2 * parseFloat(pair.style.getPropertyValue("--least")) + GAP;
    const wanted = pair.matches(".pp-figures") ? 2 * WIDEST_FIGURE : least, fits = least <= Math.max(room, column);
    const holder = pair.closest(".block") || pair, isFree = !holder.parentElement.closest(".prose :not(.cell, .run, .result, figure)");
    const reach = fits && isFree ? Math.max(0, Math.min(wanted, room) - column) / 2 : 0;
    pair.classList.toggle("pp-beside", fits && (isFree || least <= column));
    holder.style.marginInline = reach ? `${-reach}px` : "";
  }
}

const scrolls = part => !part || (!["fixed", "sticky"].includes(getComputedStyle(part).position) && scrolls(part.parentElement));

/** Runs `change`, and scrolls so that the passage, or else the text at the top, has not moved. */
export function keepingPlace(passage, change) {
  const top = element => element.getBoundingClientRect().top;
  const texts = () => all("main :is(p, li, h1, h2, h3, h4, pre, figure):not(nav *, .pp-ui *)");
  const host = hostAt(passage);
  const anchor = host || (scrollY ? texts().find(text => top(text) > 0 && text.textContent.trim() && scrolls(text)) : null);
  const was = anchor && top(anchor), words = anchor?.textContent;
  const alike = () => texts().filter(text => text.textContent === words), nth = anchor && !host ? alike().indexOf(anchor) : 0;
  change();
  const now = host ? hostAt(passage) : anchor?.isConnected ? anchor : anchor && alike()[nth];
  if (now && Math.abs(top(now) - was) > 0.5) scrollBy({ top: top(now) - was, behavior: "instant" });
}

async function published() {
  const page = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  const parts = RENEWED.map(selector => page.querySelector(selector));
  const charts = all(".prose script", page).map(script => script.outerHTML).join();
  const frame = JSON.parse(page.getElementById("pinpress-review").dataset.settings);
  const body = page.querySelector(".prose") || page.querySelector("main, article") || page.body;
  body.replaceChildren();
  all(`.intro :is(h1, .lede), [id^=pinpress-], script[nonce], ${RENEWED}`, page).forEach(part => part.remove());
  const text = page.body.innerHTML.replace(/\s+/g, " ");
  return { parts, shell: JSON.stringify([frame, charts, text]) };
}

/** Brings what is around the body up to date. False if the page has to be loaded again for that. */
export async function renewTheRest() {
  const page = await published();
  if (page.shell !== (shell ??= page.shell)) return false;
  keepingPlace(null, () => RENEWED.forEach((selector, n) => {
    const old = document.querySelector(selector), now = page.parts[n];
    if (old && now && old.textContent !== now.textContent) old.replaceWith(now);
  }));
  return true;
}
