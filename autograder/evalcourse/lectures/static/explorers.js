// Puts controls above each explorer's still picture, and plays the frames that frames.py recorded.
"use strict";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A labelled control: its field, and a function that reads the number of its position.
function control({ kind, name, labels, start }) {
  if (kind === "Checkbox") {
    const field = element("input", { type: "checkbox", checked: start === 1 });
    return { field, label: element("label", {}, field, name), read: () => Number(field.checked) };
  }
  if (kind === "Dropdown") {
    const field = element("select", {}, ...labels.map(label => new Option(label)));
    field.selectedIndex = start;
    return { field, label: element("label", {}, name, field), read: () => field.selectedIndex };
  }
  const field = element("input", { type: "range", max: labels.length - 1, value: start });
  const readout = element("span", { ariaHidden: true });
  readout.style.minWidth = `${Math.max(...labels.map(label => label.length))}ch`;
  field.oninput = () => (readout.textContent = field.ariaValueText = labels[field.value]);
  field.oninput();
  return { field, label: element("label", {}, name, field, readout), read: () => Number(field.value) };
}

function animate(picture, { controls, pieces, frames }) {
  const made = controls.map(control);
  made.forEach(({ field }, i) => {
    // After Back, a browser would put the field where it was left, and tell the picture nothing.
    field.autocomplete = "off";
    if (!controls[i].moves) return;
    field.oninput = () => {
      for (const [other, max, value] of controls[i].moves[field.selectedIndex])
        Object.assign(made[other].field, { max, value }).oninput();
    };
    for (const [other, max] of controls[i].moves[field.selectedIndex]) made[other].field.max = max;
  });
  const row = element("div", { className: "explorer-controls" }, ...made.map(({ label }) => label));
  row.dataset.preventSwipe = ""; // a finger on a slider does not turn the slide
  const spoken = element("span", { className: "spoken", role: "status" });
  row.append(spoken);
  row.oninput = () => {
    const frame = made.reduce((sum, { read }, i) => sum * controls[i].labels.length + read(), 0);
    const [alt, ...shapes] = frames[frame].map(piece => pieces[piece]);
    picture.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(shapes.join(""))}`;
    picture.alt = spoken.textContent = alt;
  };
  picture.closest(".result, section").querySelector(".still")?.remove();
  picture.before(row);
}

for (const picture of document.querySelectorAll("img[data-explorer]")) {
  const recording = RECORDINGS[picture.dataset.explorer];
  if (recording) animate(picture, recording);
}
