// Added to each previewed page: reloads it on a change, and keeps the same text in view and the same folds open.
(async () => {
  const store = sessionStorage, key = "pinpress " + location.pathname;
  const overlay = document.querySelector("details[id^=pinpress-]");
  const running = document.getElementById("pinpress-running");
  const blocks = () => [...document.querySelectorAll("main :is(p, li, h1, h2, h3, h4, pre, tr, figure)")];
  const name = block => block.textContent.slice(0, 80);

  // A fold or a tab is known by its title and its rank among those of that title.
  const folds = () => {
    const seen = {};
    return [...document.querySelectorAll("main :is(details, .tabs > input)")].map(fold => {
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
    const { height, seen } = JSON.parse(held), all = blocks();
    delete store[key];
    history.scrollRestoration = "manual";
    document.body.style.minHeight = height + "px";
    const found = seen.map(([text, nth, top]) => [all.filter(block => name(block) === text)[nth], top]).find(([block]) => block);
    // Fonts and pictures arrive later, and move the text until the reader takes over.
    const hold = new ResizeObserver(() => found && scrollBy(0, found[0].getBoundingClientRect().top - found[1]));
    hold.observe(document.querySelector("main") || document.body);
    const release = () => { hold.disconnect(); held = ""; };
    for (const kind of ["wheel", "keydown", "pointerdown"]) addEventListener(kind, event => overlay?.contains(event.target) || release());
    addEventListener("load", () => document.fonts.ready.then(() => setTimeout(() => { release(); history.scrollRestoration = "auto"; }, 300)));
  }

  function place() {
    const all = blocks(), top = block => block.getBoundingClientRect().top;
    const nearest = all.filter(block => block.offsetHeight).sort((a, b) => Math.abs(top(a) - 100) - Math.abs(top(b) - 100));
    const seen = nearest.slice(0, 30).map(block => [name(block), all.filter(other => name(other) === name(block)).indexOf(block), top(block)]);
    return JSON.stringify({ height: scrollY + innerHeight, seen });
  }

  function reload() {
    if (held || scrollY) store[key] = held || place();
    store[key + " folds"] = JSON.stringify(Object.fromEntries(folds().map(([fold, name, state]) => [name, fold[state]])));
    location.reload();
  }

  for (;;) {
    try {
      // It asks only while the tab is seen, since a browser allows few open requests to one host.
      if (!document.hidden) {
        const answer = await fetch("/.pinpress/wait?VERSION", { headers: { "X-Running": encodeURIComponent(running.textContent) } });
        if (await answer.text() !== "VERSION") return reload();
        running.textContent = decodeURIComponent(answer.headers.get("X-Running"));
        running.hidden = !running.textContent;
      }
    } catch {}
    await new Promise(resume => setTimeout(resume, 100));
  }
})();
