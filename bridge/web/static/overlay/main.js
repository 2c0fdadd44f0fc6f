// The match over a video, for OBS: `/overlay?show=score,clock,kills&lang=it`. It never sends the token.

import { withholdToken } from "../base/api.js";
import { h, mount } from "../base/dom.js";
import { follow, live, on } from "../base/live.js";
import { waitForWords } from "../base/page.js";
import { callOut, isSoundBlocked, sound } from "../base/sound.js";
import { t } from "../base/words.js";
import { phaseSignal } from "../parts/signals.js";
import { overlay, PARTS, USUAL_PARTS } from "./parts.js";

const query = new URLSearchParams(location.search);
const asked =
  query
    .getAll("show")
    .join()
    .toLowerCase()
    .match(/[^,;\s]+/g) ?? USUAL_PARTS;
const unknown = asked.filter((name) => !PARTS.includes(name));

withholdToken(true);
sound.tones = asked.includes("sound");
if (sound.tones) isSoundBlocked();
on.state.push((before, after) => callOut(phaseSignal(before, after)));

await waitForWords(query.get("lang"));
mount(/** @type {Element} */ (document.getElementById("page")), () => [
  live.state && overlay(asked),
  unknown.length > 0 && h("p.mistaken", { role: "alert" }, t("ui.overlay.unknown", { unknown, known: PARTS })),
]);
follow();
