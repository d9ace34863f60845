// What is too wide for the window keeps its size and scrolls sideways, and says that it does.
"use strict";

function scrollSideways(wide) {
  const box = Object.assign(document.createElement("div"), { className: "sideways" });
  const sign = Object.assign(document.createElement("p"), { className: "sideways-sign", hidden: true });
  sign.textContent = "Scroll sideways for the rest →";
  wide.before(sign, box);
  box.append(wide);
  const watcher = new ResizeObserver(() => {
    sign.hidden = box.scrollWidth <= box.clientWidth + 1;
    if (sign.hidden) box.removeAttribute("tabindex");
    else box.tabIndex = 0;
  });
  watcher.observe(box);
  watcher.observe(wide);
}

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("article :is(.result > img, math[display=block], table)").forEach(scrollSideways);
  // A browser starts no Python for a page that it opened as a file.
  if (location.protocol === "file:") document.querySelector(".needs-server")?.removeAttribute("hidden");
});
