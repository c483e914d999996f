import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  build: { target: "es2023", chunkSizeWarningLimit: 700 },
  worker: { format: "es" },
  // The manual and the examples are those of the repository.
  server: { fs: { allow: [".."] } },
});
