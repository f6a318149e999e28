import { readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin, type ResolvedConfig, runnerImport } from "vite";

/** Writes the app's demo state beside its build, where a host looks for an app's default. */
function emitDefaults(): Plugin {
  let config: ResolvedConfig;
  return {
    name: "emit-defaults",
    configResolved(resolved) {
      config = resolved;
    },
    async writeBundle() {
      const source = resolve(config.root, "src/state/demo.ts");
      const { module } = await runnerImport<{ demoState: () => object }>(source);
      const target = resolve(config.root, config.build.outDir, "../mock.defaults.json");
      await writeFile(target, `${JSON.stringify(module.demoState(), null, 1)}\n`);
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
