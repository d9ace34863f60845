// Judges a typed number as evalcourse/questions/judging.py does. A test holds the two equal.
"use strict";

const judgeNumber = (() => {
  const LONGEST_ANSWER = 60;
  const SPACES = /[\p{White_Space}\x1c-\x1f]+/u; // where Python's str.split splits
  const DECIMAL = "(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)";
  const NUMBER = new RegExp(`^([+-]?) ?(${DECIMAL})(?: ?/ ?(${DECIMAL}))? ?(%?)$`);
  const THOUSANDS = /^[+-]?[1-9][0-9]{0,2}(?:[,. ][0-9]{3})+$/;
  const SIGNS = { "−": "-", "–": "-", "⁄": "/", "÷": "/", "·": "." };

  const verdict = (outcome, message = "", mistake = "") => ({ outcome, mistake, message });
  const unreadable = message => verdict("unreadable", message);

  function judgePlain(variant, typed) {
    const isNear = (value, target) => Math.abs(value - target) <= variant.tolerance + 1e-9;
    const isCount = !variant.places;
    if (Math.abs(variant.answer) >= 1000 && THOUSANDS.test(typed)) typed = typed.replace(/[,. ]/g, "");
    const found = NUMBER.exec(typed);
    if (!found || (isCount && found[4])) {
      return unreadable(`Type ${isCount ? "a whole number, such as 12" : "one number, such as 0.25 or 1/4"}.`);
    }
    const [sign, top, bottom, percent] = found.slice(1).map(part => (part ?? "").replace(",", "."));
    if (bottom && !Number(bottom)) return unreadable("A fraction cannot have 0 at the bottom.");
    const value = Number(sign + top) / Number(bottom || 1) / (percent ? 100 : 1);
    if (isNear(value, variant.answer)) return verdict("right");
    const known = variant.mistakes.find(each => isNear(value, each.value));
    if (known) return verdict("wrong", known.message, known.mistake);
    if (percent && isNear(value * 100, variant.answer)) return unreadable("With a % sign, that is 100 times smaller.");
    const mayBePercent = !(isCount || percent) && Math.abs(variant.answer) <= 1 && Math.abs(value) > 1;
    if (mayBePercent && isNear(value / 100, variant.answer)) return unreadable("If that is a percentage, add the % sign.");
    return verdict("wrong");
  }

  return (variant, typed) => {
    typed = typed.split(SPACES).filter(Boolean).join(" ");
    if (!typed) return verdict("blank");
    // Wide digits and ¾ become plain ones, but 1½ must not become 11/2, nor 2² become 22.
    if ([...typed].length === 1 || !/\p{No}/u.test(typed)) typed = typed.normalize("NFKC");
    if ([...typed].length > LONGEST_ANSWER) return unreadable("That is too long to be an answer.");
    return judgePlain(variant, [...typed].map(each => SIGNS[each] ?? each).join(""));
  };
})();
