// Small helpers for the layer. Every string goes into the page as text.

export function h(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element[key] = value;
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...children.flat(3).filter(child => child || child === 0));
  return element;
}

export function button(words, key, onclick, kind = "") {
  const attributes = { type: "button", onclick, "aria-keyshortcuts": key || null, "data-focus": words };
  return h("button.pp-button" + kind, attributes, words, key && h("kbd", { "aria-hidden": "true" }, key.replace("Control", "Ctrl")));
}

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const sentence = text => /^[a-z]+ /.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
export const withCode = text => text.split("`").map((part, n) => n % 2 ? h("code", {}, part) : part);
export const oldAndNew = (old, now) => [h("del", {}, old), h("span.pp-arrow", {}, " → "), h("ins", {}, now)];

/** The height of the window that the layer's own bars leave free. */
export function floor() {
  const covers = all(".pp-dock, .pp-panel:not([hidden])").map(part => part.getBoundingClientRect());
  return Math.min(innerHeight, ...covers.filter(box => box.left < 10 && box.height).map(box => box.top));
}

export function isInView(element) {
  const box = element.getBoundingClientRect(), panel = element.closest(".pp-panel-body");
  const { top, bottom } = panel ? panel.getBoundingClientRect() : { top: 0, bottom: floor() };
  return box.height > 0 && box.bottom > top && box.top < bottom && element.checkVisibility();
}

/** Opens the folds and tabs that hide an element. */
export function unfold(element) {
  for (let part = element; part.parentElement; part = part.parentElement) {
    if (part.parentElement.matches("details") && !part.matches("summary")) part.parentElement.open = true;
    if (part.parentElement.matches(".tabs") && !part.checkVisibility()) {
      let tab = part;
      while (tab && !tab.matches("input")) tab = tab.previousElementSibling;
      if (tab) tab.checked = true;
    }
  }
}

/** Replaces a part's children only if `key` differs from the last time, and keeps the focus. */
export function fill(part, key, children) {
  const text = JSON.stringify(key);
  if (part.filledWith === text) return;
  const focused = part.contains(document.activeElement) && document.activeElement;
  part.filledWith = text;
  part.replaceChildren(...children().flat(3).filter(Boolean));
  if (focused) {
    const same = all("[data-focus]", part).find(other => other.dataset.focus === focused.dataset.focus);
    (same || part).focus({ preventScroll: true });
  }
}
