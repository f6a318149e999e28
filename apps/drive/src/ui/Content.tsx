import { localUrl } from "@apps/shared";
import { sourceOf } from "../state/transfer";
import type { Item } from "../state/types";
import { ItemIcon } from "./kinds";

const CELL = /(?:^|,)("(?:[^"]|"")*"|[^,]*)/g;
const THUMBNAIL_CHARACTERS = 600;

function cellsOf(line: string): string[] {
  // The space gives an empty first cell something to match.
  const cells = [...line.replace(/^,/, " ,").matchAll(CELL)].map(([, cell = ""]) => cell);
  return cells.map((cell) => cell.replace(/^"(.*)"$/, "$1").replaceAll('""', '"'));
}

/** Parts of a text have no identity but their place. */
const numbered = <T,>(parts: T[]) => parts.map((part, place) => ({ part, key: place }));

function Text({ item, text }: { item: Item; text: string }) {
  if (item.type === "spreadsheet") {
    return (
      <table className="sheet">
        <tbody>
          {numbered(text.trimEnd().split(/\r?\n/)).map((row) => (
            <tr key={row.key}>
              {numbered(cellsOf(row.part)).map((cell) => (
                <td key={cell.key}>{cell.part}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    );
  }
  if (item.type !== "presentation") return <div className={`paper paper-${item.type}`}>{text}</div>;
  return numbered(text.split(/\n{2,}/)).map((slide) => (
    <div key={slide.key} className="slide">
      {slide.part}
    </div>
  ));
}

export function Thumbnail({ item }: { item: Item }) {
  const image = item.type === "image" ? sourceOf(item) : localUrl(item.thumbnailUrl);
  const text = `${item.content ?? ""}`.slice(0, THUMBNAIL_CHARACTERS);
  return (
    <div className="thumbnail" aria-hidden>
      {image && <img src={image} alt="" draggable={false} />}
      {!image && (text ? <Text item={item} text={text} /> : <ItemIcon item={item} size={44} />)}
    </div>
  );
}

export function Content({ item }: { item: Item }) {
  const source = sourceOf(item);
  if (source && item.type === "image") return <img src={source} alt={item.name} />;
  if (source && (item.type === "video" || item.type === "audio")) {
    return <item.type src={source} controls />;
  }
  if (item.content) return <Text item={item} text={`${item.content}`} />;
  return (
    <div className="empty-state">
      <ItemIcon item={item} size={56} />
      <p>{item.size > 0 ? "This file has no preview." : "This file is empty."}</p>
    </div>
  );
}
