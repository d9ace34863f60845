// What this browser remembers of a student's practice, and which questions that puts first.
"use strict";

const progress = (() => {
  // Stored: {questions: {ID: {drawn: how many variants were shown, tries: "01", at: milliseconds}}, leftOut: [UNIT]}.
  // `tries` holds the latest first tries, the oldest first, with 1 for a right one.
  const KEY = "evalcourse-practice";
  const TRIES_KEPT = 2; // one right answer after a miss may be a guess
  let stored = { questions: {}, leftOut: [] };
  let isKept = true;

  // Read before every use, since another tab may have written.
  function read() {
    try {
      const { questions, leftOut } = JSON.parse(localStorage.getItem(KEY)) ?? {};
      if (isKept) stored = { questions: { ...questions }, leftOut: Array.isArray(leftOut) ? leftOut : [] };
    } catch {
      // Damaged or forbidden storage: go on with what this page knows.
    }
    return stored;
  }

  function change(edit) {
    edit(read());
    try {
      localStorage.setItem(KEY, JSON.stringify(stored));
    } catch {
      isKept = false;
    }
  }

  function recordOf(question) {
    const { drawn, tries, at } = read().questions[question.id] ?? {};
    return { drawn: Number.isInteger(drawn) ? Math.abs(drawn) : 0, tries: String(tries ?? ""), at: Number(at) || 0 };
  }

  const update = (question, values) => {
    const record = { ...recordOf(question), ...values };
    change(({ questions }) => (questions[question.id] = record));
  };
  const isMissed = question => recordOf(question).tries.includes("0");
  const isTried = question => Boolean(recordOf(question).tries);

  function standing({ questions }) {
    if (questions.some(isMissed)) return "shaky";
    if (questions.every(isTried)) return "solid";
    return questions.some(isTried) ? "started" : "new";
  }

  return {
    standing,
    isKept: () => isKept,
    leftOut: () => read().leftOut,
    leaveOut: units => change(all => (all.leftOut = units)),
    forget: questions => questions.forEach(question => update(question, { tries: "", at: 0 })),

    nextVariant(question) {
      const { drawn } = recordOf(question);
      update(question, { drawn: drawn + 1 });
      return question.variants[drawn % question.variants.length];
    },

    noteTry(question, isRight) {
      const tries = (recordOf(question).tries + Number(isRight)).slice(-TRIES_KEPT);
      update(question, { tries, at: Date.now() });
    },

    // Missed questions, then the rest of their objectives, then by how long ago each was tried.
    inOrder(questions) {
      const rank = question => (isMissed(question) ? 0 : standing(question.objective) === "shaky" ? 1 : 2);
      return questions
        .map(question => ({ question, rank: rank(question), at: recordOf(question).at }))
        .sort((one, other) => one.rank - other.rank || one.at - other.at)
        .map(({ question }) => question);
    },
  };
})();
