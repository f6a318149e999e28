import { IconButton, sanitize } from "@apps/shared";
import { EditorContent, useEditor } from "@tiptap/react";
import StarterKit from "@tiptap/starter-kit";
import { Bold, Italic, List, ListOrdered, Underline } from "lucide-react";
import { useState } from "react";

// What is typed must be stored as typed: no links, lists or emphasis are guessed from it.
const EXTENSIONS = [
  StarterKit.configure({ link: { autolink: false, openOnClick: false }, trailingNode: false }),
];

const FORMATS = [
  { label: "Bold", icon: Bold, name: "bold", command: "toggleBold" },
  { label: "Italic", icon: Italic, name: "italic", command: "toggleItalic" },
  { label: "Underline", icon: Underline, name: "underline", command: "toggleUnderline" },
  { label: "Bulleted list", icon: List, name: "bulletList", command: "toggleBulletList" },
  { label: "Numbered list", icon: ListOrdered, name: "orderedList", command: "toggleOrderedList" },
] as const;

interface RichTextProps {
  label: string;
  /** Read once, when the editor opens. */
  html: string;
  onChange: (html: string) => void;
  focused?: boolean;
}

export function RichText({ label, html, onChange, focused }: RichTextProps) {
  const [options] = useState(() => ({
    content: sanitize(html),
    editorProps: {
      attributes: {
        role: "textbox",
        "aria-label": label,
        "aria-multiline": "true",
        class: "safe-html",
      },
    },
  }));
  const editor = useEditor({
    ...options,
    extensions: EXTENSIONS,
    autofocus: focused ? "start" : false,
    enableInputRules: false,
    enablePasteRules: false,
    shouldRerenderOnTransaction: true,
    onUpdate: ({ editor }) => onChange(editor.isEmpty ? "" : editor.getHTML()),
  });
  return (
    <div className="rich-text">
      <EditorContent editor={editor} />
      <div role="toolbar" aria-label="Formatting" className="formats">
        {FORMATS.map(({ label, icon, name, command }) => (
          <IconButton
            key={name}
            label={label}
            icon={icon}
            size={16}
            aria-pressed={editor.isActive(name)}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => editor.chain().focus()[command]().run()}
          />
        ))}
      </div>
    </div>
  );
}
