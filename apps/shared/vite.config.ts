import { readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin, type ResolvedConfig, runnerImport } from "vite";

/** Writes the app's demo state where the hub looks for it: its own, and the one as a stand-in. */
function emitDefaults(): Plugin {
  let config: ResolvedConfig;
  return {
    name: "emit-defaults",
    configResolved(resolved) {
      config = resolved;
    },
    async writeBundle() {
      const source = resolve(config.root, "src/state/demo.ts");
      const files = { "../mock.defaults.json": false, "stand-in.defaults.json": true };
      for (const [file, cuaStandIn] of Object.entries(files)) {
        Object.assign(globalThis, { cuaStandIn });
        const { module } = await runnerImport<{ demoState: () => object }>(source);
        const text = JSON.stringify(module.demoState(), null, cuaStandIn ? 0 : 1);
        await writeFile(resolve(config.root, config.build.outDir, file), `${text}\n`);
      }
    },
  };
}

/** Vite's list of licenses covers scripts only, and the font's must travel with it. */
function emitFontLicense(): Plugin {
  return {
    name: "emit-font-license",
    async generateBundle() {
      const styles = createRequire(import.meta.url).resolve("@fontsource-variable/inter");
      const source = await readFile(resolve(styles, "../LICENSE"));
      this.emitFile({ type: "asset", fileName: "font-license.txt", source });
    },
  };
}

// One config for every app: the app's folder is given as Vite's root.
export default defineConfig({
  plugins: [react(), emitDefaults(), emitFontLicense()],
  build: {
    chunkSizeWarningLimit: 1200,
    license: { fileName: "licenses.txt" },
    modulePreload: false,
    reportCompressedSize: false,
  },
});
