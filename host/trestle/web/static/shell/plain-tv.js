// Keeps the plain TV page up to date. Chromium 76 must be able to read this: no `?.` and no `??`.

(() => {
  const RETRY_MS = 3000;
  const SILENCE_MS = 12000;
  const offline = /** @type {HTMLElement} */ (document.getElementById("offline"));

  function connect() {
    const source = new EventSource(`${location.pathname}/stream`);
    let timer = 0;
    const retry = () => {
      clearTimeout(timer);
      source.close();
      offline.hidden = false;
      setTimeout(connect, RETRY_MS);
    };
    const expectMore = () => {
      clearTimeout(timer);
      offline.hidden = true;
      timer = setTimeout(retry, SILENCE_MS);
    };
    source.addEventListener("error", retry);
    source.addEventListener("beat", expectMore);
    source.addEventListener("message", (event) => {
      expectMore();
      const { key, regions } = JSON.parse(event.data);
      if (key === "gone") location.replace("/");
      for (const name of Object.keys(regions)) {
        const region = document.querySelector(`[data-region="${name}"]`);
        if (region) region.innerHTML = regions[name];
      }
    });
  }

  connect();
})();
