// What the layer knows, and its requests to the server. It decides nothing about a number or a passage.

export const settings = JSON.parse(document.getElementById("pinpress-review").dataset.settings);

/** The document as the server last gave it. */
export const doc = { keys: [], numbers: [], passages: [], doubts: [], faults: [], changes: [], independent: [] };
export const site = { documents: [], problems: 0, warnings: 0, report: "" };

export const REST = -1; // stands for a passage: all those that are confirmed together
export const ui = {
  passage: null, // where the author is
  number: null, // one that they chose, in place of the passage's first question
  offered: null, // its choices, once they have come
  values: [], // those that they clicked in the outputs
  picked: null, // and the choices that these give
  unfolded: new Set(), // numbers that show all their choices
  typing: null, // the number whose field is open
  editor: null,
  refusal: null, // { passage, text }
  answered: [], // { passage, words } for each answer that this page can undo
  oneByOne: false,
  panel: "",
  busy: false,
  stopped: false, // the server no longer answers
  finished: false,
};

export class Refusal extends Error {
  constructor(status, words) {
    super(words);
    this.status = status;
  }
}

export async function ask(route, content = {}) {
  let answer;
  try {
    answer = await fetch("/.pinpress/review/" + route, {
      method: "POST",
      headers: { "X-Token": settings.token, "Content-Type": "application/json" },
      body: JSON.stringify({ path: settings.path, version: doc.version, keys: doc.keys, ...content }),
    });
  } catch {
    throw new Refusal(0, "pinpress did not answer. If it has stopped, start it again");
  }
  const reply = await answer.json();
  if (!answer.ok) throw new Refusal(answer.status, reply.error);
  return reply;
}

let doubts = new Map(), questions = new Map(), faults = new Map();

export function take(state) {
  Object.assign(doc, state);
  doubts = new Map(doc.doubts.map(doubt => [doubt.passage, doubt]));
  questions = new Map(doc.doubts.flatMap(doubt => doubt.questions.map(q => [q.number, q])));
  faults = Map.groupBy(doc.faults, fault => fault.passage);
}

export const doubtAt = passage => doubts.get(passage);
export const faultsAt = passage => faults.get(passage) || [];
export const questionFor = number => questions.get(number);
export const openIn = doubt => doubt?.questions.filter(q => q.pressing && !q.mend) || [];
export const askedIn = doubt => doubt?.questions.filter(q => (q.pressing || settings.everything) && !q.mend) || [];
export const theRest = () => doc.doubts.filter(doubt => doubt.withTheRest).map(doubt => doubt.passage);

/** The passages that are shown by themselves. */
export function alone() {
  const shown = doc.doubts.filter(d => askedIn(d).length || (d.reason && !d.withTheRest));
  return [...new Set([...shown.map(doubt => doubt.passage), ...faults.keys()])].sort((a, b) => a - b);
}

/** Those of them that keep the document from being pinned. */
export function stopping() {
  const stops = (doubt, faults) => (doubt?.reason && !doubt.minor) || [...openIn(doubt), ...faults].some(each => each.stops);
  return alone().filter(passage => stops(doubtAt(passage), faultsAt(passage)));
}

/** The number that a passage's card asks about. */
export function numberAt(passage) {
  if (passage === ui.passage && ui.number !== null) return ui.number;
  return askedIn(doubtAt(passage))[0]?.number ?? null;
}

export function choicesFor(number) {
  const asked = questionFor(number)?.choices;
  return asked?.length ? asked : (number === ui.number && ui.offered) || [];
}

export const canAnswer = () => doc.hasResults && !doc.hindrance && !ui.stopped;
export const canPin = () => canAnswer() && !stopping().length && (doc.needsPin || theRest().length > 0);
export const canConfirm = passage => {
  const doubt = doubtAt(passage);
  return canAnswer() && !!doubt && !openIn(doubt).length && (!!doubt.reason || doubt.withTheRest);
};

/** Has the page drawn again. With `passage`, that one stays where it is in the window. */
export const redraw = (passage = null) => dispatchEvent(new CustomEvent("pinpress-draw", { detail: passage }));
