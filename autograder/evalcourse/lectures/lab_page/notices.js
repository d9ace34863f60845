// A notice never takes the keyboard, so typing cannot answer or dismiss it.
const notices = Object.assign(document.createElement("div"), { className: "course-notices" });
document.body.append(notices);

// `actions` has a function for each button's label. Returns the notice.
export function say(text, actions = {}) {
  [...notices.children].find(earlier => earlier.firstChild.textContent === text)?.remove();
  const notice = Object.assign(document.createElement("div"), { role: "alert" });
  notice.append(Object.assign(document.createElement("p"), { textContent: text }));
  for (const [label, act] of Object.entries({ ...actions, Close: () => {} })) {
    const onclick = () => (notice.remove(), act());
    notice.append(Object.assign(document.createElement("button"), { textContent: label, onclick }));
  }
  notices.append(notice);
  return notice;
}
