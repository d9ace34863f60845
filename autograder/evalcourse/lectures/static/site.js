// Runs on every page of the site. The search and practice use `make` and `scrollSideways` too.
"use strict";

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// What is too wide for the window keeps its size and scrolls sideways, and says that it does.
function scrollSideways(wide) {
  const box = make("div", { className: "sideways" });
  const sign = make("p", { className: "sideways-sign", hidden: true });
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

// From disk a browser starts no Python, and JupyterLite is a blank page.
function explainInstead(link) {
  const note = make("p", { className: "needs-server", role: "alert" });
  note.innerHTML = `Notebooks start only when this site comes from a web server. Use your course's web address,
    or run <code>python -m http.server</code> in the site's folder and open localhost:8000.`;
  link.addEventListener("click", event => {
    event.preventDefault();
    document.querySelector(".needs-server")?.remove();
    link.parentElement.after(note);
  });
}

addEventListener("DOMContentLoaded", () => {
  document.querySelectorAll("article :is(.result > img, math[display=block], table)").forEach(scrollSideways);
  for (const printed of document.querySelectorAll("pre.printed")) {
    if (/\S {2,}\S/.test(printed.textContent)) scrollSideways(printed); // its columns must not wrap
  }
  // On a phone the contents cover the page, and the theme leaves them open after a jump.
  document.querySelector(".toc-tree")?.addEventListener("click", event => {
    if (event.target.closest("a")) document.getElementById("__toc").checked = false;
  });
  if (location.protocol === "file:") document.querySelectorAll('a[href^="lab/"]').forEach(explainInstead);
});
