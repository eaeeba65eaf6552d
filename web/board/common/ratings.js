// The levels' ratings on the scale of `reversi rate`. scripts/ladder.py writes this file.

/** @type {Record<string, number>} */
export const RATINGS = {
  "random": 0,
  "skill-1": 73,
  "easy": 166,
  "skill-2": 185,
  "skill-3": 313,
  "skill-4": 463,
  "skill-5": 648,
  "skill-6": 795,
  "medium": 903,
  "skill-7": 938,
  "skill-8": 1104,
  "skill-9": 1246,
  "skill-10": 1347,
  "skill-11": 1513,
  "skill-12": 1659,
  "skill-13": 1773,
  "hard": 1833,
  "skill-14": 1882,
  "skill-15": 2020,
  "skill-16": 2144,
  "skill-17": 2271,
  "skill-18": 2362,
  "skill-19": 2498,
  "6": 2530,
  "skill-20": 2640
};
