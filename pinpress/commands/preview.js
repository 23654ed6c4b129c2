// Added to each previewed page: reloads it on a change, and keeps the same text in view and the same folds open.
(async () => {
  const store = sessionStorage, key = "pinpress " + location.pathname;
  const overlay = document.querySelector("details[id^=pinpress-]");
  const running = document.getElementById("pinpress-running");
  const blocks = () => [...document.querySelectorAll("main :is(p, li, h1, h2, h3, h4, pre, tr, figure):not(nav *, .pp-ui *)")];
  const name = block => block.textContent.slice(0, 80);

  // A fold or a tab is known by its title and its rank among those of that title.
  const folds = () => {
    const seen = {};
    return [...document.querySelectorAll("main :is(details, .tabs > input):not(.pp-ui *)")].map(fold => {
      const title = (fold.querySelector("summary") || fold.nextElementSibling || fold).textContent.replace(/\d+/g, "");
      return [fold, `${seen[title] = (seen[title] || 0) + 1} ${title}`, fold.matches("input") ? "checked" : "open"];
    });
  };
  const opened = JSON.parse(store[key + " folds"] || "{}");
  delete store[key + " folds"];
  for (const [fold, name, state] of folds()) fold[state] = opened[name] ?? fold[state];

  if (overlay) {
    overlay.open = !store[overlay.id];
    overlay.ontoggle = () => { store[overlay.id] = overlay.open ? "" : "yes"; };
    // Room below the page, so that its end can be scrolled out from under the overlay.
    new ResizeObserver(() => { document.documentElement.style.paddingBottom = overlay.offsetHeight + "px"; }).observe(overlay);
  }

  // Until the page has settled, the reader's place is the one that it was given, and not one measured on it.
  let held = store[key];
  if (held) {
    const { height, seen } = JSON.parse(held);
    delete store[key];
    history.scrollRestoration = "manual";
    document.body.style.minHeight = height + "px";
    // Fonts, pictures and the review layer arrive later, and move the text until the reader takes over.
    const hold = new ResizeObserver(() => {
      const all = blocks();
      const found = seen.map(([text, nth, top]) => [all.filter(block => name(block) === text)[nth], top]).find(([block]) => block);
      if (found) scrollBy(0, found[0].getBoundingClientRect().top - found[1]);
    });
    hold.observe(document.querySelector("main") || document.body);
    const release = () => { hold.disconnect(); held = ""; };
    for (const kind of ["wheel", "keydown", "pointerdown"]) addEventListener(kind, event => overlay?.contains(event.target) || release());
    addEventListener("load", () => document.fonts.ready.then(() => setTimeout(() => { release(); history.scrollRestoration = "auto"; }, 300)));
  }

  // What follows the window, as the list of contents does, stands in the same place wherever the reader is.
  function scrolling() {
    const known = new Map([[null, true]]);
    const scrolls = part => {
      if (!known.has(part)) known.set(part, !["sticky", "fixed"].includes(getComputedStyle(part).position) && scrolls(part.parentElement));
      return known.get(part);
    };
    return scrolls;
  }

  function place() {
    const all = blocks(), top = block => block.getBoundingClientRect().top;
    const nearest = all.filter(block => block.offsetHeight).filter(scrolling()).sort((a, b) => Math.abs(top(a) - 100) - Math.abs(top(b) - 100));
    const seen = nearest.slice(0, 30).map(block => [name(block), all.filter(other => name(other) === name(block)).indexOf(block), top(block)]);
    return JSON.stringify({ height: scrollY + innerHeight, seen });
  }

  function reload() {
    if (held || scrollY) store[key] = held || place();
    store[key + " folds"] = JSON.stringify(Object.fromEntries(folds().map(([fold, name, state]) => [name, fold[state]])));
    location.reload();
  }

  function say(text, stopped = false) {
    running.textContent = text;
    running.hidden = !text;
    dispatchEvent(new CustomEvent("pinpress-stopped", { detail: stopped }));
    running.style.background = stopped ? "#b3261e" : usual;
  }

  // One failure says nothing, since leaving the page also ends a request.
  const usual = running.style.background;
  addEventListener("pinpress-reload", reload);
  for (let failures = 0, wait = "/.pinpress/wait?VERSION"; ;) {
    try {
      // It asks only while the tab is seen, since a browser allows few open requests to one host.
      if (!document.hidden) {
        const answer = await fetch(wait, { headers: { "X-Running": encodeURIComponent(running.textContent) } });
        const next = "/.pinpress/wait?" + await answer.text();
        // The review layer takes the event if it can bring the page up to date in place.
        if (next !== wait && dispatchEvent(new Event("pinpress-changed", { cancelable: true }))) return reload();
        wait = next;
        failures = 0;
        say(decodeURIComponent(answer.headers.get("X-Running")));
      }
    } catch {
      if (++failures > 2) say("The preview has stopped, so this page is no longer checked or updated. Start it again.", true);
    }
    await new Promise(resume => setTimeout(resume, failures > 2 ? 1000 : 100));
  }
})();
