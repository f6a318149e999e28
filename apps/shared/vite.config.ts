import { writeFile } from "node:fs/promises";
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

// One config for every app: the app's folder is given as Vite's root.
export default defineConfig({
  plugins: [react(), emitDefaults()],
  build: {
    chunkSizeWarningLimit: 1200,
    license: { fileName: "licenses.txt" },
    modulePreload: false,
    reportCompressedSize: false,
  },
});
