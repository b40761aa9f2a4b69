// A classic script in old syntax, for browsers that can read neither our modules nor our styles.
// A TV goes to its plain page. Any other page says what it needs.

(() => {
  const supported =
    window.CSS &&
    CSS.supports("color", "light-dark(red, blue)") &&
    CSS.supports("selector(&:has(a))") &&
    "popover" in HTMLElement.prototype;
  if (supported) return;
  const plain = document.body.getAttribute("data-plain");
  const notice = document.getElementById("old-browser");
  if (plain) location.replace(plain);
  else if (notice) notice.hidden = false;
})();
