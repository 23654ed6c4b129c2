// The field for a number or an expression. An expression that would rewrite the number shows its value first.

import { cardAt, retype, takeExpression } from "./actions.js";
import { h, oldAndNew, sentence, withCode } from "./dom.js";
import { ask, doc, ui } from "./store.js";

const PAUSE = 350; // milliseconds after a key, until the expression is tried
let typed = { number: null, text: "" };

export function field(n, refusal) {
  if (typed.number !== n) typed = { number: n, text: "" };
  let timer, shown = null; // the text that `outcome` speaks of, and the choice that it gave
  const outcome = h("p", { id: "pp-outcome", role: "status" }), use = h("button.pp-button.pp-main", { "data-focus": "use" }, "Use");
  const input = h("input", {
    type: "text", value: typed.text, "data-focus": "typed", autocomplete: "off", spellcheck: "false", autocapitalize: "off",
    placeholder: doc.numbers[n].free ? "0.78, or =scores.max()" : "0.78",
    "aria-label": "The number, or = and an expression", "aria-describedby": "pp-outcome",
    onfocus: () => input.setSelectionRange(input.value.length, input.value.length),
  });
  const isAnExpression = () => input.value.trim().startsWith("=");

  function say(kind, ...words) {
    outcome.className = kind;
    outcome.replaceChildren(...words.flat());
    outcome.hidden = !words.length;
    kind === "pp-refusal" ? input.setAttribute("aria-invalid", "true") : input.removeAttribute("aria-invalid");
  }

  /** Half an expression is no error yet, so one is shown only if the author `isDone`. */
  async function tryOut(isDone) {
    const text = input.value;
    try {
      const { choices: [choice] } = await ask("choices", { number: n, expression: text });
      if (text !== input.value || !choice) return null;
      shown = { text, choice };
      if (choice.agrees) say("pp-agrees", `It gives ${choice.text}`);
      else say("", "It gives another number: ", oldAndNew(doc.numbers[n].text, choice.text), isDone ? ". Press Enter again to write that." : "");
      use.textContent = choice.agrees ? "Use" : `Write ${choice.text}`;
      return choice;
    } catch (error) {
      if (isDone && text === input.value) say("pp-refusal", withCode(sentence(error.message)));
      return null;
    }
  }

  input.oninput = () => {
    typed.text = input.value;
    use.textContent = "Use";
    say("");
    clearTimeout(timer);
    if (isAnExpression()) timer = setTimeout(tryOut, PAUSE, false);
  };

  async function submit(event) {
    event.preventDefault();
    clearTimeout(timer);
    const text = input.value, wasShown = shown?.text === text;
    const choice = isAnExpression() && (wasShown ? shown.choice : await tryOut(true));
    if (isAnExpression() && !(choice && (wasShown || choice.agrees))) return input.focus();
    if (await (choice ? takeExpression(n, text, choice) : retype(n, text))) typed = { number: null, text: "" };
    else cardAt(ui.passage)?.querySelector("input")?.focus();
  }

  refusal ? say("pp-refusal", withCode(refusal)) : say("");
  return [h("form.pp-row", { onsubmit: submit }, input, use), outcome];
}
