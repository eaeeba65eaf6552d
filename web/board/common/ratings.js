// The levels' ratings on the scale of `reversi rate`. scripts/ladder.py writes this file.

/** @type {Record<string, number>} */
export const RATINGS = {
  "random": 0,
  "skill-1": 73,
  "easy": 167,
  "skill-2": 185,
  "skill-3": 313,
  "skill-4": 463,
  "skill-5": 648,
  "skill-6": 795,
  "medium": 903,
  "skill-7": 938,
  "skill-8": 1106,
  "skill-9": 1243,
  "skill-10": 1319,
  "skill-11": 1479,
  "skill-12": 1616,
  "skill-13": 1745,
  "hard": 1799,
  "skill-14": 1838,
  "skill-15": 1982,
  "skill-16": 2110,
  "skill-17": 2229,
  "skill-18": 2330,
  "skill-19": 2469,
  "6": 2498,
  "skill-20": 2607
};
