import { strToU8, zipSync } from "fflate";

/** A one-page PDF of Latin-1 text. */
function pdf(text: string): Uint8Array {
  const lines = text.split("\n").flatMap((line) => line.match(/.{1,85}(\s|$)|.{85}/g) ?? [""]);
  const shown = lines.map(
    (line) => `(${line.replace(/[\\()]/g, "\\$&").replace(/[^ -ÿ]/g, "?")}) '`,
  );
  const height = Math.max(792, 120 + 15 * lines.length);
  const stream = `BT /F1 11 Tf 15 TL 60 ${height - 50} Td\n${shown.join("\n")}\nET`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 ${height}]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>`,
    `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
  ];
  let file = "%PDF-1.4\n";
  let index = "xref\n0 6\n0000000000 65535 f \n";
  for (const [position, object] of objects.entries()) {
    index += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${position + 1} 0 obj\n${object}\nendobj\n`;
  }
  return strToU8(
    `${file}${index}trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`,
    true,
  );
}

/** The bytes of a file that was seeded without an upload. */
export function madeFile(name: string, content: string): Uint8Array {
  if (/\.pdf$/i.test(name)) return pdf(content);
  if (/\.zip$/i.test(name)) return zipSync({ "contents.txt": strToU8(content) });
  return strToU8(content);
}
