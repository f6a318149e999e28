type Labels = Record<string, string>;

export const REPEATS: Labels = { "": "Does not repeat", daily: "Daily", weekly: "Weekly" };
export const SHOW_AS: Labels = {
  free: "Free",
  tentative: "Tentative",
  busy: "Busy",
  oof: "Out of office",
};
export const REMINDERS: Labels = {
  0: "At the start",
  5: "5 minutes before",
  15: "15 minutes before",
  30: "30 minutes before",
  60: "1 hour before",
  1440: "1 day before",
};
export const ANSWERS: Labels = { accepted: "Accept", tentative: "Tentative", declined: "Decline" };
