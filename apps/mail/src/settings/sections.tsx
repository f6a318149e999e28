import { Field } from "@apps/shared";
import { toggled } from "../model/edits";
import { WEEKDAYS } from "../model/periods";
import { asHtml } from "../model/text";
import type { Settings } from "../model/types";
import { update, useAppState } from "../state/store";
import { Profile } from "../ui/Face";
import { Check, Select } from "../ui/forms";
import { RichText } from "../ui/RichText";

const set = (fields: Partial<Settings>) => update((state) => Object.assign(state.settings, fields));

function setIn<K extends "autoReply" | "signature" | "workingHours">(
  group: K,
  fields: Partial<Settings[K]>,
) {
  update((state) => Object.assign(state.settings[group], fields));
}

interface ChoiceProps {
  legend: string;
  name: "theme" | "density" | "readingPanePosition";
  options: Record<string, string>;
}

function Choice({ legend, name, options }: ChoiceProps) {
  const { settings } = useAppState();
  return (
    <fieldset>
      <legend>{legend}</legend>
      {Object.entries(options).map(([value, label]) => (
        <label key={value} className="check">
          <input
            type="radio"
            name={name}
            checked={settings[name] === value}
            onChange={() => set({ [name]: value })}
          />
          {label}
        </label>
      ))}
    </fieldset>
  );
}

export function Account() {
  const { user, settings } = useAppState();
  const { autoReply, signature } = settings;
  return (
    <>
      <Profile user={user} />
      <fieldset>
        <legend>Automatic replies</legend>
        <Check
          label="Send automatic replies"
          checked={autoReply.enabled}
          onChange={(enabled) => setIn("autoReply", { enabled })}
        />
        <div className="columns">
          <Field label="Reply inside your organization">
            <textarea
              rows={2}
              value={autoReply.internalMessage}
              onChange={(event) => setIn("autoReply", { internalMessage: event.target.value })}
            />
          </Field>
          <Field label="Reply outside your organization">
            <textarea
              rows={2}
              value={autoReply.externalMessage}
              onChange={(event) => setIn("autoReply", { externalMessage: event.target.value })}
            />
          </Field>
        </div>
      </fieldset>
      <fieldset>
        <legend>Signature</legend>
        <div className="columns">
          <div className="stack">
            <Field label="Signature name">
              <input
                value={signature.name}
                onChange={(event) => setIn("signature", { name: event.target.value })}
              />
            </Field>
            <Check
              label="Add to new messages"
              checked={signature.useForNew}
              onChange={(useForNew) => setIn("signature", { useForNew })}
            />
            <Check
              label="Add to replies and forwards"
              checked={signature.useForReply}
              onChange={(useForReply) => setIn("signature", { useForReply })}
            />
          </div>
          <RichText
            label="Signature text"
            html={asHtml(signature.html)}
            onChange={(html) => setIn("signature", { html })}
          />
        </div>
      </fieldset>
    </>
  );
}

export function Appearance() {
  return (
    <>
      <Choice
        legend="Theme"
        name="theme"
        options={{ light: "Light", dark: "Dark", system: "Same as the system" }}
      />
      <Choice
        legend="Density"
        name="density"
        options={{ full: "Full", medium: "Medium", compact: "Compact" }}
      />
    </>
  );
}

export function MailLayout() {
  const { settings } = useAppState();
  return (
    <>
      <Choice
        legend="Reading pane"
        name="readingPanePosition"
        options={{ right: "On the right", bottom: "At the bottom", off: "Off" }}
      />
      <fieldset>
        <legend>Message list</legend>
        <Check
          label="Focused Inbox: sort mail into Focused and Other"
          checked={settings.focusedInbox}
          onChange={(focusedInbox) => set({ focusedInbox })}
        />
        <Check
          label="Conversation view: keep related messages together"
          checked={settings.conversationView}
          onChange={(conversationView) => set({ conversationView })}
        />
        <Check
          label="Show preview text"
          checked={settings.previewText}
          onChange={(previewText) => set({ previewText })}
        />
      </fieldset>
    </>
  );
}

export function CalendarSettings() {
  const { weekStart, workingHours } = useAppState().settings;
  // Uncontrolled, since a time that is half typed reads as "" and must not be saved.
  const time = (key: "start" | "end") => (
    <input
      type="time"
      defaultValue={workingHours[key]}
      onChange={({ target }) => target.value && setIn("workingHours", { [key]: target.value })}
    />
  );
  return (
    <>
      <Select
        label="First day of the week"
        options={Object.fromEntries(WEEKDAYS.map((day) => [day, day]))}
        value={weekStart}
        onChange={(event) => set({ weekStart: event.target.value })}
      />
      <fieldset>
        <legend>Working hours</legend>
        <div className="columns">
          <Field label="Start of the working day">{time("start")}</Field>
          <Field label="End of the working day">{time("end")}</Field>
        </div>
      </fieldset>
      <fieldset>
        <legend>Working days</legend>
        {WEEKDAYS.map((name, day) => (
          <div key={name} data-row="working day">
            <Check
              label={name}
              checked={workingHours.days.includes(day)}
              onChange={() =>
                setIn("workingHours", { days: toggled(workingHours.days, day).sort() })
              }
            />
          </div>
        ))}
      </fieldset>
    </>
  );
}
