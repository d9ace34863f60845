// Starts a deck, and settles who gets each key: the deck, a control, or the projected window.
"use strict";

const isPreview = new URLSearchParams(location.search).has("receiver"); // in the speaker view
const zoom = () => Reveal.getCurrentSlide().classList.toggle("zoomed");
const letGo = () => document.activeElement.blur();

function parsed({ data }) {
  try {
    return JSON.parse(data) ?? {};
  } catch {
    return {};
  }
}

// A control reached with Tab keeps the keys that work it. One that was clicked keeps none.
const OWN_KEYS = [
  ["[type=range]", /^(Arrow.*|Home|End)$/],
  ["select", /^(Arrow.*|Home|End|Enter| )$/],
  ["[type=checkbox], summary, a", /^(Enter| )$/],
];
let pointed = false;
addEventListener("pointerdown", () => (pointed = true), { capture: true });
addEventListener("keydown", event => {
  if (event.key === "Tab") pointed = false;
  if (/^(Tab|Shift|Control|Alt|Meta)$/.test(event.key)) return;
  const keys = OWN_KEYS.find(([control]) => event.target.matches?.(control))?.[1];
  if (keys?.test(event.key) && !pointed) event.stopImmediatePropagation();
  else if (keys) letGo();
}, { capture: true });

if (isPreview) {
  // A preview passes its keys to the projected deck, and only follows. When both turned pages,
  // each sent the other stale positions, and the deck jumped back.
  const pass = keyCode => parent.opener.postMessage(JSON.stringify({ pressed: keyCode }), "*");
  addEventListener("keydown", event => {
    if (event.key !== "Tab" && !event.ctrlKey && !event.metaKey && !event.altKey) pass(event.keyCode);
  });
  setInterval(() => parent.opener?.postMessage(JSON.stringify({ previewing: location.pathname }), "*"), 500);
  addEventListener("message", event => {
    const { method, args } = parsed(event);
    if (method !== "triggerKey") return;
    event.stopImmediatePropagation();
    pass(args[0]);
  });
} else {
  addEventListener("message", event => {
    const { pressed, previewing, methodName, callId } = parsed(event);
    // A speaker view keeps the slides and the timings of the deck that opened it.
    if (previewing && previewing !== location.pathname) event.source?.parent?.close();
    if (pressed) {
      letGo();
      Reveal.triggerKey(pressed);
    }
    // The pacing clock asks this every second. After a reload from file://, the notes plug-in
    // takes its own window for a stranger and stops answering.
    if (methodName === "getSlidePastCount") {
      event.stopImmediatePropagation();
      const answer = { namespace: "reveal-notes", type: "return", callId, result: Reveal.getSlidePastCount() };
      event.source?.postMessage(JSON.stringify(answer), "*");
    }
  });
}

// Slides are written for 16:9. On a squarer screen they grow taller, which enlarges the pictures.
const isPdfView = /print-pdf/.test(location.search);
const slideHeight = () => isPreview || isPdfView || innerHeight > innerWidth
  ? 720
  : Math.min(Math.max(Math.floor(1280 * innerHeight / innerWidth), 720), 960);
addEventListener("resize", () => Reveal.isReady() && !isPdfView && Reveal.configure({ height: slideHeight() }));

addEventListener("beforeprint", () => {
  if (isPdfView) return;
  const copy = Object.assign(document.createElement("div"), { id: "printed" });
  for (const slide of Reveal.getSlides()) {
    copy.appendChild(document.createElement("section")).append(...slide.cloneNode(true).children);
  }
  document.body.append(copy);
});
addEventListener("afterprint", () => document.getElementById("printed")?.remove());

Reveal.initialize({
  width: 1280, height: slideHeight(), margin: 0, maxScale: 4, center: false, controls: false,
  hash: true, transition: "none", pdfMaxPagesPerSlide: 1,
  totalTime: Number(document.querySelector(".reveal").dataset.seconds),
  keyboardCondition: () => !isPreview, touch: !isPreview,
  plugins: [RevealNotes],
}).then(() => (Reveal.getConfig().postMessageEvents = false)); // the handshake needs only "ready"
Reveal.on("slidechanged", letGo);
Reveal.addKeyBinding({ keyCode: 90, key: "Z", description: "Enlarge the picture" }, zoom);
addEventListener("click", event => event.target.matches(".content > img") && zoom());
