// Puts controls above each explorer's still picture, and plays the frames that frames.py recorded.
"use strict";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A labelled control, and a function that reads the number of its position.
function control({ kind, name, labels, start }) {
  if (kind === "Checkbox") {
    const box = element("input", { type: "checkbox", checked: start === 1 });
    return [element("label", {}, box, name), () => Number(box.checked)];
  }
  if (kind === "Dropdown") {
    const menu = element("select", {}, ...labels.map(label => new Option(label)));
    menu.selectedIndex = start;
    return [element("label", {}, name, menu), () => menu.selectedIndex];
  }
  const slider = element("input", { type: "range", max: labels.length - 1, value: start });
  const readout = element("span", { ariaHidden: true });
  readout.style.minWidth = `${Math.max(...labels.map(label => label.length))}ch`;
  slider.oninput = () => (readout.textContent = slider.ariaValueText = labels[slider.value]);
  slider.oninput();
  return [element("label", {}, name, slider, readout), () => Number(slider.value)];
}

function animate(picture, { controls, pieces, frames }) {
  const made = controls.map(control);
  const row = element("div", { className: "explorer-controls" }, ...made.map(([label]) => label));
  const spoken = element("span", { className: "spoken", role: "status" });
  row.append(spoken);
  row.oninput = () => {
    const frame = made.reduce((sum, [, read], i) => sum * controls[i].labels.length + read(), 0);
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
