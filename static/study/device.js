const KINDS = ["iPhone", "iPad", "Android", "Windows", "Macintosh", "CrOS", "Linux"];
const INSIDE_AN_APP = /; wv\)|FBAN|FBAV|Instagram|MicroMessenger/;

/** The kind of device only: a whole user agent could single someone out. */
export function deviceType() {
  const agent = navigator.userAgent;
  const named = KINDS.find((kind) => agent.includes(kind)) ?? "Other";
  // An iPad says that it is a Mac.
  const kind = named === "Macintosh" && navigator.maxTouchPoints > 1 ? "iPad" : named;
  return INSIDE_AN_APP.test(agent) ? `${kind} webview` : kind;
}
