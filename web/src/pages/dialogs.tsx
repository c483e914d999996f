import { Copy } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Button, Choice } from "../parts/controls";
import { Dialog } from "../parts/dialog";
import { counted } from "../parts/text";
import { linkTo } from "../state/link";
import { changeSettings, MEGABYTES, SECONDS, settings } from "../state/settings";
import type { Sheet } from "../state/sheet";

/** Mail and chat programs may cut a longer link. */
const SAFE_LENGTH = 8000;

export function ShareDialog({ sheet, onClose }: { sheet: Sheet; onClose(): void }) {
  const [link, setLink] = useState("");
  const [verdict, setVerdict] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => void linkTo(sheet).then(setLink), [sheet]);
  useEffect(() => field.current?.select(), [link]);

  async function copyLink() {
    try {
      await navigator.clipboard.writeText(link);
      setVerdict("Copied.");
    } catch {
      field.current?.select();
      setVerdict("The browser does not let this page copy. The link is selected for you.");
    }
  }

  return (
    <Dialog title="Share this worksheet" onClose={onClose}>
      <p>The link holds the script, its files and its sliders as they are now. Nothing is uploaded.</p>
      <div class="share">
        <input ref={field} aria-label="Link" readOnly autofocus value={link} />
        <Button icon={Copy} label="Copy" look="primary" onClick={copyLink} />
      </div>
      <p class="remark" role="status">
        {verdict}{" "}
        {link.length > SAFE_LENGTH &&
          `It has ${counted(link.length, "character")}, and some programs cut such a link short.`}
      </p>
    </Dialog>
  );
}

export function SettingsDialog({ onClose }: { onClose(): void }) {
  const { theme, seconds, megabytes } = settings.value;
  return (
    <Dialog title="Settings" onClose={onClose}>
      <div class="settings">
        <span>Colours</span>
        <Choice
          label="Colours"
          options={[
            ["system", "System"],
            ["light", "Light"],
            ["dark", "Dark"],
          ]}
          value={theme}
          onChange={(theme) => changeSettings({ theme })}
        />
        <span>Time for a statement</span>
        <Choice
          label="Time for a statement"
          options={SECONDS.map((it) => [it, it < 60 ? `${it} s` : `${it / 60} min`] as const)}
          value={seconds}
          onChange={(seconds) => changeSettings({ seconds })}
        />
        <span>Memory</span>
        <Choice
          label="Memory"
          options={MEGABYTES.map((it) => [it, it < 1024 ? `${it} MB` : `${it / 1024} GB`] as const)}
          value={megabytes}
          onChange={(megabytes) => changeSettings({ megabytes })}
        />
      </div>
    </Dialog>
  );
}
