// Runs a practice page: rounds of questions from the units that its scripts put in PRACTICE.
"use strict";

addEventListener("DOMContentLoaded", () => {
  const MIXED_ROUND = 10;
  const STANDINGS = { shaky: "Shaky", solid: "Solid", started: "Started", new: "Not tried" };
  const part = name => document.getElementById(`practice-${name}`);
  const isMixed = Boolean(part("units"));
  const objectives = PRACTICE.flatMap(objectivesOf);
  let round, place, rightFirstTime; // the round's questions; which is shown; those that were right
  let variant, isCounted; // only the first try at a variant counts

  function objectivesOf(unit) {
    const numbers = new Set(unit.questions.map(question => question.objective).sort((a, b) => a - b));
    return [...numbers].map(number => {
      const objective = { unit, html: unit.objectives[number] ?? `Objective ${number}` };
      const own = unit.questions.filter(question => question.objective === number);
      objective.questions = own.map(question => ({ ...question, objective }));
      return objective;
    });
  }

  function chosenObjectives() {
    if (!isMixed) return objectives;
    const ticked = [...part("units").querySelectorAll(":checked")].map(box => box.value);
    return objectives.filter(({ unit }) => ticked.includes(unit.name));
  }

  function shuffled(items) {
    return items.map(item => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
  }

  function showProgress() {
    const all = chosenObjectives().map(objective => ({ ...objective, standing: progress.standing(objective) }));
    const count = standing => all.filter(each => each.standing === standing).length;
    part("tally").textContent = `Of ${all.length} objectives: ${count("solid")} solid, ${count("shaky")} shaky.`;
    const listed = all.filter(({ standing }) => !isMixed || standing === "shaky");
    part("objectives").replaceChildren(...listed.map(({ unit, html, standing }) => {
      const words = make("span", { innerHTML: html });
      if (isMixed) words.append(" ", make("a", { href: `${encodeURIComponent(unit.name)}.html` }, unit.title));
      return make("li", {}, make("span", { className: `standing ${standing}` }, STANDINGS[standing]), " ", words);
    }));
    part("not-kept").hidden = progress.isKept();
  }

  function startRound() {
    const questions = chosenObjectives().flatMap(objective => objective.questions);
    round = isMixed ? progress.inOrder(shuffled(questions)).slice(0, MIXED_ROUND) : progress.inOrder(questions);
    [place, rightFirstTime] = [0, new Map()];
    show();
  }

  function show() {
    const question = round[place];
    part("question").hidden = !question;
    part("end").hidden = Boolean(question);
    if (question) showQuestion(question);
    else showEnd();
    showProgress();
  }

  function showEnd() {
    const right = [...rightFirstTime.values()].filter(Boolean).length, skipped = round.length - rightFirstTime.size;
    part("heading").textContent = round.length ? "End of the round" : "No unit is ticked";
    part("score").textContent = round.length
      ? `Right at the first try: ${right} of ${rightFirstTime.size}.${skipped ? ` Skipped: ${skipped}.` : ""}`
      : "Tick the units that you want to revise.";
    part("restart").hidden = !round.length;
  }

  function showQuestion(question) {
    const { unit } = question.objective;
    [variant, isCounted] = [progress.nextVariant(question), false];
    part("heading").replaceChildren(`Question ${place + 1} of ${round.length}`);
    if (progress.standing(question.objective) === "shaky") {
      part("heading").append(" ", make("span", { className: "standing shaky" }, "Shaky objective"));
    }
    part("text").innerHTML = variant.text;
    if (variant.picture) part("text").append(make("img", variant.picture));
    part("text").querySelectorAll("table, pre").forEach(scrollSideways);
    part("answer").replaceChildren(answerField());
    part("check").textContent = variant.rubric ? "Compare with a model answer" : "Check";
    part("check").hidden = false;
    part("reveal").hidden = Boolean(variant.rubric);
    part("solution").hidden = part("after").hidden = true;
    part("next").textContent = "Skip";
    part("next").className = "";
    clearVerdict();
    part("lesson").textContent = isMixed ? `${unit.title}: ${question.section}` : question.section;
    part("lesson").href = `../${encodeURIComponent(unit.name)}.html#${question.anchor}`;
  }

  function option(type, value, html) {
    return make("label", { className: "option" }, make("input", { type, name: "answer", value }), make("span", { innerHTML: html }));
  }

  function answerField() {
    if (variant.choices) {
      const options = variant.choices.map(({ letter, text }) => option("radio", letter, text));
      return make("fieldset", {}, make("legend", {}, variant.howToAnswer), ...options);
    }
    const forms = variant.places ? " A fraction or a percentage will do too." : "";
    // No numeric keypad: a phone's has no minus, slash or per cent sign.
    const field = variant.rubric
      ? make("textarea", { name: "answer", rows: 4 })
      : make("input", { name: "answer", type: "text", autocapitalize: "off", spellcheck: false });
    return make("label", {}, make("span", {}, variant.howToAnswer + forms), field);
  }

  function count(isRight) {
    if (isCounted) return;
    isCounted = true;
    progress.noteTry(round[place], isRight);
    if (!rightFirstTime.has(place)) rightFirstTime.set(place, isRight);
    part("next").textContent = "Next question";
    part("after").hidden = false;
    showProgress();
  }

  function clearVerdict() {
    part("verdict").replaceChildren();
  }

  function say(outcome, headline, html = "") {
    part("verdict").className = outcome;
    part("verdict").replaceChildren(make("strong", { innerHTML: headline }), " ", make("span", { innerHTML: html }));
    part("verdict").scrollIntoView({ block: "nearest" });
  }

  function finish() {
    part("check").hidden = true;
    part("next").className = "primary";
    for (const field of part("answer").querySelectorAll("input, textarea")) {
      field[field.type === "radio" ? "disabled" : "readOnly"] = true;
    }
  }

  function showSolution(...more) {
    const key = variant.choices?.find(({ letter }) => letter === variant.key).text ?? variant.key.replace("-", "−");
    const heading = make("h3", { tabIndex: -1, innerHTML: variant.rubric ? "A model answer" : `Answer: ${key}` });
    part("solution").replaceChildren(heading, make("div", { innerHTML: variant.solution }), ...more);
    part("solution").querySelectorAll("table, pre").forEach(scrollSideways);
    part("solution").hidden = false;
    part("reveal").hidden = true;
    finish();
    heading.focus();
  }

  function selfMarking() {
    const criteria = variant.rubric.map((html, number) => option("checkbox", number, html));
    const done = make("button", { type: "button", className: "primary" }, "Record my marks");
    const sheet = make("fieldset", {}, make("legend", {}, "Tick what your answer did."), ...criteria, done);
    done.addEventListener("click", () => {
      const met = sheet.querySelectorAll(":checked").length, isRight = met === criteria.length;
      count(isRight);
      sheet.disabled = done.hidden = true;
      part("next").className = "primary";
      say(isRight ? "right" : "wrong", `By your own marking: ${met} of ${criteria.length}.`);
      part("next").focus();
    });
    return sheet;
  }

  function check() {
    if (part("check").hidden) return; // Enter in the field of a finished question
    const given = new FormData(part("question")).get("answer") ?? "";
    if (variant.rubric) {
      showSolution(selfMarking());
      part("next").className = "";
      return;
    }
    const { outcome, mistake, message } = variant.choices
      ? variant.choices.find(({ letter }) => letter === given) ?? { outcome: "blank" }
      : judgeNumber(variant, given);
    if (outcome === "blank") return say(outcome, variant.choices ? "Choose an answer first." : "Type an answer first.");
    if (outcome === "unreadable") return say(outcome, "Not counted.", message);
    count(outcome === "right");
    if (outcome === "right") {
      say(outcome, "✓ Right.", message);
      finish();
      part("next").focus();
    } else if (mistake) {
      say(outcome, `✗ Not yet. Likely mistake: ${mistake}.`, message);
    } else {
      say(outcome, "✗ Not yet.", message || "That is none of the usual mistakes. Check your sums and your rounding.");
    }
  }

  function onPress(name, action) {
    part(name).addEventListener("click", () => {
      action();
      part("heading").focus({ preventScroll: true });
      part("heading").scrollIntoView({ block: "nearest" });
    });
  }

  onPress("restart", startRound);
  onPress("again", show);
  onPress("next", () => {
    place += 1;
    show();
  });
  onPress("forget", () => {
    if (!confirm("Forget your results for these objectives?")) return;
    progress.forget(chosenObjectives().flatMap(objective => objective.questions));
    startRound();
  });
  part("reveal").addEventListener("click", () => {
    count(false);
    showSolution();
  });
  part("answer").addEventListener("input", clearVerdict); // it was about the earlier answer
  part("question").addEventListener("submit", event => {
    event.preventDefault();
    check();
  });
  if (isMixed) {
    const boxes = [...part("units").querySelectorAll("input")];
    for (const box of boxes) box.checked = !progress.leftOut().includes(box.value);
    part("units").addEventListener("change", () => {
      progress.leaveOut(boxes.filter(box => !box.checked).map(box => box.value));
      startRound();
    });
  }
  part("page").hidden = false;
  startRound();
});
