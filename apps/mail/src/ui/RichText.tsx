import { IconButton, sanitize } from "@apps/shared";
import { EditorContent, Node, useEditor } from "@tiptap/react";
import StarterKit from "@tiptap/starter-kit";
import { Bold, Italic, List, ListOrdered, Underline } from "lucide-react";
import { type ReactNode, useState } from "react";

/** An element that the editor cannot edit, and would otherwise drop or flatten. It is kept whole. */
const keptWhole = (tag: string, group: "block" | "inline") =>
  Node.create({
    name: tag,
    group,
    inline: group === "inline",
    atom: true,
    // Or a click on it would select it, and the next key would replace it.
    selectable: false,
    addAttributes: () => ({ html: { parseHTML: (element) => element.outerHTML } }),
    parseHTML: () => [{ tag }],
    renderHTML({ node }) {
      const holder = document.createElement("div");
      holder.innerHTML = sanitize(node.attrs.html);
      return { dom: holder.firstElementChild as HTMLElement };
    },
  });

// What is typed must be stored as typed: no links, lists or emphasis are guessed from it.
const EXTENSIONS = [
  StarterKit.configure({ link: { autolink: false, openOnClick: false }, trailingNode: false }),
  keptWhole("table", "block"),
  keptWhole("img", "inline"),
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
  /** Shown under the text, and not edited with it. A click there goes on with the text. */
  children?: ReactNode;
}

export function RichText({ label, html, onChange, focused, children }: RichTextProps) {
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

  // The editor's own `focus` command waits for a frame, by when the first keys would be lost.
  function resume() {
    editor.commands.setTextSelection(editor.state.doc.content.size);
    editor.view.focus();
  }

  return (
    <div className="rich-text">
      <div className="sheet">
        <EditorContent editor={editor} />
        {children && (
          <div className="appended" onPointerUp={resume}>
            {children}
          </div>
        )}
      </div>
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
